# ZCS: roulette against Boltzmann selection, at a fixed, annealed or energy-driven temperature (Wilson, section 5.2).
seeds: 40
sweep:
  - env: [woods1, woods7]
    algorithm: zcs_qbb
  - env: [woods1, woods7]
    algorithm: zcs_qbb
    algorithm.selection: boltzmann
    algorithm.temperature: [10, 30, 100]
    algorithm.absent_actions: [true, false]
  - env: [woods1, woods7]
    algorithm: zcs_qbb
    algorithm.selection: boltzmann
    algorithm.cooling: 0.00005
  - env: [woods1, woods7]
    algorithm: zcs_qbb
    algorithm.selection: energy
    algorithm.energy_response: [reserve, alarm]
