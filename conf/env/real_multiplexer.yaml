# The multiplexer over numbers, a single-step task
_target_: lcs_core.RealMultiplexer
