# ZCS: the tax τ on matching rules that were not chosen.
seeds: 100
sweep:
  - env: [woods1, woods7]
    algorithm.tau: [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8]
