# ZCS: the tax τ against the discount factor γ, on Woods1 and Woods7.
seeds: 20
sweep:
  - env: [woods1, woods7]
    algorithm.tau: [0, 0.05, 0.1, 0.2, 0.4]
    algorithm.gamma: [0.3, 0.5, 0.71, 0.9]
