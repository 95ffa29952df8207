# At least k of the bits, a single-step task
_target_: lcs_core.AtLeast
