# ZCS: the discount factor γ, under both credit rules.
seeds: 50
sweep:
  - env: [woods1, woods7]
    algorithm.credit: [bucket, qbb]
    algorithm.gamma: [0.1, 0.3, 0.5, 0.71, 0.9, 1]
