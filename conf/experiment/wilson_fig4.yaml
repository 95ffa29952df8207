# Wilson's Figure 4: the final rules on Woods1, for the strength of each move in each cell.
seeds: 30
record: {population: true}
sweep:
  - env: woods1
