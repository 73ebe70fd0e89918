"""A multilingual model on WMT22's and WMT23's test sets, or on the dev sets of the same kinds."""

import csv
import html
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean
from typing import Any

import numpy as np
import typer

import directqe
from benchmarks.machine import save
from benchmarks.public import MLQE_PE, Public
from directqe.data.fetch import MIRRORED_SITE
from directqe.data.spans import ErrorSpan, character_severities
from directqe.formats.aligned import AlignedFiles
from directqe.formats.record import TRAINING, Reading
from directqe.metrics import confusions, sentence_metrics, span_metrics, span_overlaps, tag_metrics
from directqe.models import hardware
from directqe.prediction.locate import find_model
from directqe.prediction.model import Model

WMT22 = f"{MIRRORED_SITE}WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37"
WMT23 = f"{MIRRORED_SITE}WMT-QE-Task/wmt-qe-2023-data/74efc0840000563004b248fb615d0252d7602576"
WMT21 = MLQE_PE + "/test21_goldlabels/zero-shot/{}-test21.tar.gz"
GOLD22 = f"{WMT22}/test_data-gold_labels"
UNSEEN, MQM = ("en-cs", "en-ja", "km-en", "ps-en"), ("en-de", "en-ru", "zh-en")
CRITICAL = ("en-cs", "en-de", "en-ja", "en-zh")


@dataclass
class Measures:
    """Each method gives one pair's figure. Text is raw, but for word tags, which count WMT's own words."""

    model: Model
    public: Public
    is_test: bool
    rows: int | None

    def assessments(self, pair: str) -> float:
        if self.is_test:
            name = f"test.2022.{pair}" if pair.startswith("en") else f"test2022.{pair}"
            gold = self.public.lines(f"{GOLD22}/task1_da/{pair}/{name}.da_score")
            return self._spearman("da", pair, *self._wmt22(pair, "src", "mt"), gold)
        return self._spearman("da", pair, *self._wmt21(pair, "test21.src", "test21.mt", "goldlabels/test21.da"))

    def words(self, pair: str) -> float:
        if self.is_test:
            src, mt, tags = self._wmt22(pair, "src_tok", "mt_tok", f"{pair}.tags")
        else:
            src, mt, tags = self._wmt21_tags(pair)
        predictions = self._predict(pair, map(html.unescape, src), map(html.unescape, mt), tokenized=True)
        gold, predicted = list[str](), list[str]()
        for prediction, line in zip(predictions, tags, strict=False):
            gold += line.split()[: len(prediction["tags"])]  # without that of <EOS>
            predicted += prediction["tags"]
        return mcc(np.array(gold) == "BAD", np.array(predicted) == "BAD")

    def mqm(self, pair: str) -> float:
        if self.is_test:
            gold = self.public.lines(f"{GOLD22}/task1_mqm/{pair}/test.2022.{pair}.mqm_z_score")
            return self._spearman("mqm", pair, *self._wmt22(pair, "src", "mt"), gold)
        rows = self._table(f"{WMT22}/train-dev_data/task1_mqm/dev/{pair}/{pair}-mqm.2022_dev.csv")
        return self._spearman("mqm", pair, *([row[name] for row in rows] for name in ("src", "mt", "z_score")))

    def spans(self, pair: str) -> float:
        sums, (src, mt, gold) = np.zeros(3), self._span_test(pair) if self.is_test else self._span_dev(pair)
        for prediction, spans in zip(self._predict(pair, src, mt), gold, strict=False):
            found = [ErrorSpan(span["start"], span["end"], span["severity"]) for span in prediction["spans"]]
            sums += span_overlaps(*(character_severities(side, len(prediction["mt"])) for side in (spans, found))).sum(
                0
            )
        return float(span_metrics(sums)["f1"] or 0)

    def critical(self, pair: str) -> float:
        """Always on dev, as the test set's labels are not published."""
        lines = self.public.lines(f"{MLQE_PE}/catastrophic_errors/{pair.replace('-', '')}_majority_dev.tsv")
        _, src, mt, _, gold = zip(*(line.split("\t") for line in lines[: self.rows]), strict=True)
        predicted = [prediction["critical"] for prediction in self._predict(pair, src, mt)]
        return mcc(np.array(gold) == "ERR", np.array(predicted))

    def _span_dev(self, pair: str) -> tuple[list[str], list[str], list[list[ErrorSpan]]]:
        url = f"{WMT23}/task_2/dev/2022_{pair}_dev_processed.tsv"
        rows = self._table(url, delimiter="\t", quoting=csv.QUOTE_NONE)
        gold = [_spans(row["start_ids"], row["end_ids"], row["errors"]) for row in rows]
        return [row["source"] for row in rows], [row["target"] for row in rows], gold

    def _span_test(self, pair: str) -> tuple[list[str], list[str], list[list[ErrorSpan]]]:
        prefix = f"{WMT23}/test_data_2023/task2/{pair}/test.{pair.replace('-', '')}.final"
        src, mt = (self.public.lines(f"{prefix}.{side}") for side in ("src", "mt"))
        gold, hallucinations = (
            {
                int(row["sid"]): row
                for row in self._table(f"{WMT23}/gold_labels/{name}", delimiter="\t")
                if row["lp"] == pair
            }
            for name in ("hallucinations_gold_T2_header.tsv", "hallucinations_idx.tsv")
        )
        kept = sorted(gold.keys() - hallucinations.keys())
        spans = [_spans(gold[row]["start_id"], gold[row]["end_id"], gold[row]["error"]) for row in kept]
        return [src[row] for row in kept], [mt[row] for row in kept], spans

    def _wmt21(self, pair: str, *names: str) -> list[list[str]]:
        return [self.public.lines(WMT21.format(pair), f"{pair}-test21/{name}") for name in names]

    def _wmt21_tags(self, pair: str) -> list[list[str]]:
        """Its file of tags has a line for each word."""
        names = {"src": "test21.tok.src", "mt": "test21.tok.mt", "tags": "goldlabels/task2_wordlevel_mt.tags"}
        files = {role: self.public.path(WMT21.format(pair), f"{pair}-test21/{name}") for role, name in names.items()}
        records = list(AlignedFiles(files, Reading(TRAINING)))
        return [[record.text(role) for record in records] for role in names]

    def _wmt22(self, pair: str, *endings: str) -> list[list[str]]:
        return [self.public.lines(f"{GOLD22}/task1_word-level/{pair}/test.2022.{ending}") for ending in endings]

    def _table(self, url: str, **dialect: Any) -> list[dict[str, str]]:
        with self.public.path(url).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, **dialect))

    def _predict(self, pair: str, src: Iterable[str], mt: Iterable[str], tokenized: bool = False) -> list[Any]:
        return self.model.predict(list(zip(src, mt, strict=True))[: self.rows], pair=pair, tokenized=tokenized)

    def _spearman(self, target: str, pair: str, *columns: list[str]) -> float:
        """High is good in the gold scores."""
        src, mt, gold = columns
        scores = np.array([prediction["scores"][target] for prediction in self._predict(pair, src, mt)])
        return float(sentence_metrics(-np.array(gold[: self.rows], float), scores)["spearman"] or 0)


def _spans(starts: str, ends: str, severities: str) -> list[ErrorSpan]:
    marked = zip(map(int, starts.split()), map(int, ends.split()), severities.lower().split(), strict=False)
    return [ErrorSpan(start, max(end, start + 1), severity) for start, end, severity in marked if start >= 0]


def mcc(gold: np.ndarray, predicted: np.ndarray) -> float:
    return float(tag_metrics(confusions(gold.astype(float), predicted)[0])["mcc"] or 0)


def main(
    model: str = directqe.DEFAULT_MODEL,
    split: str = "test",
    mirror: str | None = None,
    rows: int | None = None,
    only: list[str] | None = None,
) -> None:
    """--rows takes only the first of each set, for a quick look. --only, which may be repeated, names a measure."""
    hardware.keep_freed_memory()
    measures = Measures(directqe.load(model), Public(mirror), split == "test", rows)
    parts = {
        "da_spearman": (measures.assessments, UNSEEN),
        "words_mcc": (measures.words, UNSEEN),
        "mqm_spearman": (measures.mqm, MQM),
        "span_f1": (measures.spans, ("en-de", "zh-en") if split == "test" else ("en-de", "en-ru")),
        "critical_mcc_on_dev": (measures.critical, CRITICAL),
    }
    figures = {}
    for name in only or parts:
        measure, pairs = parts[name]
        by_pair = {pair: round(measure(pair), 4) for pair in pairs}
        figures[name] = by_pair | {"mean": round(mean(by_pair.values()), 4)}
    save(f"{find_model(model)[1]['name']}-{split}", figures)


if __name__ == "__main__":
    typer.run(main)
