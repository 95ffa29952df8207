_target_: epsilon_zcs.EpsilonZCS
