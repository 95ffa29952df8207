"""Variants of XCS: the stages that a user can replace, and what those see."""
