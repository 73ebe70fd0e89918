# A directqe config. Paths are relative to the folder that `directqe run` starts in.
results_dir: results
start_from: $start_from # a shipped model's name or a model's folder; null starts from the encoder
pairs:
  - name: $pair # source and target language codes
    parallel: # good translations; plain or compressed; list as many as you have
      - table: $parallel # source, tab, translation; or TMX, XLIFF, PO, CSV, xlsx, JSONL or Parquet
        # columns: {src: 3, tgt: 4} # by name or number, if not the usual ones
      # - {src: corpus.source, tgt: corpus.target}
    qe: # labelled translations; every split is optional
      train: $train # a table with the columns src, mt, and pe, score or tags; XLIFF; a WMT prefix; or a list
      dev: null # with none, a tenth of train is held out
      test: $test # or several by name: {news: a.tsv, ui: b.po}
      tokenized: false # true if spaces already part the words and the punctuation
      # encoding: utf-16 # also allowed beside `table` above
      # columns: {mt: engine_output, pe: final} # by name or number, if not the usual ones
      # score: {column: mean, best: 100, worst: 0} # for scores that are not HTER

# Any other key of directqe's config.yaml may go here. These three cost the most time and buy the most quality:
# prepare: {max_pairs: 100000} # of parallel text
# pseudo: {rounds: 2} # rewritings of it, and passes of pretraining
# finetune: {members: [{backbone: labse}]} # one detector in place of an ensemble of two
