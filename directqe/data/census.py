"""How much data a pair's files hold, from a quick look before it is prepared."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from directqe.config.pairs import Pair
from directqe.data.locations import open_corpus, open_part
from directqe.formats.opening import of_pair
from directqe.formats.record import Document

_BYTES_PER_SUBWORD = 4  # of UTF-8, within a third for most scripts
_SPECIAL_SUBWORDS = 3
TEXTS = ("parallel", "unlabelled")  # the sizes that are of no split
MOST_COUNTED = 200_000  # rows of one corpus


@dataclass
class Size:
    rows: int = 0
    subwords: float = 0  # about, of both sides together
    post_edits: int = 0
    is_whole: bool = True  # or else there are more rows than were counted

    def __str__(self) -> str:
        return f"{'' if self.is_whole else 'over '}{self.rows:,}"


def census(pair: Pair, downloads: Path, most_pairs: int | None = MOST_COUNTED) -> dict[str, Size]:
    """By split, and for each of `TEXTS`. Catalogues are not counted."""
    sizes = {name: _size(open_part(pair, part, downloads) for part in parts) for name, parts in pair.qe.splits.items()}
    corpora = (open_corpus(pair, corpus, downloads) for corpus in pair.parallel if not corpus.catalogues)
    unlabelled = (open_corpus(pair, text, downloads) for text in pair.unlabelled)
    return sizes | {"parallel": _size(corpora, most_pairs), "unlabelled": _size(unlabelled, most_pairs)}


def in_words(pair: Pair, sizes: dict[str, Size]) -> str:
    splits = [f"{size} {name}" for name, size in sizes.items() if name not in TEXTS]
    labelled = f"{', '.join(splits)} segments" if splits else "no labels"
    unlabelled = f" and {sizes['unlabelled']} unlabelled" if pair.unlabelled else ""
    return f"{pair.name}: {sizes['parallel']} parallel{unlabelled} pairs; {labelled}"


def _size(documents: Iterable[Document], most: int | None = None) -> Size:
    size, records = Size(), chain.from_iterable(map(of_pair, documents))
    for record in islice(records, most):
        text = record.text("src") + (record.text("mt") or record.text("ref") or record.text("pe"))
        size.rows += 1
        size.subwords += len(text.encode()) / _BYTES_PER_SUBWORD + _SPECIAL_SUBWORDS
        size.post_edits += record.has("pe")
    size.is_whole = next(records, None) is None
    return size
