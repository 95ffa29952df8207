"""The command `lcs`. `program` lists the commands. Each has a file of its name, with `add_arguments` and `main`."""

from .program import main

__all__ = ["main"]
