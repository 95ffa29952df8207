# Gérard and Sigaud's Figure 4: YACS on Maze4, with and without generalization.
seeds: 100
sweep:
  - algorithm: yacs
    algorithm.generalization: [true, false]
    env: maze4
