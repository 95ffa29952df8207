# ZCS with Boltzmann action selection
defaults: [zcs_qbb, _self_]
selection: boltzmann
