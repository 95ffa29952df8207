# Your own map: env=map env.path=FILE
_target_: lcs_core.GridWorld
path: ???
