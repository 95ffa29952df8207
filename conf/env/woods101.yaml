# Needs one bit of memory (Cliff and Ross 1994)
_target_: lcs_core.GridWorld
cells: woods101
