_target_: xcs_plugin.XCS
