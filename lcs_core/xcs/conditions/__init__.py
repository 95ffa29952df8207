"""The kinds of condition. Each is one file with the operations that `base` lists."""
