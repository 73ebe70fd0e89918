# WMT19 Task 1, en-de, with no labels. The training post-edits are parallel text, and the training MT is unlabelled.
extends: wmt-unlabelled
results_dir: results/wmt19-en-de-unlabelled
pairs:
  - name: en-de
    description: >-
      WMT19 Task 1, from the task's organisers and post-editors. No training label was used.
    parallel:
      - src: &sources
          url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-de_traindev.tar.gz
          sha256: 43965d6413be1d2806125fbb377236513594449e12554e434d6875da14fd9833
          member: train/train.src
        tgt: {<<: *sources, member: train/train.pe}
        tokenized: true
    unlabelled:
      - {src: *sources, mt: {<<: *sources, member: train/train.mt}, tokenized: true}
    qe:
      dev:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-de_traindev.tar.gz
        sha256: 43965d6413be1d2806125fbb377236513594449e12554e434d6875da14fd9833
        member: dev/dev
      test:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-de_test.tar.gz
        sha256: e21c185ddb77030f8ad6296440b073a531fa76e1a83b9344d8feaf24ae1f550b
        member: test/test
