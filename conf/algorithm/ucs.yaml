# Bernadó-Mansilla and Garrell's supervised classifier system
_target_: lcs_core.UCS
