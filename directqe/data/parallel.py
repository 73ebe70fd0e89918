"""Parallel text and unlabelled MT: tokenised, cleaned and capped, streaming on several processes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa

from directqe.config.settings import Prepare
from directqe.data.parquet import ExampleFile, to_table, write_tables
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.formats.opening import of_pair
from directqe.formats.record import PARALLEL, Document, Record
from directqe.streams import chunks, map_in_processes
from directqe.text.scripts import check_sides
from directqe.text.words import MAX_CHARACTERS, canonical_words, key_hash, length, sentence_key

_REASONS = ("empty", "too_long", "length_mismatch", "overlap", "duplicate", "over_cap")
_LENGTH_SLACK = 3  # words added to both sides of the ratio, so that "OK ." may translate a short phrase


@dataclass
class Chunk:
    pairs: list[tuple[str, str, str]]  # source, target, and any MT of the user's
    tokenized: bool


@dataclass
class _Cleaned:
    table: pa.Table
    hashes: np.ndarray  # [pairs, 2]: of the source's key, and of the whole pair
    dropped: Counter[str]


def read_corpus(document: Document, tokenized: bool) -> Iterator[Chunk]:
    languages = document.reading.languages
    texts = _texts if document.reading.purpose == PARALLEL else _source_and_mt
    for number, pairs in enumerate(chunks(map(texts, of_pair(document)), 5000)):
        if number == 0:
            check_sides([(source, target) for source, target, _ in pairs], languages, document.path)
        yield Chunk(pairs, tokenized)


def _texts(record: Record) -> tuple[str, str, str]:
    """The good translation is the post-edit or the reference. In a file with neither, it is the only translation."""
    source, mt = record.text("src"), record.text("mt")
    if "pe" not in record.cells and "ref" not in record.cells:
        return source, mt, ""
    return source, record.text("pe" if record.has("pe") else "ref"), "" if record.mt_is_target else mt


def _source_and_mt(record: Record) -> tuple[str, str, str]:
    """Unlabelled MT is cleaned as a target is."""
    return record.text("src"), record.text("mt"), ""


def prepare_parallel(
    corpora: Iterable[Chunk],
    *,
    own_pairs: Sequence[Example] = (),
    is_mt: bool = False,
    reserved: Iterable[str],
    languages: tuple[str, str],
    settings: Prepare,
    seed: int,
    threads: int,
    out: Prepared,
) -> dict[str, int]:
    """Write the parallel and the held-out pairs, and count what became of every pair.

    `own_pairs` are the post-edits and references of the training split. With `is_mt`, the targets are unlabelled MT.
    `reserved` has the keys of the sources of dev and test. Only hashes, never text, are held for all pairs.
    """
    first_chunk = Chunk([(" ".join(pair.src), " ".join(pair.ref or []), "") for pair in own_pairs], tokenized=True)
    cleaned = map_in_processes(partial(_clean, languages, settings, is_mt), chain([first_chunk], corpora), threads)
    dropped = Counter(dict.fromkeys(_REASONS, 0))
    hashes: list[np.ndarray] = []

    def tables() -> Iterator[pa.Table]:
        for chunk in cleaned:
            dropped.update(chunk.dropped)
            hashes.append(chunk.hashes)
            yield chunk.table

    all_pairs = out.folder / "cleaned.parquet"
    write_tables(all_pairs, tables())
    train, held_out = _select(np.concatenate(hashes), len(hashes[0]), reserved, settings, seed, dropped)
    parts = ("unlabelled", "unlabelled_held_out") if is_mt else ("parallel", "held_out")
    for part, chosen in zip(parts, (train, held_out), strict=True):
        write_tables(out.file(part), _rows(ExampleFile(all_pairs), chosen))
    all_pairs.unlink()
    read = len(train) + len(held_out) + dropped.total()
    return {"read": read, "kept": len(train), "held_out": len(held_out), **dropped}


def _clean(languages: tuple[str, str], settings: Prepare, is_mt: bool, chunk: Chunk) -> _Cleaned:
    kept, dropped = [], Counter[str]()
    for source, target, own_mt in chunk.pairs:
        if len(source) + len(target) + len(own_mt) > MAX_CHARACTERS:
            dropped["too_long"] += 1
            continue
        src = canonical_words(source, languages[0], chunk.tokenized)
        tgt = canonical_words(target, languages[1], chunk.tokenized)
        if reason := _fault(src, tgt, settings):
            dropped[reason] += 1
        else:
            mt = canonical_words(own_mt, languages[1], chunk.tokenized) if own_mt else []
            kept.append(Example(src=src, mt=mt if length(mt) <= settings.max_words else [], ref=tgt))
    hashes = [
        (key_hash(sentence_key(pair.src)), key_hash(repr((pair.src, pair.ref)) + " ".join(pair.mt))) for pair in kept
    ]
    if is_mt:
        kept = [Example(src=pair.src, mt=pair.ref or []) for pair in kept]
    return _Cleaned(to_table(kept), np.array(hashes, dtype=np.uint64).reshape(-1, 2), dropped)


def _fault(src: list[str], tgt: list[str], settings: Prepare) -> str | None:
    short, long = sorted((length(src), length(tgt)))
    if not short:
        return "empty"
    if long > settings.max_words:
        return "too_long"
    if long + _LENGTH_SLACK > settings.max_length_ratio * (short + _LENGTH_SLACK):
        return "length_mismatch"
    return None


def _select(
    hashes: np.ndarray,
    post_edits: int,
    reserved: Iterable[str],
    settings: Prepare,
    seed: int,
    dropped: Counter[str],
) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers to train on and to hold out. The first `post_edits` rows are the last to go under a cap."""
    sources, pairs = hashes.T
    allowed = np.flatnonzero(~np.isin(sources, np.array([key_hash(key) for key in reserved], dtype=np.uint64)))
    distinct = allowed[np.unique(pairs[allowed], return_index=True)[1]]
    rows = np.random.default_rng(seed).permutation(distinct)
    rows = np.concatenate([rows[rows < post_edits], rows[rows >= post_edits]])[: settings.max_pairs]
    dropped.update(
        overlap=len(hashes) - len(allowed),
        duplicate=len(allowed) - len(distinct),
        over_cap=len(distinct) - len(rows),
    )
    # By source, so that no second translation of a held-out sentence is trained on.
    candidates = np.unique(sources[rows])
    count = min(settings.held_out_pairs, max(len(candidates) // 10, 1), len(candidates))
    is_held_out = np.isin(sources[rows], np.random.default_rng(seed).choice(candidates, count, replace=False))
    return np.sort(rows[~is_held_out]), np.sort(rows[is_held_out])


def _rows(file: ExampleFile, chosen: np.ndarray) -> Iterator[pa.Table]:
    """The chosen rows, each with its row number as its id."""
    first = 0
    for table in file.tables():
        start, stop = np.searchsorted(chosen, [first, first + len(table)])
        yield table.take(chosen[start:stop] - first).set_column(0, "id", pa.array(chosen[start:stop]))
        first += len(table)
