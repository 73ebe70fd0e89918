# WMT20 en-zh with more compute: an ensemble with XLM-R large, and one XLM-R base distilled from it.
extends: wmt20-en-zh
results_dir: results/wmt20-en-zh-best
backbones:
  xlmr-large: {kind: pretrained, name: FacebookAI/xlm-roberta-large, learning_rate: 1.0e-5}
pseudo: {rounds: 1}
pretrain: {batch_pieces: 1024, max_steps: 300}
finetune:
  members: [{backbone: xlmr-large}, {backbone: xlmr}, {backbone: xlmr}]
  validations: 2
distill: {enabled: true, backbone: xlmr, max_shards: 1, epochs: 1}
