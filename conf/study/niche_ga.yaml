# Wilson's proposed niche GA, and one that deletes within the niche, against the panmictic GA alone.
question: Does any niche GA beat ZCS's panmictic GA?
env: [woods1, woods7, maze4, maze5]
budget.max_episode_steps: 200
seeds: 40
tuning: {runs: 600, repeats: 5}
arms:
  paper: {algorithm: zcs}
  proposed: {algorithm: zcs, algorithm.rho: 0.06, algorithm.rho_niche: 0.1}
  within: {algorithm: zcs, algorithm.rho: 0.06, algorithm.rho_niche: 0.1, algorithm.niche_deletion: within_niche}
  tuned: {algorithm: zcs, tune: search_zcs}
  proposed_tuned:
    algorithm: zcs
    tune: [search_zcs, {algorithm.rho_niche: "tag(log,interval(0.02,0.5))"}]
  within_tuned:
    algorithm: zcs
    algorithm.niche_deletion: within_niche
    tune: [search_zcs, {algorithm.rho_niche: "tag(log,interval(0.02,0.5))"}]
claims:
  proposed_woods1:
    {says: The proposed niche GA helps on Woods1., better: proposed, than: paper, env: woods1,
     note: General rules take over. The manual has the census.}
  proposed_woods7:
    {says: The proposed niche GA helps on Woods7., better: proposed, than: paper, env: woods7,
     note: General rules take over. The manual has the census.}
  proposed_maze4:
    {says: The proposed niche GA helps on Maze4., better: proposed, than: paper, env: maze4,
     note: General rules take over. The manual has the census.}
  proposed_maze5:
    {says: The proposed niche GA helps on Maze5., better: proposed, than: paper, env: maze5,
     note: General rules take over. The manual has the census.}
  within_woods1: {says: Deleting within the niche helps on Woods1., better: within, than: paper, env: woods1}
  within_woods7: {says: Deleting within the niche helps on Woods7., better: within, than: paper, env: woods7}
  within_maze4: {says: Deleting within the niche helps on Maze4., better: within, than: paper, env: maze4}
  within_maze5: {says: Deleting within the niche helps on Maze5., better: within, than: paper, env: maze5}
  proposed_tuned_woods1: {says: The tuned proposal helps on Woods1., better: proposed_tuned, than: tuned, env: woods1}
  proposed_tuned_woods7: {says: The tuned proposal helps on Woods7., better: proposed_tuned, than: tuned, env: woods7}
  proposed_tuned_maze4: {says: The tuned proposal helps on Maze4., better: proposed_tuned, than: tuned, env: maze4}
  proposed_tuned_maze5: {says: The tuned proposal helps on Maze5., better: proposed_tuned, than: tuned, env: maze5}
  within_tuned_woods1: {says: Tuned deletion within helps on Woods1., better: within_tuned, than: tuned, env: woods1}
  within_tuned_woods7: {says: Tuned deletion within helps on Woods7., better: within_tuned, than: tuned, env: woods7}
  within_tuned_maze4: {says: Tuned deletion within helps on Maze4., better: within_tuned, than: tuned, env: maze4}
  within_tuned_maze5: {says: Tuned deletion within helps on Maze5., better: within_tuned, than: tuned, env: maze5}
outputs:
  niche_ga: {table: arms}
  niche_ga.pdf: {figure: arms}
