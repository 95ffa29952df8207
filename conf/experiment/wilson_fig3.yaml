# Wilson's Figure 3: both credit rules on Woods1.
seeds: 500
sweep:
  - env: woods1
    algorithm.credit: [bucket, qbb]
