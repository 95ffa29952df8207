# Another name for local
kind: processes
