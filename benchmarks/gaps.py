"""How well a model finds missing words, on MLQE-PE's dev post-edits."""

from itertools import chain
from typing import Any

import numpy as np
import typer

import directqe
from benchmarks.machine import save
from benchmarks.mlqe_pe import PAIRS, post_edits
from benchmarks.multilingual import mcc
from directqe.example import Example
from directqe.prediction.model import Model

CORRECT_SENTENCES = 50  # of each pair


def marked_gaps(model: Model, examples: list[Example]) -> list[np.ndarray]:
    rows = [(" ".join(example.src), " ".join(example.mt)) for example in examples]
    predictions: list[Any] = model.predict(rows, tokenized=True)
    return [np.array(prediction["gap_tags"]) == "BAD" for prediction in predictions]


def main(model: str = directqe.DEFAULT_MODEL, mirror: str | None = None) -> None:
    loaded, by_pair = directqe.load(model), [post_edits(mirror, pair, "dev") for pair in PAIRS]
    examples = list(chain.from_iterable(by_pair))
    gold = np.concatenate([example.gap_tags or [] for example in examples])
    marked = np.concatenate(marked_gaps(loaded, examples))
    correct = [Example(src=row.src, mt=row.ref or []) for rows in by_pair for row in rows[:CORRECT_SENTENCES]]
    figures = {
        "bad_share": gold.mean(),
        "recall": marked[gold].mean(),
        "precision": gold[marked].mean(),
        "mcc": mcc(gold, marked),
        "correct_sentences_marked": np.mean([gaps.any() for gaps in marked_gaps(loaded, correct)]),
    }
    save("gaps", {name: round(float(figure), 4) for name, figure in figures.items()})


if __name__ == "__main__":
    typer.run(main)
