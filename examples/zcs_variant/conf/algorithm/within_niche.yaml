_target_: within_niche.WithinNicheZCS
credit: qbb
rho: 0.06
rho_niche: 0.1
