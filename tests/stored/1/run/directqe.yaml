pairs:
  - name: en-de
    description: A toy language pair, made by rule.
    parallel: [{tsv: parallel.tsv}]
    qe: {train: train.tsv, dev: dev.tsv, test: test.tsv}
backbones:
  toy: {kind: pretrained, name: encoder, learning_rate: 4.0e-3}
generator: {backbone: toy, batch_pieces: 512}
pseudo: {rounds: 1, shards: 1}
finetune: {members: [{backbone: toy}], epochs: 40, batch_pieces: 256, patience: null}
