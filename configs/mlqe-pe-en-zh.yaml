# A new pair from 500 labels and no pseudo data. Run the mlqe-pe preset first.
extends: wmt20-en-zh
results_dir: results/mlqe-pe-en-zh
start_from: results/mlqe-pe/six-pairs/model
prepare: {max_labelled: 500}
pseudo: {rounds: 0}
finetune: {members: null, epochs: 3}
