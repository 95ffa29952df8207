# ZCS with the niche GA, and the panmictic GA at a lower rate
defaults: [zcs_qbb, _self_]
rho: 0.06
rho_niche: 0.1
