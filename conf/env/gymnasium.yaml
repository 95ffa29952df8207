# A Gymnasium task: env=gymnasium env.id=ID
_target_: lcs_core.GymnasiumTask
id: ???
