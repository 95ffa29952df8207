# Gérard and Sigaud's Figure 7: YACS on Maze6 with 2 irrelevant bits, with and without generalization.
seeds: 100
sweep:
  - algorithm: yacs
    algorithm.generalization: [true, false]
    env: maze6
    env.irrelevant_bits: 2
