# An 8 × 8 maze (Lanzi)
_target_: lcs_core.GridWorld
cells: maze4
