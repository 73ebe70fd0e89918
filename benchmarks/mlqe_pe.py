"""MLQE-PE as the benchmarks use it: text to time, and dev sets that show what speed costs in accuracy."""

from typing import Any

from benchmarks.public import MLQE_PE, Public
from directqe.data.labelled import label_from_post_edit
from directqe.evaluation.scores import Comparison
from directqe.example import Example
from directqe.formats.opening import open_table
from directqe.formats.record import Reading
from directqe.prediction.model import Model

PAIRS = ("en-de", "en-zh", "et-en", "ne-en", "ro-en", "ru-en", "si-en")


def raw_pairs(mirror: str | None, pair: str, split: str = "train") -> list[tuple[str, str]]:
    """Of the direct assessments, whose text is not tokenised."""
    archive = f"{MLQE_PE}/direct-assessments/{split}/{pair}-{split}.tar.gz"
    table = Public(mirror).path(archive, f"{pair}-{split}/{split}.{pair.replace('-', '')}.df.short.tsv")
    return [(row.text("src"), row.text("mt")) for row in open_table(table, Reading())]


def post_edits(mirror: str | None, pair: str, split: str) -> list[Example]:
    archive = f"{MLQE_PE}/post-editing/{split}/{pair}-{split}.tar.gz"
    sides = (Public(mirror).lines(archive, f"{pair}-{split}/{split}.{side}") for side in ("src", "mt", "pe"))
    return [
        label_from_post_edit(Example(src=src.split(), mt=mt.split(), ref=post_edit.split()))
        for src, mt, post_edit in zip(*sides, strict=True)
    ]


def dev_examples(mirror: str | None) -> list[Example]:
    return post_edits(mirror, "en-zh", "dev")


def dev_accuracy(model: Model, mirror: str | None) -> dict[str, float]:
    examples = dev_examples(mirror)
    estimates = model.estimate(examples)
    scores: Any = Comparison(examples, model.ensemble.decide(estimates), "hter", estimates).scores()
    return {"pearson": round(scores["hter"]["pearson"], 4), "words_mcc": round(scores["words"]["mcc"], 4)}
