"""The columns of a result folder's tables. They are part of the format, so a change here raises `schema.FORMAT`."""

import pyarrow as pa

_REPEATED_TEXT = pa.dictionary(pa.int32(), pa.string())

PLANS = pa.schema(
    [
        ("config_id", pa.string()),
        ("algorithm", pa.string()),  # JSON: a Component
        ("env", pa.string()),  # JSON: a Component
        ("budget", pa.string()),  # JSON
        ("record", pa.string()),  # JSON
        ("measure", pa.string()),
        ("seeds", pa.string()),  # JSON: [start, stop] pairs, each without its stop
        # From format 2 on. They are null in a file of format 1.
        ("algorithm_option", pa.string()),  # the option's name as the user typed it
        ("env_option", pa.string()),
        ("algorithm_declarations", _REPEATED_TEXT),  # JSON: an lcs_core.declarations.Declarations
        ("env_declarations", _REPEATED_TEXT),
        ("protocol", pa.string()),  # JSON; null where every episode both explores and is scored
    ]
)

RUNS = pa.schema(
    [
        ("config_id", pa.string()),
        ("seed", pa.int64()),
        ("status", pa.string()),
        ("error", pa.string()),
        ("algorithm", pa.string()),
        ("env", pa.string()),
        ("parameters", pa.string()),  # JSON
        ("cpu_s", pa.float64()),
        ("episodes", pa.int64()),
        ("total_steps", pa.int64()),
        ("truncated_episodes", pa.int64()),
        ("metrics", pa.map_(pa.string(), pa.float64())),
        ("digest", pa.string()),
    ]
)

CURVES = pa.schema(
    [
        ("config_id", pa.string()),
        ("seed", pa.int64()),
        ("curve", pa.string()),
        ("axis", pa.string()),
        ("every", pa.int64()),
        ("end", pa.int64()),
        ("values", pa.list_(pa.float64())),
    ]
)

POPULATIONS = pa.schema(
    [
        ("config_id", pa.string()),
        ("seed", pa.int64()),
        ("condition", pa.string()),
        ("action", pa.string()),
        ("effect", pa.string()),
        ("strength", pa.float64()),
        ("details", pa.string()),  # from format 2 on. JSON: what else the algorithm keeps for a rule, or null
    ]
)

TABLES = {"plans": PLANS, "runs": RUNS, "curves": CURVES, "populations": POPULATIONS}
