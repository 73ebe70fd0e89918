# WMT20 Task 2, en-zh, with no labels. The training post-edits are parallel text, and the training MT is unlabelled.
extends: wmt-unlabelled
results_dir: results/wmt20-en-zh-unlabelled
pairs:
  - name: en-zh
    description: >-
      WMT20 Task 2, from MLQE-PE v1.0.0 (Fomicheva et al., 2020). No training label was used.
    parallel:
      - src: &sources
          url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/train/en-zh-train.tar.gz
          sha256: ab31d741142d1a07b41f7705fa96c6c87bc84f19b1e6b8dfc94431fa41251b6f
          member: en-zh-train/train.src
        tgt: {<<: *sources, member: en-zh-train/train.pe}
        tokenized: true
    unlabelled:
      - {src: *sources, mt: {<<: *sources, member: en-zh-train/train.mt}, tokenized: true}
    qe:
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/dev/en-zh-dev.tar.gz
        sha256: e85e91c3ac2b4fda142a48c84004de2521b2350825e6711f6782c5bf3d8198b7
        member: en-zh-dev/dev
      test:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/test/en-zh-test.tar.gz
        sha256: dc0979d92f4409223031afae47cbe7fb71c49adfb3baf365743519f90fe97795
        member: en-zh-test/test20
