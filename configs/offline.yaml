# The sample with small scratch models: no download, and too small to learn much. It shows that a set-up works.
results_dir: results/offline
start_from: null
vocabulary_size: 4000
backbones:
  tiny-generator: {kind: scratch, width: 64, feed_forward: 256, layers: 1, heads: 4, learning_rate: 3.0e-3}
  tiny-detector: {kind: scratch, width: 128, feed_forward: 256, layers: 1, heads: 4, learning_rate: 1.0e-3}
  nmt-baseline: {width: 128, feed_forward: 256, layers: 1, heads: 4, learning_rate: 1.0e-3, estimator: 64}
generator: {backbone: tiny-generator, epochs: 3}
distill: {backbone: tiny-detector}
finetune: {backbone: tiny-detector}
