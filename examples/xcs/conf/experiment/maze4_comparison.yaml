# From examples/xcs: lcs run --config-dir conf experiment=maze4_comparison
# The four explore in different ways while they train, so compare them by greedy_steps and greedy_loops.
seeds: 10
budget: {steps: 20000}
sweep:
  - {algorithm: [xcs, zcs, yacs, q_learning], env: maze4}
