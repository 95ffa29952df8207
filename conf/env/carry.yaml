# Whether the sum of two numbers carries, a single-step task
_target_: lcs_core.Carry
