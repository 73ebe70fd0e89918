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
from directqe.data.splits import read_splits
from directqe.errors import DirectQEError, unexpected
from directqe.example import Example
from directqe.storage import atomic, sha256
from directqe.targets import labelled_targets
from directqe.text.words import sentence_key

log = logging.getLogger(__name__)

Splits = dict[str, list[Example]]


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
    given = read.by_name
    splits = {name: [replace(row, dataset=pair.name) for row in split.examples] for name, split in given.items()}
    if "train" in splits:  # dev and test keep all their rows, so that predictions line up with the user's files
        splits["train"] = list(filter(labelled_targets, splits["train"]))
    dev = _choose_dev(splits, settings.dev_share, seed)
    reserved = {sentence_key(example.src) for split in splits.keys() - {"train"} for example in splits[split]}
    overlap = _drop_overlap(splits, reserved)
    if "train" in splits and settings.max_labelled:
        kept = np.random.default_rng(seed).permutation(len(splits["train"]))[: settings.max_labelled]
        splits["train"] = [splits["train"][row] for row in sorted(kept)]
    with atomic(out) as draft:
        prepared = Prepared(draft)
        for split, examples in splits.items():
            write_examples(prepared.file(split), examples)
        post_edits = [example for example in splits.get("train", []) if example.ref]
        prepare_pairs = partial(
            prepare_parallel,
            reserved=reserved,
            languages=pair.languages,
            settings=settings,
            seed=seed,
            threads=threads,
            out=prepared,
        )
        own_pairs = post_edits + (given["train"].references if "train" in given else [])
        parallel = prepare_pairs(_read_texts(pair, pair.parallel, downloads), own_pairs=own_pairs)
        qe = {split: len(examples) for split, examples in splits.items()} | {"train_overlap": overlap}
        labels = {name: counts for name, split in given.items() if (counts := split.counts())}
        log.info("QE sentences: %s\nmissing or clipped labels: %s\nparallel pairs: %s", qe, labels or "none", parallel)
        if needs_parallel and not parallel["kept"]:
            advice = "Add some under `parallel`, or set the pair's `pseudo: false`, or pseudo.rounds: 0."
            found = "only one sentence, where two are needed" if parallel["held_out"] else "none"
            raise unexpected(f"pair {pair.name}", "usable parallel text or post-edits", f"{found}. {advice}")
        scales = {target: scale.described() for target, scale in read.scales.items()}
        scores = {"main_score": read.main_score, "score": scales.get(read.main_score or "", ScoreScale().described())}
        about = pair.model_dump(include={"name", "languages"}) | scores | {"scales": scales}
        summary = {"dev": dev, "qe": qe, "labels": labels, "parallel": parallel, "files": _hashes(pair, downloads)}
        if pair.unlabelled:
            unlabelled = prepare_pairs(_read_texts(pair, pair.unlabelled, downloads), is_mt=True)
            log.info("unlabelled pairs: %s", unlabelled)
            if not unlabelled["kept"]:
                raise unexpected(f"pair {pair.name}", "two or more usable sentences under `unlabelled`", unlabelled)
            summary["unlabelled"] = unlabelled
        prepared.write_manifest(about | summary)


def _read_texts(pair: Pair, texts: Iterable[Corpus | Unlabelled], downloads: Path) -> Iterator[Chunk]:
    for text in texts:
        if isinstance(text, Corpus) and text.catalogues:
            messages = read_catalogues(local_path(text.catalogues, downloads), pair.locales)
            yield Chunk([(source, target, "") for source, target in messages], text.tokenized)
        else:
            yield from read_corpus(open_corpus(pair, text, downloads), text.tokenized)


def _choose_dev(splits: Splits, share: float, seed: int) -> str:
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


def _drop_overlap(splits: Splits, reserved: set[str]) -> int:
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
