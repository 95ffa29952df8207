# ZCS with a memory register of one bit
defaults: [zcs_qbb, _self_]
memory_bits: 1
