"""The largest inputs that the engine takes. Anything beyond them is refused before a run starts."""

MAX_POPULATION = 1_000_000
MAX_INPUT_BITS = 1_024
MAX_ACTIONS = 255
MAX_MEMORY_BITS = 8
MAX_TREE_SIZE = 255
MAX_EPISODES = 10**9
MAX_STEPS = 10**12
MAX_CURVE_POINTS = 10**7
MAX_SEED = 2**63 - 1
MAX_MAP_CELLS = 1_000_000
MAX_MAP_BYTES = 8_000_000
MAX_MAP_LINES = 100_000
MAX_MAZE_SIZE = 200
MAX_COLUMNS = 2_000
MAX_TABLE_ROWS = 2_000_000
MAX_TABLE_CELLS = 100_000_000
MAX_TABLE_BYTES = 10**9
MAX_POPULATIONS = 10_000  # kept along one run

FIRST_TUNING_SEED = 10**9
"""The search with the seed n chooses on the seeds from (n + 1) times this. Only those below it may score a winner."""

# Where a search for one of a map's figures is given up. They count work and not time, so that all machines agree.
MAX_BELIEF_WORK = 300_000  # moves tried, for attainable_steps
MAX_POLICY_WORK = 100_000_000  # cells visited, for the best policy without memory
MAX_LIMITED_WORK = 20_000_000  # cells times steps, for a figure under a limit on steps
