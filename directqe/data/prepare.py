"""The prepare stage: check all of a pair's data, keep dev and test out of training, and store it as words."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from directqe.config.pairs import Corpus, Pair, ScoreScale, Unlabelled
from directqe.config.settings import Prepare
from directqe.data.catalogues import read_catalogues
from directqe.data.locations import data_files, local_path, open_corpus
from directqe.data.parallel import Chunk, prepare_parallel, read_corpus
from directqe.data.parquet import write_examples
from directqe.data.prepared import Prepared
from directqe.data.splits import Splits, read_splits
from directqe.errors import DirectQEError, unexpected
from directqe.example import Example
from directqe.storage import atomic, sha256
from directqe.targets import labelled_targets
from directqe.text.words import sentence_key

log = logging.getLogger(__name__)

BySplit = dict[str, list[Example]]


def prepare(
    *,
    pair: Pair,
    settings: Prepare,
    seed: int,
    needs_parallel: bool,
    downloads: Path,
    out: Path,
    threads: int = 1,
) -> None:
    read = read_splits(pair, downloads)
    splits = _usable_rows(read, pair.name)
    dev = _choose_dev(splits, settings.dev_share, seed)
    reserved = {sentence_key(example.src) for split in splits.keys() - {"train"} for example in splits[split]}
    overlap = _drop_overlap(splits, reserved)
    _cap_train(splits, settings.max_labelled, seed)
    qe = {split: len(examples) for split, examples in splits.items()} | {"train_overlap": overlap}
    labels = {name: counts for name, split in read.by_name.items() if (counts := split.counts())}
    log.info("QE sentences: %s\nmissing or clipped labels: %s", qe, labels or "none")
    with atomic(out) as draft:
        prepared = Prepared(draft)
        for split, examples in splits.items():
            write_examples(prepared.file(split), examples)
        write_pairs = partial(
            prepare_parallel,
            reserved=reserved,
            languages=pair.languages,
            settings=settings,
            seed=seed,
            threads=threads,
            out=prepared,
        )
        parallel = write_pairs(_read_texts(pair, pair.parallel, downloads), own_pairs=_own_pairs(splits, read))
        _report_parallel(pair, parallel, needs_parallel)
        summary = {"dev": dev, "qe": qe, "labels": labels, "parallel": parallel, "files": _hashes(pair, downloads)}
        if pair.unlabelled:
            summary["unlabelled"] = unlabelled = write_pairs(_read_texts(pair, pair.unlabelled, downloads), is_mt=True)
            _report_unlabelled(pair, unlabelled)
        prepared.write_manifest(_about(pair, read) | summary)


def _usable_rows(read: Splits, dataset: str) -> BySplit:
    """Train's rows that have a label. Dev and test keep all theirs, so that predictions line up with the files."""
    splits = {name: [replace(row, dataset=dataset) for row in split.examples] for name, split in read.by_name.items()}
    if "train" in splits:
        splits["train"] = list(filter(labelled_targets, splits["train"]))
    return splits


def _cap_train(splits: BySplit, most: int | None, seed: int) -> None:
    if "train" in splits and most:
        kept = np.random.default_rng(seed).permutation(len(splits["train"]))[:most]
        splits["train"] = [splits["train"][row] for row in sorted(kept)]


def _own_pairs(splits: BySplit, read: Splits) -> list[Example]:
    """The training split's post-edits and references, which are parallel text too."""
    if "train" not in splits:
        return []
    return [example for example in splits["train"] if example.ref] + read.by_name["train"].references


def _report_parallel(pair: Pair, counts: dict[str, int], is_needed: bool) -> None:
    log.info("parallel pairs: %s", counts)
    if is_needed and not counts["kept"]:
        advice = "Add some under `parallel`, or set the pair's `pseudo: false`, or pseudo.rounds: 0."
        found = "only one sentence, where two are needed" if counts["held_out"] else "none"
        raise unexpected(f"pair {pair.name}", "usable parallel text or post-edits", f"{found}. {advice}")


def _report_unlabelled(pair: Pair, counts: dict[str, int]) -> None:
    log.info("unlabelled pairs: %s", counts)
    if not counts["kept"]:
        raise unexpected(f"pair {pair.name}", "two or more usable sentences under `unlabelled`", counts)


def _about(pair: Pair, read: Splits) -> dict[str, Any]:
    scales = {target: scale.described() for target, scale in read.scales.items()}
    scores = {"main_score": read.main_score, "score": scales.get(read.main_score or "", ScoreScale().described())}
    return pair.model_dump(include={"name", "languages"}) | scores | {"scales": scales}


def _read_texts(pair: Pair, texts: Iterable[Corpus | Unlabelled], downloads: Path) -> Iterator[Chunk]:
    for text in texts:
        if isinstance(text, Corpus) and text.catalogues:
            messages = read_catalogues(local_path(text.catalogues, downloads), pair.locales)
            yield Chunk([(source, target, "") for source, target in messages], text.tokenized)
        else:
            yield from read_corpus(open_corpus(pair, text, downloads), text.tokenized)


def _choose_dev(splits: BySplit, share: float, seed: int) -> str:
    """Say where dev comes from. With train but no dev, move whole groups of one source out of train."""
    if "dev" in splits:
        return "given"
    if "train" not in splits:
        return "held-out pseudo data"
    keys = sorted({sentence_key(example.src) for example in splits["train"]})
    chosen = np.random.default_rng(seed).permutation(len(keys))[: max(round(share * len(keys)), 1)]
    dev_keys = {keys[index] for index in chosen}
    splits["dev"] = [example for example in splits["train"] if sentence_key(example.src) in dev_keys]
    splits["train"] = [example for example in splits["train"] if sentence_key(example.src) not in dev_keys]
    return "held out from train"


def _drop_overlap(splits: BySplit, reserved: set[str]) -> int:
    if "train" not in splits:
        return 0
    count = len(splits["train"])
    splits["train"] = [example for example in splits["train"] if sentence_key(example.src) not in reserved]
    if not splits["train"]:
        raise DirectQEError("qe.train: no row is left once the sources of dev and test are taken out")
    return count - len(splits["train"])


def _hashes(pair: Pair, downloads: Path) -> list[dict[str, Any]]:
    files = []
    for location in pair.locations:
        paths = data_files(pair, location, downloads)
        folder = Path(os.path.commonpath([path.parent for path in paths]))
        hashes = {path.relative_to(folder).as_posix(): sha256(path) for path in paths}
        files.append(
            {"name": location.name, "sha256": hashes, "only_for_test": location not in pair.training_locations}
        )
    return files
