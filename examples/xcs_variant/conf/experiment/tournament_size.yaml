# From examples/xcs_variant: lcs run --config-dir conf experiment=tournament_size
seeds: 10
env: multiplexer
env.bits: 11
sweep:
  - {algorithm: xcs, algorithm.parent_selection: [roulette, tournament]}
  - {algorithm: tournament_xcs, algorithm.tournament_size: [1, 4, 16]}
