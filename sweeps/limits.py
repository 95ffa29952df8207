"""The largest sweeps that are planned. Anything beyond them is refused before it is expanded."""

MAX_CONFIGURATIONS = 500_000
MAX_RUNS = 10**8
MAX_SEED_STRETCHES = 100_000
MAX_YAML_BYTES = 200_000
MAX_YAML_VALUES = 20_000
MAX_PLUGIN_BYTES = 20_000_000
