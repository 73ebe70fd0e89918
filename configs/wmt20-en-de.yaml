# WMT20 Task 2, en-de: Wikipedia sentences.
extends: wmt
results_dir: results/wmt20-en-de
pretrain: {batch_pieces: 1024}
pairs:
  - name: en-de
    description: >-
      WMT20 Task 2, with the labels of MLQE-PE v1.0.0 (Fomicheva et al., 2020).
      Parallel text from the WMT news task.
    qe:
      train:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/train/en-de-train.tar.gz
        sha256: 30d0f8dfea21cba8abd22ad335d7d8d9736fdde35d448143bf9bc6faa5ca23ec
        member: en-de-train/train
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/dev/en-de-dev.tar.gz
        sha256: faf2a451197c699ae8db70eb535bbf80f10deb47e56fee9fa824142058283bd5
        member: en-de-dev/dev
      test:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/test/en-de-test.tar.gz
        sha256: 620d96be4c11f34146312c5413e40545447e552bfc52f9b361d40812055c6530
        member: en-de-test/test20
    parallel:
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2016.eng
          sha256: cd5c112a358d9c99b9557eb358e16d7a94f8fa93ad7aa61bf5f1141f2e1f8854
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2016.deu
          sha256: 738ca1ced4099937127be3208ba70d46e7a93550cd57cfd645f3d35e0e52a254
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2017.eng
          sha256: 11adaec47477928dab9cb3fc9279d99dbbbfec7161f3abf6fddd759668fcd703
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2017.deu
          sha256: 675e4f7e6045dacf56507e29b24106d771a571e0eb58d822806b086cdcf892f4
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2018.eng
          sha256: 721b207ca2b4e4689f978e17ee5edb0988d7c901acd651fd666bcd9c1950233b
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-deu/newstest2018.deu
          sha256: c53059fc440b3771aef2a83b15fddd8d2b3490c55b552dcae245f9a2df126c9c
