# One model over six pairs of MLQE-PE v2, with HTER, direct assessments and tags, tested on pairs that it never saw.
# The cap on steps fits 20 minutes on two CPU cores, and is a little over half of one pass.
results_dir: results/mlqe-pe
start_from: null
pseudo: {rounds: 0}
finetune: {members: [{backbone: labse}], max_steps: 1100, batch_pieces: 1024, validations: 1, unstopped: 0}
models:
  - name: six-pairs
    description: >-
      MLQE-PE v2 (Fomicheva et al., 2020), with the test sets of WMT21's zero-shot pairs and of WMT20 en-zh.
    pairs: [en-de, et-en, ne-en, ro-en, ru-en, si-en, en-cs, en-ja, km-en, ps-en, en-zh]
    weights: {en-zh: 0} # never trained on; listing it drops its dev and test sources from en-de's training split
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
  - name: en-cs
    qe:
      test:
        src: &en-cs
          url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/en-cs-test21.tar.gz
          sha256: 02193d46d7a2715503417dbfbe687dfe7049a74196964e0f4c3aabb2fdf55ece
          member: en-cs-test21/test21.tok.src
        mt: {<<: *en-cs, member: en-cs-test21/test21.tok.mt}
        score: {<<: *en-cs, member: en-cs-test21/goldlabels/test21.hter}
        da: {<<: *en-cs, member: en-cs-test21/goldlabels/test21.da}
        tags: {<<: *en-cs, member: en-cs-test21/goldlabels/task2_wordlevel_mt.tags}
        gap_tags: {<<: *en-cs, member: en-cs-test21/goldlabels/task2_wordlevel_gaps.tags}
        source_tags: {<<: *en-cs, member: en-cs-test21/goldlabels/task2_wordlevel_src.tags}
  - name: en-ja
    qe:
      test:
        src: &en-ja
          url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/en-ja-test21.tar.gz
          sha256: f2ade3295af53e0a49996986a796d0181a149d16a0420f42167ae14b99f5d3ca
          member: en-ja-test21/test21.tok.src
        mt: {<<: *en-ja, member: en-ja-test21/test21.tok.mt}
        score: {<<: *en-ja, member: en-ja-test21/goldlabels/test21.hter}
        da: {<<: *en-ja, member: en-ja-test21/goldlabels/test21.da}
        tags: {<<: *en-ja, member: en-ja-test21/goldlabels/task2_wordlevel_mt.tags}
        gap_tags: {<<: *en-ja, member: en-ja-test21/goldlabels/task2_wordlevel_gaps.tags}
        source_tags: {<<: *en-ja, member: en-ja-test21/goldlabels/task2_wordlevel_src.tags}
  - name: km-en
    qe:
      test:
        src: &km-en
          url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/km-en-test21.tar.gz
          sha256: 1eea1ddbb0c8ca59c43aa41640c94aa0aee2bbf0ba811d02cd5cbc47dd6e4c8e
          member: km-en-test21/test21.tok.src
        mt: {<<: *km-en, member: km-en-test21/test21.tok.mt}
        score: {<<: *km-en, member: km-en-test21/goldlabels/test21.hter}
        da: {<<: *km-en, member: km-en-test21/goldlabels/test21.da}
        tags: {<<: *km-en, member: km-en-test21/goldlabels/task2_wordlevel_mt.tags}
        gap_tags: {<<: *km-en, member: km-en-test21/goldlabels/task2_wordlevel_gaps.tags}
        source_tags: {<<: *km-en, member: km-en-test21/goldlabels/task2_wordlevel_src.tags}
  - name: ps-en
    qe:
      test:
        src: &ps-en
          url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data/test21_goldlabels/zero-shot/ps-en-test21.tar.gz
          sha256: 57f16a3ddc3ff580d50f307c2887220cc5a5224af36ad6bce07e22d5ea04073d
          member: ps-en-test21/test21.tok.src
        mt: {<<: *ps-en, member: ps-en-test21/test21.tok.mt}
        score: {<<: *ps-en, member: ps-en-test21/goldlabels/test21.hter}
        da: {<<: *ps-en, member: ps-en-test21/goldlabels/test21.da}
        tags: {<<: *ps-en, member: ps-en-test21/goldlabels/task2_wordlevel_mt.tags}
        gap_tags: {<<: *ps-en, member: ps-en-test21/goldlabels/task2_wordlevel_gaps.tags}
        source_tags: {<<: *ps-en, member: ps-en-test21/goldlabels/task2_wordlevel_src.tags}
  - name: en-zh
    qe:
      dev:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/dev/en-zh-dev.tar.gz
        sha256: e85e91c3ac2b4fda142a48c84004de2521b2350825e6711f6782c5bf3d8198b7
        member: en-zh-dev/dev
      test:
        url: https://raw.githubusercontent.com/sheffieldnlp/mlqe-pe/0c0773a203aa81235377e46177a7e5fab45b63d3/data/post-editing/test/en-zh-test.tar.gz
        sha256: dc0979d92f4409223031afae47cbe7fb71c49adfb3baf365743519f90fe97795
        member: en-zh-test/test20
