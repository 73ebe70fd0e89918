# What the WMT presets with no labels share.
extends: wmt
prepare: {max_pairs: null, held_out_pairs: 100}
generator: {max_steps: null}
