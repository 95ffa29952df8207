# Gérard and Sigaud's Figure 5: YACS on Maze6, with and without generalization.
seeds: 100
sweep:
  - algorithm: yacs
    algorithm.generalization: [true, false]
    env: maze6
