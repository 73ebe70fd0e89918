# The paper's recipe and its baselines on WMT20 en-zh, shrunk for two CPU cores. Run `snakemake studies` with it.
# The detector and the predictor have one width and depth, and make as many passes over the same parallel text.
extends: wmt20-en-zh
results_dir: results/studies
prepare: {max_pairs: null, held_out_pairs: 500}
vocabulary_size: 8000
backbones:
  paper-generator: {width: 128, feed_forward: 512, layers: 2, heads: 4, dropout: 0, learning_rate: 2.0e-3}
  paper-detector: &small {width: 128, feed_forward: 512, layers: 2, heads: 4, dropout: 0, learning_rate: 1.0e-3}
  nmt-baseline: {<<: *small, estimator: 64}
  plm-baseline: {name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, learning_rate: 1.0e-4, estimator: 64}
generator:
  {backbone: paper-generator, unit: piece, mask_rate: 0.15, mask_spread: 0, epochs: 12, max_steps: null, batch_pieces: 2048, validations: 4}
pseudo: {rounds: 6, shards: 1, kind: masking, draw: uniform}
pretrain: {batch_pieces: 2048, score_weight: 1}
predictor: {epochs: 6, batch_pieces: 2048, validations: 3}
finetune:
  members: [{backbone: paper-detector}, {backbone: paper-detector}]
  failures: 0
  epochs: 3
  batch_pieces: 1024
  learning_rate: 5.0e-4
  score_weight: 1
runtime: {cpu_threads: 1} # models this small gain little from a second thread
studies:
  plm: {epochs: 2, learning_rate: 1.0e-4}
