# The default run, and the default of every key. A file given with --configfile changes only the keys that
# it holds; with `extends: <name of a preset in configs/>` it starts from that preset instead.

results_dir: results # all output goes here
mirror: null # a folder that stands in for https://raw.githubusercontent.com
seed: 1 # for sampling, shuffling and initial weights

pairs: # the datasets; each gets a model, unless `models` uses it. docs/data.md has every key of a pair
  - name: en-zh # names the results folder, and gives the two languages
    description: >- # copied into eval.json
      The sample that ships with directqe. It is model-written and model-labelled, and it is no benchmark.
    parallel: # each {table: FILE}, or {src: FILE, tgt: FILE} with an optional mt: FILE; paths or URLs, plain or compressed
      - table: sample/parallel/encyclopaedic.tsv
      - table: sample/parallel/news.tsv
      - table: sample/parallel/everyday.tsv
    qe: # each split is optional: a WMT prefix, a table, XLIFF, or a list of them
      train: sample/qe/train
      dev: sample/qe/dev
      test: sample/qe/test
      tokenized: true # spaces already part the words; text that comes with tags always is

models: [] # each over several pairs, as {name: all, pairs: [et-en, ro-en]}, with optional `weights` by pair
start_from: multilingual # the shipped model, or a trained one's folder or Hub name; null starts from the encoder

prepare:
  max_pairs: 100000 # post-edits first, then a seeded sample of the rest; null keeps all
  max_labelled: null # rows of the training split, a seeded sample; null keeps all
  max_words: 100 # drop a parallel pair with a longer side
  max_length_ratio: 2.5 # drop a parallel pair with one side this many times as long as the other
  held_out_pairs: 2000 # choose the generator and the pretrained detector; at most a tenth of the pairs
  dev_share: 0.1 # of train, held out when a pair has no dev

vocabulary_size: 32000 # most SentencePiece units, both languages together, for scratch backbones

backbones: # named here and chosen below; one that nothing chooses costs nothing
  xlmr:
    kind: pretrained # a Hugging Face encoder
    name: FacebookAI/xlm-roberta-base # its name or its folder
    revision: null # a commit or tag on the Hub; null is a pinned commit for the three encoders here, and else the latest
    layers: null # keep only so many, from the first, for speed; null keeps all
    adapter_rank: 32 # of the LoRA adapters that train beside its frozen weights; null fine-tunes it whole
    dropout: 0.0 # in every layer
    learning_rate: 3.0e-5 # the peak, in each stage that sets none of its own; adapters take 20 times this, up to 2e-3
  labse:
    kind: pretrained
    name: sentence-transformers/LaBSE
    dropout: 0.0
    learning_rate: 3.0e-5
  minilm:
    kind: pretrained
    name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    dropout: 0.0
    learning_rate: 1.0e-4
  paper-generator:
    kind: scratch # a Transformer encoder-decoder, trained from nothing
    width: 256 # of each subword's vector
    feed_forward: 1024 # width inside the feed-forward blocks
    layers: 6 # in the encoder, and as many in the decoder
    heads: 8 # of attention
    dropout: 0.1
    learning_rate: 7.0e-4
  paper-detector:
    kind: scratch
    width: 512
    feed_forward: 2048
    layers: 6
    heads: 8
    dropout: 0.1
    learning_rate: 5.0e-4
  nmt-baseline:
    kind: scratch
    width: 512
    feed_forward: 2048
    layers: 6
    heads: 8
    dropout: 0.1
    learning_rate: 5.0e-4
    estimator: 256 # makes a backbone a Predictor-Estimator baseline: the width of each direction of its BiLSTM
  plm-baseline:
    kind: pretrained
    name: FacebookAI/xlm-roberta-base
    adapter_rank: null
    dropout: 0.0
    learning_rate: 3.0e-5
    estimator: 256

generator:
  backbone: xlmr # one of `backbones`
  unit: word # hide whole words, or single subwords (`piece`)
  mask_rate: 0.35 # mean share of the target that is hidden in training
  mask_spread: 0.1 # how far that share varies between sentences: 0 is not at all, near 1 is all or nothing
  epochs: 1 # passes over the data
  max_steps: 1000 # stop sooner than `epochs` would; null is no cap, and 0 keeps a pretrained model as it is
  batch_pieces: 1024 # subwords in a batch, over all GPUs together
  learning_rate: null # the peak; null takes the backbone's
  warmup: 0.1 # share of training over which the learning rate rises
  decay: linear # to zero, or inverse_sqrt
  validations: 2 # the most times that dev is scored, evenly spaced; the best weights are kept
  patience: null # stop after this many validations with no new best; null never stops early

pseudo:
  rounds: 2 # rewritings of the whole parallel text; 0 skips the generator and pretraining
  shards: 2 # jobs and files for each round
  sources: null # of errors, as [{kind: edits, weight: 0.9}, {kind: failures, weight: 0.1}]; null goes by the next key
  kind: edits # with edits.failures, the next two keys and any MT of your own; or masking, with that MT alone
  meaning: 0.25 # share of pairs that also come as twins: one right, and one with its meaning changed
  fragments: 0.15 # share of pairs that also give a short phrase or a copy, right and misaligned
  restyle: true # write some pairs with no final stop, in capitals, with placeholders, and so on
  reversed: 0 # share of the twins whose sides change places, for a model of both directions
  edits: # spans of whole words are rewritten, inserted, omitted or moved
    fit: true # measure the next eight keys on the training split, if 50 or more of its post-edits change something
    flawless: 0.15 # share of sentences that get no edit
    rate: 0.4 # mean share of words that are edited, in the other sentences
    spread: 0.25 # how far that share varies between sentences: 0 is not at all, near 1 is all or nothing
    span: 1.5 # mean words in one edit
    rewrite: 0.6 # this key and the next three: how common each kind of edit is
    insert: 0.13
    omit: 0.17
    move: 0.1
    failures: 0.08 # share of sentences that become a copy of the source, another sentence, cut short or looping
  masking: # the paper's: substitution alone; the keys are as for the generator
    unit: piece
    mask_rate: 0.15
    mask_spread: 0
  judging_passes: 3 # of the generator over a pair's `unlabelled` MT; each hides another part of its words
  top_k: 10 # draw each word or subword from the generator's likeliest k
  draw: weighted # by probability, or uniform among the k
  temperature: 1.0 # above 1 flattens weighted draws

pretrain:
  epochs: null # each pass takes the next round; null makes one pass for each round
  max_steps: null # this key and the next six are as for the generator
  batch_pieces: 512 # small, so that a small corpus gives enough steps
  learning_rate: null
  warmup: 0.05
  decay: linear
  validations: 4
  patience: null
  score_weight: 2.0 # of each sentence score's squared error; the word tags' cross-entropy counts 1
  gap_weight: 0.5 # of the gap tags' cross-entropy
  source_weight: 0.5 # of the source tags' cross-entropy
  loss_weights: {} # by target, as {da: 4, severity: 0.5}, in place of those three; any other target counts 1

finetune: # keys other than the first eight are as for pretraining
  members: null # of the ensemble, each with an optional `backbone` and `seed`; null is two, or those of a start_from of your own
  backbone: null # of a member that names none; null is that of start_from, or else xlmr
  failures: 0.1 # share of sentences that are also seen as a gross failure, so that pretraining's lesson stays
  replay: 0.5 # pseudo examples that have a `critical` label, for each real one, so that `risk` stays
  unstopped: 0.2 # share of sentences that are seen with the full stop off both sides
  paragraphs: 0 # share of sentences that are seen joined to up to four others
  critical_repeats: 1 # times that a row labelled critical is seen in a pass, for data in which they are rare
  critical_from_da: null # as [0.25, 0.6]: a row with no `critical` label is harmless up to the first `da`, and critical from the second
  epochs: 3
  max_steps: null
  batch_pieces: 768
  learning_rate: null
  warmup: 0.1
  decay: linear
  validations: 6
  patience: 3
  score_weight: 2.0
  gap_weight: 0.5
  source_weight: 0.5
  loss_weights: {}

thresholds: {} # in place of those that dev would choose, as {critical: 0.6, words: 0.4}
pooled_gap_threshold: false # true chooses the gaps' threshold for the MCC of words and gaps together, as WMT19 and WMT20 scored; few gaps are then BAD

distill: # one small detector imitates a larger model; the other keys are as for pretraining
  enabled: false # true adds results/<pair>/distilled/eval.json, and the model beside it, to `all`
  teacher: final # or start_from: then `all` builds the student of that model, and trains no other
  backbone: minilm
  max_shards: null # of pseudo data, which the teacher has to label; null takes all, from every round
  epochs: 2 # over the training split, each mixed with its share of those shards
  max_steps: null
  batch_pieces: 1024
  learning_rate: null
  warmup: 0.05
  decay: linear
  validations: 4
  patience: null
  score_weight: 2.0
  gap_weight: 0.5
  source_weight: 0.5
  loss_weights: {}

predictor: # pretraining of an NMT-based baseline; the keys after `text` are as for the generator
  text: parallel # or pseudo: the next round's translations in each pass
  epochs: 2
  max_steps: null
  batch_pieces: 1024
  learning_rate: null
  warmup: 0.1
  decay: linear
  validations: 2
  patience: null

studies: # for `snakemake studies`, which `all` leaves out
  nmt: # the NMT-based baseline, fine-tuned as often as `finetune` has members
    backbone: nmt-baseline
    epochs: null # of fine-tuning; null takes finetune's
    learning_rate: null # of fine-tuning; null takes finetune's
  plm: # the PLM-based baseline
    backbone: plm-baseline
    epochs: null
    learning_rate: null
  noise_rates: [0.05, 0.15, 0.3, 0.5, 0.8] # the values of pseudo.masking.mask_rate to try, three or more

runtime: # changing these reruns nothing
  gpus: 1 # for each training job, where there are any; 0 uses none, and asks a cluster for none
  cpu_threads: null # for each heavy job with no GPU; null takes all free cores, and fewer runs jobs side by side
  checkpoint_minutes: 5 # between checkpoints, from which a killed stage resumes
