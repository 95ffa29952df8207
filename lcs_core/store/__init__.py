"""The result folder: its format, its reader and its writer. docs/store.md describes the format."""
