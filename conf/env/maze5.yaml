# A 9 × 9 maze (Lanzi)
_target_: lcs_core.GridWorld
cells: maze5
