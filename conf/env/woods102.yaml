# Needs more memory than Woods101 (Cliff and Ross 1994)
_target_: lcs_core.GridWorld
cells: woods102
