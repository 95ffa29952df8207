# ZCS with a temperature that follows its energy reserve
defaults: [zcs_qbb, _self_]
selection: energy
