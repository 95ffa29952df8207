# From examples/zcs_variant: lcs run --config-dir conf experiment=epsilon_or_roulette
seeds: 5
budget: {episodes: 3000}
sweep:
  - {algorithm: zcs, env: woods1}
  - {algorithm: epsilon_zcs, algorithm.epsilon: [0.1, 0.3], env: woods1}
