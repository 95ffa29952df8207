# The claims of Wilson's paper on ZCS, at its parameters.
question: Does ZCS behave as Wilson (1994) reports?
note: >-
  The paper gives means of 10 runs, most of them only as curves or in round words, so the tolerances are ours. Where it
  states a direction in words, the settings and the measure are ours too.
env: [woods1, woods7]
seeds: 500
arms:
  bucket: {algorithm: zcs}
  qbb: {algorithm: zcs, algorithm.credit: qbb}
  q_learning: {algorithm: q_learning}
  undiscounted: {algorithm: zcs, algorithm.gamma: 1, env: woods1}
  heavy_tax: {algorithm: zcs, algorithm.tau: 0.4, env: woods1}
  rules_kept: {algorithm: zcs, env: woods1, record.population: true, seeds: 30}
claims:
  woods1_shortest:
    says: "Woods1: shortest path"
    source: Wilson, section 3
    env: woods1
    exact: optimal_steps
    value: 1.7
  woods1_random:
    says: "Woods1: random walk"
    source: Wilson, section 3
    env: woods1
    exact: random_steps
    value: 27
    note: Ours is an exact solution, and not a sample. No cause is known.
  woods7_shortest:
    says: "Woods7: shortest path"
    source: Wilson, section 3
    env: woods7
    exact: optimal_steps
    value: 2.2
  woods7_random:
    says: "Woods7: random walk"
    source: Wilson, section 3
    env: woods7
    exact: random_steps
    value: 41
    note: Ours is an exact solution, and not a sample. No cause is known.
  woods7_memoryless:
    says: "Woods7: best policy without memory (Littman)"
    source: Wilson, section 3
    env: woods7
    exact: memoryless_steps
    value: "3.10"
    note: Proven optimal by branch and bound.
  woods1_bucket_1000:
    says: "Woods1, bucket: steps at 1,000 problems"
    source: Wilson, Fig. 3
    arm: bucket
    env: woods1
    at: 1000
    range: [null, 4.2]
    of_runs: 10
    note: Our reading of a very rapid fall to about 4.
  woods1_qbb_1000:
    says: "Woods1, qbb: steps at 1,000 problems"
    source: Wilson, Fig. 3
    arm: qbb
    env: woods1
    at: 1000
    range: [null, 4.2]
    of_runs: 10
    note: Our reading of a very rapid fall to about 4.
  woods1_bucket_final:
    says: "Woods1, bucket: final steps"
    source: Wilson, Fig. 3
    arm: bucket
    env: woods1
    value: 3
    tolerance: 0.2
    of_runs: 10
  woods1_qbb_final:
    says: "Woods1, qbb: final steps"
    source: Wilson, Fig. 3
    arm: qbb
    env: woods1
    value: 3
    tolerance: 0.2
    of_runs: 10
  woods7_bucket_1000:
    says: "Woods7, bucket: steps at 1,000 problems"
    source: Wilson, Fig. 6
    arm: bucket
    env: woods7
    at: 1000
    value: 9
    tolerance: 0.5
    of_runs: 10
  woods7_qbb_1000:
    says: "Woods7, qbb: steps at 1,000 problems"
    source: Wilson, Fig. 6
    arm: qbb
    env: woods7
    at: 1000
    value: 9
    tolerance: 0.5
    of_runs: 10
  woods7_bucket_2000:
    says: "Woods7, bucket: steps at 2,000 problems"
    source: Wilson, Fig. 6
    arm: bucket
    env: woods7
    at: 2000
    value: 6.5
    tolerance: 0.5
    of_runs: 10
  woods7_qbb_2000:
    says: "Woods7, qbb: steps at 2,000 problems"
    source: Wilson, Fig. 6
    arm: qbb
    env: woods7
    at: 2000
    value: 6.5
    tolerance: 0.5
    of_runs: 10
  woods7_bucket_final:
    says: "Woods7, bucket: final steps"
    source: Wilson, Fig. 6
    arm: bucket
    env: woods7
    value: 5
    tolerance: 0.5
    of_runs: 10
  woods7_qbb_final:
    says: "Woods7, qbb: final steps"
    source: Wilson, Fig. 6
    arm: qbb
    env: woods7
    value: 5
    tolerance: 0.5
    of_runs: 10
  woods1_qbb_better:
    says: "Woods1: qbb beats bucket (final steps)"
    source: Wilson, Fig. 3
    better: qbb
    than: bucket
    env: woods1
    of_runs: 10
    note: The likely cause is chance in the paper's 10 runs.
  woods7_qbb_better:
    says: "Woods7: qbb beats bucket (final steps)"
    source: Wilson, Fig. 6
    better: qbb
    than: bucket
    env: woods7
    of_runs: 10
    note: The likely cause is chance in the paper's 10 runs.
  path_habits:
    says: "Woods1: path habits (cells whose dominant move is not shortest)"
    source: Wilson, Fig. 4
    arm: rules_kept
    metric: misled_cells
    range: [1, 8]
    of_runs: 10
    note: Our reading of some cells of the 16, but not most.
  gamma_dithers:
    says: "Woods1: γ = 1 dithers (final steps)"
    source: Wilson, text
    worse: undiscounted
    than: bucket
    env: woods1
  gamma_loops:
    says: "Woods1: γ = 1 loops (share of greedy starts)"
    source: Wilson, text
    worse: undiscounted
    than: bucket
    env: woods1
    metric: greedy_loops
  tau_faster:
    says: "Woods1: τ = 0.4 learns faster (steps in the first 500 problems)"
    source: Wilson, text
    better: heavy_tax
    than: bucket
    env: woods1
    area: 500
  tau_worse:
    says: "Woods1: τ = 0.4 ends worse (final steps)"
    source: Wilson, text
    worse: heavy_tax
    than: bucket
    env: woods1
  woods1_q_learning:
    says: "Woods1, Q-learning: final steps"
    source: Wilson, section 4
    arm: q_learning
    env: woods1
    value: 1.7
    tolerance: 0.2
    of_runs: 10
    note: Ours takes the highest upper bound; the paper gives no parameters.
  woods1_q_learning_better:
    says: "Woods1: Q-learning beats qbb (final steps)"
    source: Wilson, section 4
    better: q_learning
    than: qbb
    env: woods1
  woods7_q_learning:
    says: "Woods7, Q-learning: final steps"
    source: Wilson, section 4
    arm: q_learning
    env: woods7
    value: 4
    tolerance: 0.5
    of_runs: 10
    note: Ours takes the highest upper bound; the paper gives no parameters.
  woods7_q_learning_better:
    says: "Woods7: Q-learning beats qbb (final steps)"
    source: Wilson, section 4
    better: q_learning
    than: qbb
    env: woods7
  woods7_q_learning_best:
    says: "Woods7: best run of Q-learning (Littman)"
    source: Wilson, section 4
    published: "3.70"
    untested: The number of runs and their settings are not given.
outputs:
  wilson_fig3: {figure: curves, arms: [bucket, qbb], env: woods1}
  wilson_fig4: {figure: moves, arms: [rules_kept]}
  wilson_fig6: {figure: curves, arms: [bucket, qbb], env: woods7}
