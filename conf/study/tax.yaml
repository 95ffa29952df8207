# ZCS with and without its tax, untuned and tuned.
question: Does ZCS still need its tax when its other parameters are tuned?
env: [woods1, woods7, maze4, maze5]
budget.max_episode_steps: 200
seeds: 40
tuning: {runs: 600, repeats: 5}
arms:
  paper: {algorithm: zcs}
  no_tax: {algorithm: zcs, algorithm.tau: 0}
  tuned: {algorithm: zcs, tune: search_zcs}
  no_tax_tuned: {algorithm: zcs, algorithm.tau: 0, tune: search_zcs}
claims:
  untuned_woods1: {says: The tax helps on Woods1 at Wilson's values., better: paper, than: no_tax, env: woods1}
  untuned_woods7: {says: The tax helps on Woods7 at Wilson's values., better: paper, than: no_tax, env: woods7}
  untuned_maze4: {says: The tax helps on Maze4 at Wilson's values., better: paper, than: no_tax, env: maze4}
  untuned_maze5: {says: The tax helps on Maze5 at Wilson's values., better: paper, than: no_tax, env: maze5}
  tuned_woods1: {says: The tax helps on Woods1 when both sides are tuned., better: tuned, than: no_tax_tuned, env: woods1}
  tuned_woods7: {says: The tax helps on Woods7 when both sides are tuned., better: tuned, than: no_tax_tuned, env: woods7}
  tuned_maze4: {says: The tax helps on Maze4 when both sides are tuned., better: tuned, than: no_tax_tuned, env: maze4}
  tuned_maze5: {says: The tax helps on Maze5 when both sides are tuned., better: tuned, than: no_tax_tuned, env: maze5}
explain: {from: paper, to: tuned, env: woods7, seeds: 40}
outputs:
  tax: {table: arms}
  tax.pdf: {figure: arms}
