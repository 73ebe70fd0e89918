# WMT20 Task 2, en-zh: Wikipedia sentences.
extends: wmt
results_dir: results/wmt20-en-zh
pseudo: {edits: {failures: 0.15}}
pairs:
  - name: en-zh
    description: >-
      WMT20 Task 2, with the labels of MLQE-PE v1.0.0 (Fomicheva et al., 2020).
      Parallel text from the WMT news task and TICO-19.
    qe:
      train:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/train/en-zh-train.tar.gz
        sha256: ab31d741142d1a07b41f7705fa96c6c87bc84f19b1e6b8dfc94431fa41251b6f
        member: en-zh-train/train
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/dev/en-zh-dev.tar.gz
        sha256: e85e91c3ac2b4fda142a48c84004de2521b2350825e6711f6782c5bf3d8198b7
        member: en-zh-dev/dev
      test:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/test/en-zh-test.tar.gz
        sha256: dc0979d92f4409223031afae47cbe7fb71c49adfb3baf365743519f90fe97795
        member: en-zh-test/test20
    parallel:
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2017.eng
          sha256: 58c844d4e3c0baf7dd9b470868aa0f88ba3951a74be2fe98f7e11e19df622351
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2017.zho
          sha256: cdb2e71249ad0f39796d13e16723f6d2c4f71c6f3724806e1f46e7810f7355c0
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2018.eng
          sha256: 70fbc6b34f64aff7ece36343d05596d52733ac64339d4b04a6ce24382520b275
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2018.zho
          sha256: e0eec6040f78169cc9ec9d4a2fa88fbb295be987a0bcb2370bf3f3068c80d5fd
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2019.eng
          sha256: 3a62f94f5c42a395d4452ec890ca45afc75866b5b4b1d493429433cfe8469fe9
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2019.zho
          sha256: 2d959e3c6ab3cfab2b8974ad739da45366fae157f24299d3b901c6869960c65b
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2019.eng
          sha256: 8c8ffef4353bf24a685208e8f3d2aa1597ea3b66e6e614d84c850a87303d3900
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2019.zho
          sha256: 394db8239f1bd88d979293c8ce36573a2aaf6b21d5aa25771020f2c865590ffe
      - src:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/tico19-test.eng
          sha256: d26d42b38d0c1c05f33834651eea4b884bf2da447f45c7ead8a6dbfea8ae30de
        tgt:
          url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/tico19-test.zho
          sha256: 1a1e6ec6c9af576d96ac1b1ee2736a5a547ff886c19dfc4aa91f3b7bbcb6437c
