# ZCS with the Q-like bucket brigade, on which the extensions build
defaults: [zcs, _self_]
credit: qbb
