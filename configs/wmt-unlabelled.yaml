# What the WMT presets with no labels share, with caps that fit 90 minutes on two CPU cores.
extends: wmt
results_dir: results/wmt-unlabelled
prepare: {max_pairs: null, held_out_pairs: 100}
generator: {max_steps: null}
pseudo: {rounds: 1, shards: 1, sources: [{kind: judged, weight: 0.4}, {kind: edits, weight: 0.1}]}
pretrain: {validations: 1}
