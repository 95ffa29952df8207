"""Environments. Their public names are exported by `lcs_core`."""
