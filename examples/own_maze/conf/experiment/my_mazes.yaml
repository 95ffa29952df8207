# From examples/own_maze: lcs run --config-dir conf experiment=my_mazes
seeds: 10
budget: {episodes: 2000}
sweep:
  - algorithm: [zcs, q_learning]
    env: map
    env.path: [two_rooms.txt, spiral.csv]
    env.slip: [0, 0.2]
