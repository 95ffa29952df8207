# One corridor of 18 steps (Cliff and Ross 1994)
_target_: lcs_core.GridWorld
cells: woods14
