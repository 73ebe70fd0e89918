# WMT19 en-de with the sizes and the noise of the DirectQE paper, for a GPU. Scratch models need millions of
# parallel pairs, and the pair below has thousands: give your own `pairs`, with a WMT corpus in `parallel`.
# Epochs, rounds, batch sizes and learning rates are our choice, not the paper's.
extends: wmt19-en-de
results_dir: results/paper
prepare: {max_pairs: null, held_out_pairs: 2000}
generator:
  backbone: paper-generator
  unit: piece
  mask_rate: 0.15
  mask_spread: 0
  epochs: 20
  max_steps: null
  batch_pieces: 16384
  decay: inverse_sqrt
  validations: 20
pseudo: {rounds: 10, shards: 8, kind: masking, top_k: 10, draw: uniform}
pretrain: {batch_pieces: 16384, decay: inverse_sqrt, validations: 20, score_weight: 1}
finetune:
  members: [{backbone: paper-detector}, {backbone: paper-detector}, {backbone: paper-detector}]
  failures: 0
  epochs: 10
  batch_pieces: 2048
  learning_rate: 5.0e-5
  decay: inverse_sqrt
  validations: 20
  score_weight: 1
