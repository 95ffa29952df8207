# The runs of `lcs reproduce` as a sweep, which can be shared out.
include:
  - wilson_fig3
  - wilson_fig4
  - wilson_fig6
  - gerard_sigaud_fig4
  - gerard_sigaud_fig5
  - gerard_sigaud_fig6
  - gerard_sigaud_fig7
  - yacs_or_acs2
seeds: 500
sweep:
  - env: [woods1, woods7]
    algorithm: q_learning
  # What the papers say in words: of γ near 1, of a large τ, and of a smaller m.
  - env: woods1
    algorithm.gamma: 1
  - env: woods1
    algorithm.tau: 0.4
  - env: maze4
    algorithm: yacs
    algorithm.trace_length: 3
    seeds: 100
