"""Arithmetic on arrays and moments, which knows nothing of configurations or metrics."""
