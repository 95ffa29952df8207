# ZCS with s-classifiers: conditions that are trees
defaults: [zcs_qbb, _self_]
conditions: sexpr
