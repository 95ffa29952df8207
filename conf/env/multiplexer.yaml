# The k-multiplexer, a single-step task
_target_: lcs_core.Multiplexer
