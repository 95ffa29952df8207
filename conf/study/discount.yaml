# ZCS with and without its discount, untuned and tuned.
question: Does ZCS still need its discount when its other parameters are tuned?
env: [woods1, woods7, maze4, maze5]
budget.max_episode_steps: 200
seeds: 40
tuning: {runs: 600, repeats: 5}
arms:
  paper: {algorithm: zcs}
  no_discount: {algorithm: zcs, algorithm.gamma: 1}
  tuned: {algorithm: zcs, tune: search_zcs}
  no_discount_tuned: {algorithm: zcs, algorithm.gamma: 1, tune: search_zcs}
claims:
  untuned_woods1: {says: The discount helps on Woods1 at Wilson's values., better: paper, than: no_discount, env: woods1}
  untuned_woods7: {says: The discount helps on Woods7 at Wilson's values., better: paper, than: no_discount, env: woods7}
  untuned_maze4: {says: The discount helps on Maze4 at Wilson's values., better: paper, than: no_discount, env: maze4}
  untuned_maze5: {says: The discount helps on Maze5 at Wilson's values., better: paper, than: no_discount, env: maze5}
  tuned_woods1: {says: The discount helps on Woods1 when both sides are tuned., better: tuned, than: no_discount_tuned, env: woods1}
  tuned_woods7: {says: The discount helps on Woods7 when both sides are tuned., better: tuned, than: no_discount_tuned, env: woods7}
  tuned_maze4: {says: The discount helps on Maze4 when both sides are tuned., better: tuned, than: no_discount_tuned, env: maze4}
  tuned_maze5: {says: The discount helps on Maze5 when both sides are tuned., better: tuned, than: no_discount_tuned, env: maze5}
outputs:
  discount: {table: arms}
  discount.pdf: {figure: arms}
