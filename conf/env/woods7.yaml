# Scattered food, where many cells look alike (Wilson 1985)
_target_: lcs_core.GridWorld
cells: woods7
