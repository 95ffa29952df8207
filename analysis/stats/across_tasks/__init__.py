"""Methods compared over many tasks."""
