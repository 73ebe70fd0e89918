# The model that ships as `multilingual-fast`: the first half of `multilingual`'s layers learns to give its outputs.
extends: multilingual
results_dir: results/multilingual-fast
start_from: multilingual
backbones:
  half-labse: {kind: pretrained, name: sentence-transformers/LaBSE, layers: 6, learning_rate: 5.0e-5}
distill:
  teacher: start_from
  backbone: half-labse
  epochs: 1
  batch_pieces: 4096
  warmup: 0.03
  validations: 1
  score_weight: 8
  loss_weights: {critical: 2}
models:
  - name: multilingual-fast
    description: >-
      It learned the outputs of `multilingual` on that model's text, and no label. The text is that of MLQE-PE and
      the WMT21 QE task (Fomicheva et al., 2020; Specia et al., 2021; CC0, with sources and MT also published by Facebook under
      CC BY-SA 4.0), and of Google's MQM ratings (Freitag et al., 2021; Apache-2.0). The message catalogues of Django and Wagtail
      (BSD-3-Clause) and of OpenStack Horizon (Apache-2.0), by their translators. The captions of 3AM (Ma et al., 2024; MIT).
      TICO-19 (Anastasopoulos et al., 2020; CC0). Model-written everyday phrases (MIT). Pseudo errors were made from these by
      rule, with model-written word lists.
    pairs: [
      en-de, en-zh, et-en, ne-en, ro-en, ru-en, si-en, en-de-mqm, zh-en-mqm,
      en-cs-critical, en-de-critical, en-ja-critical, en-zh-critical, en-zh-captions, en-zh-medical,
      en-ar-strings, en-cs-strings, en-de-strings, en-es-strings, en-fr-strings, en-hi-strings, en-it-strings,
      en-ja-strings, en-ko-strings, en-pl-strings, en-pt_BR-strings, en-ru-strings, en-th-strings, en-tr-strings,
      en-zh_Hans-strings, de-fr-strings,
      en-ar-phrases, en-de-phrases, en-es-phrases, en-fr-phrases,
      en-ja-phrases, en-ko-phrases, en-ru-phrases, en-zh-phrases,
    ]
    weights: {
      en-de-mqm: 0.7, zh-en-mqm: 0.6, en-cs-critical: 0.9, en-de-critical: 0.6, en-ja-critical: 0.9, en-zh-critical: 0.6,
      en-ar-strings: 0.6, en-cs-strings: 0.6, en-de-strings: 0.6, en-es-strings: 0.6, en-fr-strings: 0.6,
      en-it-strings: 0.6, en-ja-strings: 0.6, en-ko-strings: 0.6, en-pl-strings: 0.6, en-pt_BR-strings: 0.6,
      en-ru-strings: 0.6, en-th-strings: 0.6, en-tr-strings: 0.6, en-zh_Hans-strings: 0.6, de-fr-strings: 0.6,
    }
