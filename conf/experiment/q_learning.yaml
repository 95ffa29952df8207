# Tabular Q-learning against ZCS with the Q-like bucket brigade (Wilson, section 4).
seeds: 200
sweep:
  - env: [woods1, woods7]
    algorithm: zcs_qbb
  - env: [woods1, woods7]
    algorithm: q_learning
    algorithm.exploration: [interval, epsilon_greedy]
