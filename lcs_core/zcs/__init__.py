"""ZCS (Wilson 1994) and its four proposed extensions. `state.py` holds the step; each mechanism has a file."""
