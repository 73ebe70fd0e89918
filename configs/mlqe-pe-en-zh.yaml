# A new pair from 500 labels and no pseudo data. Run the mlqe-pe preset first.
results_dir: results/mlqe-pe-en-zh
start_from: results/mlqe-pe/six-pairs/model
prepare: {max_labelled: 500}
pseudo: {rounds: 0}
finetune: {unstopped: 0}
pairs:
  - name: en-zh
    description: WMT20 Task 2, with the labels of MLQE-PE v1.0.0 (Fomicheva et al., 2020).
    qe:
      train:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/train/en-zh-train.tar.gz
        sha256: ab31d741142d1a07b41f7705fa96c6c87bc84f19b1e6b8dfc94431fa41251b6f
        member: en-zh-train/train
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/dev/en-zh-dev.tar.gz
        sha256: e85e91c3ac2b4fda142a48c84004de2521b2350825e6711f6782c5bf3d8198b7
        member: en-zh-dev/dev
