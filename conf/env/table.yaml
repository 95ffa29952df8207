# Your own table: env=table env.path=FILE env.target=COLUMN
_target_: lcs_core.Table
path: ???
