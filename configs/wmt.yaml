# What the WMT presets share: one XLM-R base member, with caps that fit an hour on two CPU cores.
results_dir: results/wmt
start_from: null
prepare: {max_pairs: 10000, held_out_pairs: 300}
generator: {max_steps: 150, validations: 1}
pseudo: {meaning: 0, fragments: 0, restyle: false} # WMT scores only the post-editing of whole sentences
pretrain: {validations: 3}
finetune: {members: [{backbone: xlmr}], epochs: 2, unstopped: 0}
pooled_gap_threshold: true
