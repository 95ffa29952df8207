"""The largest sweeps that are planned. Anything beyond them is refused before it is expanded."""

MAX_CONFIGURATIONS = 500_000
MAX_RUNS = 10**8
MAX_LOG_RANGE = 10_000
MAX_SEED_STRETCHES = 100_000
MAX_YAML_BYTES = 200_000
MAX_YAML_VALUES = 20_000
MAX_YAML_CHARACTERS = 2_000_000  # with its aliases written out
MAX_NESTING = 32  # of lists and mappings, and of experiments that take in others
MAX_GRIDS = 20_000  # each row of paired values counts as one
MAX_GRID_KEYS = 2_000_000  # over all grids
MAX_OPTION_FILES = 100
MAX_INTERPOLATED = 1_000_000
MAX_PLUGIN_BYTES = 20_000_000
MAX_SEARCH_RUNS = 10**6
MAX_SEARCH_WIDTH = 100
MAX_SEARCH_CHOICES = 10_000
MAX_SEARCH_TASKS = 100
MAX_STUDY_TASKS = 1_000
MAX_TUNING_REPEATS = 200
