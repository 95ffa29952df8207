"""What each command does. `cli` reads the arguments, and imports only the module that it needs."""
