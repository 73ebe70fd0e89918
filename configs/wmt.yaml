# What the WMT presets share: one XLM-R base member, with caps that fit an hour on two CPU cores.
results_dir: results/wmt
prepare: {max_pairs: 10000, held_out_pairs: 300}
generator: {max_steps: 150, validations: 1}
pretrain: {validations: 3}
finetune: {members: [{backbone: xlmr}], epochs: 2}
