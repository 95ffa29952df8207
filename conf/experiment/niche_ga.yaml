# ZCS: the niche GA's rate, deletion and parent set, at three panmictic rates (Wilson, section 5.3).
seeds: 40
sweep:
  - env: [woods1, woods7]
    algorithm: zcs_niche
    algorithm.rho: [0, 0.06, 0.25]
    algorithm.rho_niche: 0
  - env: [woods1, woods7]
    algorithm: zcs_niche
    algorithm.rho: [0, 0.06, 0.25]
    algorithm.rho_niche: [0.02, 0.1]
    algorithm.niche_deletion: [niche_size, inverse_strength]
    algorithm.niche_set: [match, action]
