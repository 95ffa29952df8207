# A 9 × 9 maze with well-hidden food (Lanzi)
_target_: lcs_core.GridWorld
cells: maze6
