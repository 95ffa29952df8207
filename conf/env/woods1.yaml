# One block of rocks with food at a corner (Wilson 1994)
_target_: lcs_core.GridWorld
cells: woods1
