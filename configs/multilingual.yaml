# The model that ships as `multilingual`: pseudo data, then real labels with replay. docs/multilingual.md has its cost.
# The terms of all its data allow commercial use. Of en-cs and en-ja it sees no post-edits or assessments.
results_dir: results/multilingual
start_from: null
prepare: {max_labelled: 30000, max_pairs: 8000, held_out_pairs: 40, dev_share: 0.01}
pseudo:
  rounds: 1
  shards: 1
  sources: [{kind: meaning, weight: 0.92}, {kind: failures, weight: 0.08}, {kind: fragments, weight: 0.15}]
  reversed: 0.3
pretrain: {max_steps: 375, batch_pieces: 8192, validations: 1}
finetune:
  members: [{backbone: labse}]
  epochs: 2
  max_steps: 2200
  batch_pieces: 8192
  warmup: 0.03
  validations: 1
  score_weight: 8
  failures: 0.02
  paragraphs: 0.2
  critical_repeats: 3
  critical_from_da: [0.25, 0.6]
# Chosen on the dev parts of benchmarks/judgement.py and multilingual.py, whose text is less like the training data.
thresholds: {critical: 0.7, words: 0.2}
models:
  - name: multilingual
    description: >-
      Post-edits, direct assessments and critical-error labels of MLQE-PE and the WMT21 QE task (Fomicheva et al., 2020;
      Specia et al., 2021; CC0, with sources and MT also published by Facebook under CC BY-SA 4.0). Google's MQM ratings
      (Freitag et al., 2021; Apache-2.0). The message catalogues of Django and Wagtail (BSD-3-Clause) and of OpenStack
      Horizon (Apache-2.0), by their translators. The captions of 3AM (Ma et al., 2024; MIT). TICO-19 (Anastasopoulos et al.,
      2020; CC0). Model-written everyday phrases (MIT). Pseudo errors were made from these by rule, with model-written word lists.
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
      en-de-mqm: 0.7, zh-en-mqm: 0.7, en-cs-critical: 0.6, en-de-critical: 0.6, en-ja-critical: 0.6, en-zh-critical: 0.6,
      en-ar-strings: 0.4, en-cs-strings: 0.4, en-de-strings: 0.4, en-es-strings: 0.4, en-fr-strings: 0.4,
      en-it-strings: 0.4, en-ja-strings: 0.4, en-ko-strings: 0.4, en-pl-strings: 0.4, en-pt_BR-strings: 0.4,
      en-ru-strings: 0.4, en-th-strings: 0.4, en-tr-strings: 0.4, en-zh_Hans-strings: 0.4, de-fr-strings: 0.4,
    }
pairs:
  - name: en-de
    qe:
      da: &assessments {column: mean, best: 100, worst: 0}
      train:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/train/en-de-train.tar.gz
          sha256: 219cdfd4e1d89d47e6136651af5136e3942ee93b4c9c44354b232baa18c75731
          member: en-de-train/train
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/train/en-de-train.tar.gz
          sha256: c71c84df23c26ac89b7f0603c14a5e64f9a25b41c9ddbefe280fc2882fa046fd
          member: en-de-train/train.ende.df.short.tsv
      dev:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/dev/en-de-dev.tar.gz
          sha256: 7ca5e97c00e9733ba97aa70ca03c1ac9840ececcc4a09900262027912d432c4c
          member: en-de-dev/dev
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/dev/en-de-dev.tar.gz
          sha256: ad6bfd99ca64a5b988a1da5df5a7281fee6d4c23c4c9a2ad9550c1db41f75c05
          member: en-de-dev/dev.ende.df.short.tsv
  - name: en-zh
    qe:
      da: *assessments
      train:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/train/en-zh-train.tar.gz
          sha256: 9aee7f258d9a7050a6f46851ff37c6cfe4efd074a57fd692af832f2d8c864d5c
          member: en-zh-train/train
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/train/en-zh-train.tar.gz
          sha256: 305154f2c39d6f89f65d6f286c52084746f314a4c2b3323026b110da70deff7a
          member: en-zh-train/train.enzh.df.short.tsv
      dev:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/dev/en-zh-dev.tar.gz
          sha256: 85b266c54c5770487f9213293bf871f1d6cfba31df9994fede78252af267b775
          member: en-zh-dev/dev
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/dev/en-zh-dev.tar.gz
          sha256: 479cab3c3d93a149120f9c3a32a6e5fec987c9312df89d1d69f7a51950cbfd66
          member: en-zh-dev/dev.enzh.df.short.tsv
  - name: et-en
    qe:
      da: *assessments
      train:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/train/et-en-train.tar.gz
          sha256: 8f9e753795bbe017ca080d8684c13c9d711a6b287c28943b707d52912a2abc13
          member: et-en-train/train
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/train/et-en-train.tar.gz
          sha256: e876bcbf43c2e02907d701c21b0c7d1b3afd2beef4d3dca17bdf11a41230ad47
          member: et-en-train/train.eten.df.short.tsv
      dev:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/dev/et-en-dev.tar.gz
          sha256: 6496d8ec47a4691d22fcc9d925f99459a7637bb20d88a3a948bf071cd574c786
          member: et-en-dev/dev
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/dev/et-en-dev.tar.gz
          sha256: 2b29df8537abffbf7a9c56fda87f7e18a2e1ca3f26f4a7b482cc9e7e73090fe2
          member: et-en-dev/dev.eten.df.short.tsv
  - name: ne-en
    qe:
      da: *assessments
      train:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/train/ne-en-train.tar.gz
          sha256: 3b368d3b2ef441ff562fcb10f738dc86f0ff39281fbec5a1f85f4483f5a6d6c4
          member: ne-en-train/train
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/train/ne-en-train.tar.gz
          sha256: 3e99112db703be462d512174d333e8c0099df6534e1859055bac678ac70dc608
          member: ne-en-train/train.neen.df.short.tsv
      dev:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/dev/ne-en-dev.tar.gz
          sha256: 61f98d3ceb89ff63c763ec50a7c3fa4cece0abf5d3b849f0fb765fdce0ec9a6e
          member: ne-en-dev/dev
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/dev/ne-en-dev.tar.gz
          sha256: 84f54482899e011d88bdc32e3e23e380d25666371bb4e7f794715339bd162ba5
          member: ne-en-dev/dev.neen.df.short.tsv
  - name: ro-en
    qe:
      da: *assessments
      train:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/train/ro-en-train.tar.gz
          sha256: 6ee883ef9544eb19522a480301c16ad16ffe3dd6d2fcb5c618ce8830ac0121dc
          member: ro-en-train/train
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/train/ro-en-train.tar.gz
          sha256: a3460e518bfb4d275bbab1a53736bbe31a1df1ff8de7d6cb898149612d57dc03
          member: ro-en-train/train.roen.df.short.tsv
      dev:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/dev/ro-en-dev.tar.gz
          sha256: 98efed3b997d7e0392a2993cd2b521216eed922a987ae18caa6dc646c035f681
          member: ro-en-dev/dev
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/dev/ro-en-dev.tar.gz
          sha256: 9dfc90d6ada1da2d6d85ba856b34566af7067bf25f2b70efde079821c10b8b6c
          member: ro-en-dev/dev.roen.df.short.tsv
  - name: ru-en
    qe:
      da: *assessments
      train:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/train/ru-en-train.tar.gz
          sha256: d846596ecd75d642b31935c1369534372896297f8b55a5d9554dc5ac76fb8cd0
          member: ru-en-train/train
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/train/ru-en-train.tar.gz
          sha256: a89202c2571b5f53a317d18ed482fd96a15da560c6661b970f80f23ae8018148
          member: ru-en-train/train.ruen.df.short.tsv
      dev:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/dev/ru-en-dev.tar.gz
          sha256: b7e8cf099c5be0fa10d92d6ff544c4954265a03fad97bcec5e7415b919ffab18
          member: ru-en-dev/dev
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/dev/ru-en-dev.tar.gz
          sha256: 38d58871651991345b4c97c6836498af2b0966f324427538f2c990f557f53ecf
          member: ru-en-dev/dev.ruen.df.short.tsv
  - name: si-en
    qe:
      da: *assessments
      train:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/train/si-en-train.tar.gz
          sha256: 20ea3123b76f2d5ad6ded3bdd44166df1a9a65aba878ee6c3e860116a0159129
          member: si-en-train/train
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/train/si-en-train.tar.gz
          sha256: 7553cf26b192cb6bb43966a322ef03cab9562708261e636542a8fdf53fe52ef6
          member: si-en-train/train.sien.df.short.tsv
      dev:
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/post-editing/dev/si-en-dev.tar.gz
          sha256: 7f9dc18da2b95c2b1a4e0f3d9aa223d5e4bf7d026ea64e8da70f7b8a786ba1c1
          member: si-en-dev/dev
        - url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/direct-assessments/dev/si-en-dev.tar.gz
          sha256: 6224b20cfe5048092220ba0579854ae3b687f6d5f5b06a49bc27e1fd44b40ca6
          member: si-en-dev/dev.sien.df.short.tsv
  - name: en-de-mqm
    qe:
      train:
        - url: https://raw.githubusercontent.com/WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37/train-dev_data/task1_word-level/train/en-de_mqm/en-de-train-2020.tar.gz
          sha256: 7226e1e03a815f912fc80e41227ebc7fcde7190b64276fbac68ac72701dabdfd
          member: en-de-train-2020/mqm_newstest2020_ende.tsv
        - url: https://raw.githubusercontent.com/WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37/train-dev_data/task1_word-level/train/en-de_mqm/en-de-train-2021-news.tar.gz
          sha256: 2687c6852c6fa1e9bc09548a18ce199ad929ae2310501638fd148238bafcef0a
          member: en-de-train-2021-news/mqm-newstest2021_ende.tsv
        - url: https://raw.githubusercontent.com/WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37/train-dev_data/task1_word-level/train/en-de_mqm/en-de-train-2021-ted.tar.gz
          sha256: 85535bb6a4d13c192eed50829e3b0b7a8120a465f08c8a42adf5de678d8cfa5e
          member: en-de-train-2021-ted/mqm-ted_ende.tsv
  - name: zh-en-mqm
    qe:
      train:
        - url: https://raw.githubusercontent.com/WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37/train-dev_data/task1_word-level/train/zh-en_mqm/zh-en-train-2020.tar.gz
          sha256: acbb5e51c006857a13d4206a38a4b5445f5ab8faba15141dbe48ffc9b8827403
          member: zh-en-train-2020/mqm_newstest2020_zhen.tsv
        - url: https://raw.githubusercontent.com/WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37/train-dev_data/task1_word-level/train/zh-en_mqm/zh-en-train-2021-news.tar.gz
          sha256: f1e789ef339451ce3c6f291f22b824f7c6b178b70b5b09ff5b16bad59081ea9c
          member: zh-en-train-2021-news/mqm-newstest2021_zhen.tsv
        - url: https://raw.githubusercontent.com/WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37/train-dev_data/task1_word-level/train/zh-en_mqm/zh-en-train-2021-ted.tar.gz
          sha256: 659b7dfa343544ce776e2a218cbc503d0f6cf16fd400052cc6c14fbe280b1d5e
          member: zh-en-train-2021-ted/mqm-ted_zhen.tsv
  - name: en-cs-critical
    pseudo: false
    qe:
      columns: &critical {src: 2, mt: 3, critical: 5}
      train:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/encs_majority_train.tsv
        sha256: 8831049cb98699b99c320bdf60e1d2544bf2736bec030d2230074bde4ba9c24f
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/encs_majority_dev.tsv
        sha256: ee41c92495baf283c7290d073216a0814a495c2ba3e5c5c08494abf141418f36
  - name: en-de-critical
    pseudo: false
    qe:
      columns: *critical
      train:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/ende_majority_train.tsv
        sha256: 8b8c749502e552d77ff132666d922de9ae19f66bc66e64842e910e3be5978fdc
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/ende_majority_dev.tsv
        sha256: 59453da210b2fa8217c8e346ef0404080a84dbd8617d8f826c195b5beec1d435
  - name: en-ja-critical
    pseudo: false
    qe:
      columns: *critical
      train:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/enja_majority_train.tsv
        sha256: c5a6f5aa0b9a4bbcb9c3c47c6d59edec171a356741ef7e34aecb123d40abeced
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/enja_majority_dev.tsv
        sha256: ad8d06127b27ae860698ecd32382f7476c92158dcc823166a8387269224842ad
  - name: en-zh-critical
    pseudo: false
    qe:
      columns: *critical
      train:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/enzh_majority_train.tsv
        sha256: d651373a806f8fc565668f562b3d55626decf043c7c037c69911f53a76676180
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/catastrophic_errors/enzh_majority_dev.tsv
        sha256: 1e2831de52575fa165eecd80f4a6aea09fdf4bdcc1af0296e491e6578b7c8a5c
  - name: en-zh-captions
    parallel:
      - src:
          url: https://raw.githubusercontent.com/MaxyLee/3AM/ce8099724d9ecc8e5c77e44f43d9b7924118f037/data/train.en
          sha256: 3b839b554de9aa369a199d1f1e42779a3c9c3491a9396c5b5b1a0bbd815db175
        tgt:
          url: https://raw.githubusercontent.com/MaxyLee/3AM/ce8099724d9ecc8e5c77e44f43d9b7924118f037/data/train.zh
          sha256: ef6664af8f0fdfef14ca55ba832b20a73fdcb2576c2de41913f2c53c2f15708d
  - name: en-zh-medical
    parallel:
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/tico19-test.eng
          sha256: d26d42b38d0c1c05f33834651eea4b884bf2da447f45c7ead8a6dbfea8ae30de
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/tico19-test.zho
          sha256: 1a1e6ec6c9af576d96ac1b1ee2736a5a547ff886c19dfc4aa91f3b7bbcb6437c
  - name: en-ar-strings
    parallel: &catalogues
      - &django
        catalogues: {url: "pip:Django==5.2.9", sha256: 3a4ea88a70370557ab1930b332fd2887a9f48654261cdffda663fef5976bb00a}
      - &wagtail
        catalogues: {url: "pip:wagtail==7.0", sha256: 6a254ef84a740689dd844aabc5254828ecb62840257721e639929cb0e1a2b3c1}
      - catalogues: {url: "pip:horizon==27.0.0", sha256: 8a981dae4fb6626e71553aa185f6e429b0b1efb86b04b0a72c3b18ee04f1f990}
  - {name: en-cs-strings, parallel: *catalogues}
  - {name: en-de-strings, parallel: *catalogues}
  - {name: en-es-strings, parallel: *catalogues}
  - {name: en-fr-strings, parallel: *catalogues}
  - {name: en-hi-strings, parallel: *catalogues}
  - {name: en-it-strings, parallel: *catalogues}
  - {name: en-ja-strings, parallel: *catalogues}
  - {name: en-ko-strings, parallel: *catalogues}
  - {name: en-pl-strings, parallel: *catalogues}
  - {name: en-pt_BR-strings, parallel: *catalogues}
  - {name: en-ru-strings, parallel: *catalogues}
  - {name: en-th-strings, parallel: [*django, *wagtail]}
  - {name: en-tr-strings, parallel: *catalogues}
  - {name: en-zh_Hans-strings, parallel: *catalogues}
  - {name: de-fr-strings, parallel: *catalogues}
  - {name: en-ar-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: ar}}]}
  - {name: en-de-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: de}}]}
  - {name: en-es-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: es}}]}
  - {name: en-fr-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: fr}}]}
  - {name: en-ja-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: ja}}]}
  - {name: en-ko-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: ko}}]}
  - {name: en-ru-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: ru}}]}
  - {name: en-zh-phrases, parallel: [{table: sample/phrases.tsv, columns: {src: en, ref: zh}}]}
