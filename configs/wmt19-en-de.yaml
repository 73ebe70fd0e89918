# WMT19 Task 1, en-de: software text.
extends: wmt
results_dir: results/wmt19-en-de
pretrain: {batch_pieces: 1024}
finetune: {epochs: 1, validations: 2}
pairs:
  - name: en-de
    description: >-
      WMT19 Task 1, from the task's organisers and post-editors. Parallel text from the WMT news task.
    qe:
      train:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-de_traindev.tar.gz
        sha256: 43965d6413be1d2806125fbb377236513594449e12554e434d6875da14fd9833
        member: train/train
      dev:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-de_traindev.tar.gz
        sha256: 43965d6413be1d2806125fbb377236513594449e12554e434d6875da14fd9833
        member: dev/dev
      test:
        url: https://raw.githubusercontent.com/deep-spin/deep-spin.github.io/8aee11328ed68b83168e5c3a6e10a80838d47a38/docs/data/wmt2019_qe/task1_en-de_test.tar.gz
        sha256: e21c185ddb77030f8ad6296440b073a531fa76e1a83b9344d8feaf24ae1f550b
        member: test/test
    parallel:
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2014.eng
          sha256: 7294bccf2879a97b3706b95c9595f1459617a8ee7130d5d8581c910e69736971
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2014.deu
          sha256: ae5d110486bc33d7175e9e28c7d0051eb3e5fcd2166dd93371089852c091a20e
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2015.eng
          sha256: 422fbb5a274c7aae1a0890381cd4516307ca7bc957604220d4871a91664121e5
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2015.deu
          sha256: 796cce52ab248469187b60f60715a738a0b92944dc010a69a0083de7fae1b513
