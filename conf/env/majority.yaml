# Whether most of the bits are 1, a single-step task
_target_: lcs_core.Majority
