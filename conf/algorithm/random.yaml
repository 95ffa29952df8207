# A random walk, which learns nothing
_target_: lcs_core.RandomWalk
