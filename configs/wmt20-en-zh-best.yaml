# WMT20 en-zh with more compute: an ensemble with XLM-R large, and one XLM-R base distilled from it.
extends: wmt20-en-zh
results_dir: results/wmt20-en-zh-best
backbones:
  xlmr-large: {kind: pretrained, name: FacebookAI/xlm-roberta-large, learning_rate: 1.5e-5}
finetune:
  members: [{backbone: xlmr-large}, {backbone: xlmr-large}, {backbone: xlmr}]
distill: {enabled: true, backbone: xlmr}
