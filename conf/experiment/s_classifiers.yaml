# ZCS: s-expression conditions against ternary ones, on two maps and two Boolean tasks (Wilson, section 5.4).
seeds: 30
sweep:
  - env: [woods1, woods7, multiplexer, at_least]
    algorithm: zcs_qbb
  - env: [woods1, woods7, multiplexer, at_least]
    algorithm: zcs_sexpr
    algorithm.tree_sum: [true, false]
