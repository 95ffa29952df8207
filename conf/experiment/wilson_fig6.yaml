# Wilson's Figure 6: both credit rules on Woods7.
seeds: 500
sweep:
  - env: woods7
    algorithm.credit: [bucket, qbb]
