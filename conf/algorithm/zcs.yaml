# Wilson's ZCS with the parameters of the paper's Figure 3
_target_: lcs_core.ZCS
