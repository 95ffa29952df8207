# Does XCS condense to the smallest rule sets of six mazes? The claims are from Lanzi's stored curves.
question: Does condensation take XCS to the optimal populations of the mazes, as in Lanzi's runs?
note: >-
  We do not have the paper, "Computing Optimal Populations for Binary Problems using Logic Minimization". The claims
  are the means of the 100 runs whose curves Pier Luca Lanzi has published with it, and its printed table may differ.
  Steps are those of the last 100 test problems of a phase. Each tolerance is ours: a twentieth of the value.
algorithm: xcs
algorithm.gamma: 0.7
algorithm.p_wildcard: 0.3
algorithm.crossover: one_point
algorithm.parent_selection: tournament
algorithm.ga_subsumption: false
algorithm.child_fitness: macro
budget.max_episode_steps: 1500
record: {bin: 100, step_bin: 100000}
metric: classifiers
seeds: 10
sweep:
  - paired: {env: [woods1, woods2], algorithm.p_wildcard: [0.3, 0.5]}
    protocol.condense_after: 5000
    algorithm.population_size: 800
    budget.episodes: 10000
    algorithm.parent_selection: roulette
    algorithm.ga_subsumption: true
    algorithm.subsumers: action_set
  - env: maze4
    paired: {protocol.condense_after: [5000, 40000], budget.episodes: [10000, 80000]}
    algorithm.population_size: 2000
  - paired: {env: [maze5, maze5, maze6], algorithm.population_size: [3500, 4000, 4000]}
    protocol.condense_after: 5000
    budget.episodes: 10000
    algorithm.epsilon_0: 5
  - env: woods14
    paired: {protocol.condense_after: [5000, 40000], budget.episodes: [10000, 80000]}
    algorithm: {population_size: 4000, gradient_descent: true, epsilon_0: 0.05, theta_ga: 400, mu: 0.01, p_explore: 0.3}
    budget.max_episode_steps: 500
arms:
  learned: {budget.episodes: "${protocol.condense_after}"}  # the first half of the same runs
  condensed: {}
claims:
  woods1_steps:
    <<: &woods1 {source: "Lanzi, stored curves", of_runs: 100, env: woods1}
    says: "Woods1: steps after learning"
    arm: learned
    curve: steps
    at: 5000
    value: 1.68
    tolerance: 0.084
  woods1_size:
    {<<: *woods1, says: "Woods1: size after learning", arm: learned,
     value: 180, tolerance: 9}
  woods1_steps_condensed:
    {<<: *woods1, says: "Woods1: steps after condensation", arm: condensed,
     curve: steps, at: 10000, value: 1.68, tolerance: 0.084}
  woods1_size_condensed:
    {<<: *woods1, says: "Woods1: size after condensation", arm: condensed,
     value: 32, tolerance: 1.6}
  woods2_steps:
    <<: &woods2 {source: "Lanzi, stored curves", of_runs: 100, env: woods2}
    says: "Woods2: steps after learning"
    arm: learned
    curve: steps
    at: 5000
    value: 1.69
    tolerance: 0.084
  woods2_size:
    {<<: *woods2, says: "Woods2: size after learning", arm: learned,
     value: 223, tolerance: 11}
  woods2_steps_condensed:
    {<<: *woods2, says: "Woods2: steps after condensation", arm: condensed,
     curve: steps, at: 10000, value: 1.69, tolerance: 0.084}
  woods2_size_condensed:
    {<<: *woods2, says: "Woods2: size after condensation", arm: condensed,
     value: 31.9, tolerance: 1.6}
  maze4_steps:
    <<: &maze4 {source: "Lanzi, stored curves", of_runs: 100, env: maze4, protocol.condense_after: 5000}
    says: "Maze4: steps after learning"
    arm: learned
    curve: steps
    at: 5000
    value: 3.53
    tolerance: 0.18
  maze4_size:
    {<<: *maze4, says: "Maze4: size after learning", arm: learned,
     value: 1440, tolerance: 72}
  maze4_steps_condensed:
    {<<: *maze4, says: "Maze4: steps after condensation", arm: condensed,
     curve: steps, at: 10000, value: 3.51, tolerance: 0.18}
  maze4_size_condensed:
    {<<: *maze4, says: "Maze4: size after condensation", arm: condensed,
     value: 100, tolerance: 5}
  maze4_long_steps:
    <<: &maze4_long {source: "Lanzi, stored curves", of_runs: 100, env: maze4, protocol.condense_after: 40000}
    says: "Maze4 with L = 40000: steps after learning"
    arm: learned
    curve: steps
    at: 40000
    value: 3.5
    tolerance: 0.17
  maze4_long_size:
    {<<: *maze4_long, says: "Maze4 with L = 40000: size after learning", arm: learned,
     value: 1439, tolerance: 72}
  maze4_long_steps_condensed:
    {<<: *maze4_long, says: "Maze4 with L = 40000: steps after condensation", arm: condensed,
     curve: steps, at: 80000, value: 3.51, tolerance: 0.18}
  maze4_long_size_condensed:
    {<<: *maze4_long, says: "Maze4 with L = 40000: size after condensation", arm: condensed,
     value: 99, tolerance: 5}
  maze5_3500_steps:
    <<: &maze5_3500 {source: "Lanzi, stored curves", of_runs: 100, env: maze5, algorithm.population_size: 3500}
    says: "Maze5 with N = 3500: steps after learning"
    arm: learned
    curve: steps
    at: 5000
    value: 4.63
    tolerance: 0.23
  maze5_3500_size:
    {<<: *maze5_3500, says: "Maze5 with N = 3500: size after learning", arm: learned,
     value: 2563, tolerance: 130}
  maze5_3500_steps_condensed:
    {<<: *maze5_3500, says: "Maze5 with N = 3500: steps after condensation", arm: condensed,
     curve: steps, at: 10000, value: 4.78, tolerance: 0.24}
  maze5_3500_size_condensed:
    {<<: *maze5_3500, says: "Maze5 with N = 3500: size after condensation", arm: condensed,
     value: 179.1, tolerance: 9}
  maze5_steps:
    <<: &maze5 {source: "Lanzi, stored curves", of_runs: 100, env: maze5, algorithm.population_size: 4000}
    says: "Maze5 with N = 4000: steps after learning"
    arm: learned
    curve: steps
    at: 5000
    value: 4.61
    tolerance: 0.23
  maze5_size:
    {<<: *maze5, says: "Maze5 with N = 4000: size after learning", arm: learned,
     value: 2935, tolerance: 150}
  maze5_steps_condensed:
    {<<: *maze5, says: "Maze5 with N = 4000: steps after condensation", arm: condensed,
     curve: steps, at: 10000, value: 4.62, tolerance: 0.23}
  maze5_size_condensed:
    {<<: *maze5, says: "Maze5 with N = 4000: size after condensation", arm: condensed,
     value: 178.6, tolerance: 8.9}
  maze6_steps:
    <<: &maze6 {source: "Lanzi, stored curves", of_runs: 100, env: maze6}
    says: "Maze6: steps after learning"
    arm: learned
    curve: steps
    at: 5000
    value: 5.2
    tolerance: 0.26
  maze6_size:
    {<<: *maze6, says: "Maze6: size after learning", arm: learned,
     value: 2920, tolerance: 150}
  maze6_steps_condensed:
    {<<: *maze6, says: "Maze6: steps after condensation", arm: condensed,
     curve: steps, at: 10000, value: 5.2, tolerance: 0.26}
  maze6_size_condensed:
    {<<: *maze6, says: "Maze6: size after condensation", arm: condensed,
     value: 165.8, tolerance: 8.3}
  woods14_steps:
    <<: &woods14 {source: "Lanzi, stored curves", of_runs: 100, env: woods14, protocol.condense_after: 5000}
    says: "Woods14: steps after learning"
    arm: learned
    curve: steps
    at: 5000
    value: 9.84
    tolerance: 0.49
  woods14_size:
    {<<: *woods14, says: "Woods14: size after learning", arm: learned,
     value: 1150, tolerance: 58}
  woods14_steps_condensed:
    {<<: *woods14, says: "Woods14: steps after condensation", arm: condensed,
     curve: steps, at: 10000, value: 9.62, tolerance: 0.48}
  woods14_size_condensed:
    {<<: *woods14, says: "Woods14: size after condensation", arm: condensed,
     value: 310, tolerance: 16}
  woods14_long_steps:
    <<: &woods14_long {source: "Lanzi, stored curves", of_runs: 100, env: woods14, protocol.condense_after: 40000}
    says: "Woods14 with L = 40000: steps after learning"
    arm: learned
    curve: steps
    at: 40000
    value: 9.75
    tolerance: 0.49
  woods14_long_size:
    {<<: *woods14_long, says: "Woods14 with L = 40000: size after learning", arm: learned,
     value: 1711, tolerance: 86}
  woods14_long_steps_condensed:
    {<<: *woods14_long, says: "Woods14 with L = 40000: steps after condensation", arm: condensed,
     curve: steps, at: 80000, value: 9.51, tolerance: 0.48}
  woods14_long_size_condensed:
    {<<: *woods14_long, says: "Woods14 with L = 40000: size after condensation", arm: condensed,
     value: 158, tolerance: 7.9}
outputs:
  optimal_populations: {table: claims}
