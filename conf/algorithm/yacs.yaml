# Gérard and Sigaud's YACS with generalization
_target_: lcs_core.YACS
