"""Tables as tasks: from a file or from arrays, to the rows that a run trains on and is tested on."""
