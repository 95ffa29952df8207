# Gérard and Sigaud's Figure 6: YACS on Maze4 with 2 irrelevant bits, with and without generalization.
seeds: 100
sweep:
  - algorithm: yacs
    algorithm.generalization: [true, false]
    env: maze4
    env.irrelevant_bits: 2
