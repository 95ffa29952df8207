# Tabular Q-learning
_target_: lcs_core.QLearning
