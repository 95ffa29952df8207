# A generated maze: env=random_maze env.map_seed=N
_target_: lcs_core.RandomMaze
