"""Figures. Each is a function from a table to a Matplotlib figure."""
