# ZCS: a memory register on maps whose cells look alike (Wilson, section 5.1).
seeds: 100
sweep:
  - env: [woods101, woods102, woods7]
    algorithm: zcs_qbb
    algorithm.memory_bits: [0, 1, 2]
  - env: woods101
    algorithm: zcs_qbb
    algorithm.memory_bits: 1
    paired:
      algorithm.null_action: [true, false]
      algorithm.exclusive_actions: [false, true]
