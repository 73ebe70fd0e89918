"""The mix stage: the prepared data of a model's pairs as one dataset, with no dev or test sentence left in training."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from directqe.data.overlap import overlaps, sentence_keys, without_overlap
from directqe.data.parquet import from_table, to_table, write_examples, write_tables
from directqe.data.prepared import Prepared
from directqe.errors import DirectQEError
from directqe.example import Example
from directqe.storage import atomic

log = logging.getLogger(__name__)


def mix(*, name: str, pairs: Mapping[str, Path], trained_on: Sequence[str], seed: int, out: Path) -> None:
    """`pairs` has each pair's prepared folder. One that is not `trained_on` brings only its test sets."""
    mixer = _Mixer({pair: Prepared(folder) for pair, folder in pairs.items()}, trained_on)
    train = mixer.training_rows()
    splits = {"train": [train[row] for row in np.random.default_rng(seed).permutation(len(train))]}
    splits |= {"dev": [example for pair in trained_on for example in mixer.rows(pair, "dev")]} | mixer.test_sets()
    splits = {split: examples for split, examples in splits.items() if examples}
    with atomic(out) as draft:
        mixed = Prepared(draft)
        for split, examples in splits.items():
            write_examples(mixed.file(split), examples)
        for part in ("parallel", "held_out"):
            write_tables(mixed.file(part), mixer.parallel_tables(part))
        unlabelled = {}
        if any(Prepared(pairs[pair]).has("unlabelled") for pair in trained_on):
            write_tables(mixed.file("unlabelled"), mixer.parallel_tables("unlabelled"))
            unlabelled = {"unlabelled": {"kept": len(mixed.open("unlabelled"))}}
        write_examples(mixed.file("excluded"), mixer.excluded)
        qe = {split: len(examples) for split, examples in splits.items()} | {"train_overlap": mixer.dropped.total()}
        parallel = {"kept": len(mixed.open("parallel")), "overlap": len(mixer.excluded)}
        log.info("QE sentences: %s\nparallel pairs: %s", qe, parallel)
        mixed.write_manifest({"name": name, "qe": qe, "parallel": parallel} | unlabelled | mixer.description())


class _Mixer:
    def __init__(self, pairs: Mapping[str, Prepared], trained_on: Sequence[str]) -> None:
        self._pairs, self._trained_on = pairs, trained_on
        self._reserved = {
            name: sentence_keys(example for split in ("dev", *data.test_sets()) for example in data.examples(split))
            for name, data in pairs.items()
        }
        self.dropped = Counter[str]()  # training rows, by pair
        self.excluded: list[Example] = []  # parallel and unlabelled pairs

    def rows(self, pair: str, split: str) -> list[Example]:
        return [replace(example, dataset=pair) for example in self._pairs[pair].examples(split)]

    def _reserved_by_others(self, pair: str) -> set[str]:
        """Preparation has already dropped what overlaps the pair's own dev and test."""
        return set().union(*(keys for other, keys in self._reserved.items() if other != pair))

    def training_rows(self) -> list[Example]:
        kept = []
        for pair in self._trained_on:
            rows = self.rows(pair, "train")
            allowed = without_overlap(rows, self._reserved_by_others(pair))
            if rows and not allowed:
                raise DirectQEError(f"pair {pair}: every row of qe.train has a sentence of another pair's dev or test")
            kept += allowed
            self.dropped[pair] = len(rows) - len(allowed)
        return kept

    def parallel_tables(self, part: str) -> Iterator[pa.Table]:
        for pair in (pair for pair in self._trained_on if self._pairs[pair].has(part)):
            reserved = self._reserved_by_others(pair)
            for table in self._pairs[pair].open(part).tables():
                kept: list[Example] = []
                for example in from_table(table):
                    (self.excluded if overlaps(example, reserved) else kept).append(replace(example, dataset=pair))
                yield to_table(kept)

    def test_sets(self) -> dict[str, list[Example]]:
        """`test-<pair>` for a pair's `test`, and `test-<pair>-<name>` for a named one."""
        sets = {}
        for pair, data in self._pairs.items():
            for split in data.test_sets():
                if (name := f"test-{pair}{split.removeprefix('test')}") in sets:
                    raise DirectQEError(f"two test sets would both be called {name}: rename one")
                sets[name] = self.rows(pair, split)
        return sets

    def description(self) -> dict[str, Any]:
        """Where the pairs differ in their main score or in a scale, the first pair's stands."""
        manifests = {pair: data.manifest() for pair, data in self._pairs.items()}
        trained = [manifests[pair] for pair in self._trained_on]
        dev_origins = [manifest["dev"] for manifest in trained if "dev" in manifest["qe"]] or [trained[0]["dev"]]
        is_one_pair = all(manifest["languages"] == trained[0]["languages"] for manifest in trained)
        return {
            "languages": trained[0]["languages"] if is_one_pair else [None, None],
            "main_score": next(filter(None, (manifest["main_score"] for manifest in trained)), None),
            "scales": {name: scale for manifest in trained[::-1] for name, scale in manifest["scales"].items()},
            "dev": ", or ".join(dict.fromkeys(dev_origins)),
            "pairs": {pair: self._summary(pair, manifest) for pair, manifest in manifests.items()},
            "files": [
                file | {"only_for_test": file.get("only_for_test") or pair not in self._trained_on}
                for pair, manifest in manifests.items()
                for file in manifest["files"]
            ],
        }

    def _summary(self, pair: str, manifest: Mapping[str, Any]) -> dict[str, Any]:
        keys = ("languages", "qe", "labels", "parallel", "unlabelled", "scales")
        counts = {key: manifest[key] for key in keys if key in manifest}
        return {"trained_on": pair in self._trained_on, "overlap_with_other_pairs": self.dropped[pair]} | counts
