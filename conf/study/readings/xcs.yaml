# The readings of XCS.
question: How much do our readings of Butz and Wilson (2001) change XCS's populations?
env: multiplexer
env.bits: 11
algorithm: xcs
algorithm.population_size: 800
budget.episodes: 10000
metric: classifiers
seeds: 100
arms:
  xcs: {}
  action_set_subsumes: {algorithm.subsumers: action_set}
  population_subsumes: {algorithm.subsumers: population}
  prediction_first: {algorithm.first_update: prediction}
  macro_fitness: {algorithm.child_fitness: macro}
  lower_child_error: {algorithm.child_error: 0.25}
  no_exploit_updates: {algorithm.single_step_updates: false}
claims:
  action_set_subsumers: {says: "Subsumers from [A] matter little.", same: [action_set_subsumes, xcs], margin: 6}
  population_subsumers:
    {says: "Subsumers from [P] matter little.", same: [population_subsumes, xcs], margin: 6,
     note: More children find a subsumer.}
  first_update: {says: The order of the updates matters little., same: [prediction_first, xcs], margin: 6}
  child_fitness: {says: A child's fitness matters little., same: [macro_fitness, xcs], margin: 6}
  child_error: {says: A child's error matters little., same: [lower_child_error, xcs], margin: 6}
  single_step_updates:
    {says: Updates in exploit trials matter little., same: [no_exploit_updates, xcs], margin: 6,
     note: The other reading makes half as many updates.}
