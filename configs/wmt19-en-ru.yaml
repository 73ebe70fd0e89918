# WMT19 Task 1, en-ru: software text.
extends: wmt
results_dir: results/wmt19-en-ru
pretrain: {batch_pieces: 1024}
pairs:
  - name: en-ru
    description: >-
      WMT19 Task 1, from the task's organisers and post-editors. Parallel text from the WMT news task.
    qe:
      train:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-ru_traindev.tar.gz
        sha256: 0479fb84650337b0a54486e9ed23fbc3ec46040e776b1a9b2388ef14354fd7c4
        member: train/train
      dev:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-ru_traindev.tar.gz
        sha256: 0479fb84650337b0a54486e9ed23fbc3ec46040e776b1a9b2388ef14354fd7c4
        member: dev/dev
      test:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-ru_test.tar.gz
        sha256: 33257e245a596a546f6438c82e64ace308997334ccf38a928807cab30541bdc1
        member: test/test
    parallel:
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-rus/newstest2017.eng
          sha256: d3ad991b891073ed09e8bda8d3144efc4aa590ff992af45966c3cae08f77cb35
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-rus/newstest2017.rus
          sha256: 186d9b116b9ce59dbaae8d5265fb674dcbfc59458f7b04d81b5aca6590febc5f
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-rus/newstest2018.eng
          sha256: 62f747ccaf9dd964acc8f501e1a8c984e3acf9606b4e57a93cd2a42c89352a5b
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-rus/newstest2018.rus
          sha256: bd4ab42cdc36b9b3421dcfe6e5474cc3c61710aa2fc7d39155bd553f8749468a
