"""From examples to tensors: windows that fit the backbone, and the one batcher."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import accumulate, count, pairwise
from operator import attrgetter

import numpy as np
import torch
from torch import Tensor

from directqe.data.example import LEVELS, Example, Level
from directqe.models.vocabulary import Vocabulary, Word

FLAGS = STARTS_WORD, ALTERED, IN_MT = range(3)
_MOST_PADDED = 1.25  # times `batch_pieces`: it bounds memory where rows of unlike length meet


@dataclass(slots=True)
class Window:
    """All of an example or, if that is too long for the backbone, a matching part of its two sides."""

    example: Example
    index: int  # of the example, among those encoded together
    src: list[Word]
    mt: list[Word]
    src_start: int
    mt_start: int
    pieces: int  # of its words
    length: int  # of its row, which has the special pieces too

    def span(self, level: Level) -> slice:
        """The example's tags that this window covers."""
        if level == "source":
            return slice(self.src_start, self.src_start + len(self.src))
        return slice(self.mt_start, self.mt_start + len(self.mt) + (level == "gaps"))


def encode(examples: Iterable[Example], vocabulary: Vocabulary) -> list[Window]:
    return [window for index, example in enumerate(examples) for window in _windows(index, example, vocabulary)]


def _windows(index: int, example: Example, vocabulary: Vocabulary) -> list[Window]:
    src, mt = (list(map(vocabulary.word, side)) for side in _recased(example))
    src_ends, mt_ends = ([0, *accumulate(len(word.pieces) for word in side)] for side in (src, mt))
    for parts in count((src_ends[-1] + mt_ends[-1] - 1) // vocabulary.room + 1 or 1):
        windows = [
            Window(
                example,
                index,
                src[s0:s1],
                mt[m0:m1],
                s0,
                m0,
                pieces := src_ends[s1] - src_ends[s0] + mt_ends[m1] - mt_ends[m0],
                pieces + vocabulary.framing,
            )
            for (s0, s1), (m0, m1) in zip(_equal_parts(src_ends, parts), _equal_parts(mt_ends, parts), strict=True)
        ]
        if all(window.pieces <= vocabulary.room for window in windows):
            break
    return windows


def _equal_parts(ends: list[int], parts: int) -> Iterator[tuple[int, int]]:
    """Ranges of words that hold about as many pieces each."""
    return pairwise(bisect_left(ends, ends[-1] * part / parts) for part in range(parts + 1))


def _recased(example: Example) -> tuple[list[str], list[str]]:
    """Undo truecasing, so that WMT's form of a pair and its raw text look alike to a model."""
    if not example.src or not example.src[0].islower():
        return example.src, example.mt
    src, mt = ([word[0].upper() + word[1:] for word in side[:1]] + side[1:] for side in (example.src, example.mt))
    return src, mt


def group(windows: Iterable[Window], batch_pieces: int) -> list[list[Window]]:
    """Windows of like length together, so that little is padding, and a shorter one to fill `batch_pieces` up."""
    length = attrgetter("length")
    waiting, groups = sorted(windows, key=length), []
    while waiting:
        own = [waiting.pop()]
        room, most_rows = batch_pieces - own[0].length, _MOST_PADDED * batch_pieces // own[0].length
        while len(own) < most_rows and (fitting := bisect_right(waiting, room, key=length)):
            own.append(waiting.pop(fitting - 1))
            room -= own[-1].length
        groups.append(own)
    return groups


@dataclass
class Batch:
    """B windows padded to T pieces. Words are numbered across the batch: W of the MT, then S of the source."""

    ids: Tensor  # [B, T]
    flags: Tensor  # [B, T, 3]
    real: Tensor  # [B, T], False for padding
    word_of_piece: Tensor  # [B, T], W + S for special pieces and padding
    word_pieces: Tensor  # [W + S], how many pieces each word has
    row_of_word: Tensor  # [W]
    gaps: Tensor  # [W + B], the piece after each gap, as an index into B * T
    labels: dict[str, Tensor] = field(default_factory=dict, kw_only=True)  # by level, NaN where missing

    @property
    def in_words(self) -> Tensor:
        """[B, T], True for the pieces of the MT's words."""
        return self.word_of_piece < len(self.row_of_word)

    def to(self, device: torch.device) -> "Batch":
        tensors = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "labels"}
        moved, labels = (
            {name: tensor.to(device, non_blocking=True) for name, tensor in each.items()}
            for each in (tensors, self.labels)
        )
        return replace(self, **moved, labels=labels)


def collate(windows: Sequence[Window], vocabulary: Vocabulary) -> Batch:
    words = [word for window in windows for word in window.mt] + [word for window in windows for word in window.src]
    rows = [_row(window, vocabulary) for window in windows]
    lengths = np.array([len(row) for row in rows])
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(real.shape, np.int64)
    ids[real] = np.concatenate(rows)
    word_pieces = np.array([len(word.pieces) for word in words], np.int64)
    word_of_piece, flags, gaps = _positions(windows, vocabulary, real, word_pieces)
    flags[..., ALTERED] = np.array([*(word.altered for word in words), False])[word_of_piece]
    row_of_word = np.repeat(np.arange(len(windows)), [len(window.mt) for window in windows])
    return Batch(*map(torch.from_numpy, (ids, flags, real, word_of_piece, word_pieces, row_of_word, gaps)))


def _row(window: Window, vocabulary: Vocabulary) -> list[int]:
    src, mt = ([piece for word in side for piece in word.pieces] for side in (window.src, window.mt))
    return [*vocabulary.before, *src, *vocabulary.between, *mt, *vocabulary.after]


def _positions(
    windows: Sequence[Window], vocabulary: Vocabulary, real: np.ndarray, word_pieces: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each piece's word and flags, and each gap's place."""
    place, ends = np.arange(real.shape[1]), real.sum(1, keepdims=True)
    src_pieces = np.array([[sum(len(word.pieces) for word in window.src)] for window in windows])
    src_end = len(vocabulary.before) + src_pieces
    mt_start, mt_end = src_end + len(vocabulary.between), ends - len(vocabulary.after)
    in_src, in_mt = (
        (place >= len(vocabulary.before)) & (place < src_end),
        (place >= mt_start) & (place < mt_end),
    )
    word_of_piece = np.full(real.shape, len(word_pieces))
    owners = np.repeat(np.arange(len(word_pieces)), word_pieces)
    word_of_piece[in_mt], word_of_piece[in_src] = np.split(owners, [in_mt.sum()])
    flags = np.zeros((*real.shape, len(FLAGS)), bool)
    flags[..., STARTS_WORD] = (in_src | in_mt) & (word_of_piece != np.roll(word_of_piece, 1, axis=1))
    flags[..., IN_MT] = real & (place >= mt_start)
    return word_of_piece, flags, np.flatnonzero((flags[..., STARTS_WORD] & in_mt) | (place == mt_end))


def collate_labelled(windows: Sequence[Window], vocabulary: Vocabulary, levels: Sequence[Level]) -> Batch:
    """A batch with the labels of `levels`. Those of any other level count as missing."""

    def values(window: Window, level: Level) -> list[float]:
        label = window.example.label(level) if level in levels else None
        if level == "sentence":
            return [np.nan if label is None else label]
        span = window.span(level)
        return [np.nan] * (span.stop - span.start) if label is None else list(label[span])

    batch = collate(windows, vocabulary)
    for level in LEVELS:
        labels = [value for window in windows for value in values(window, level)]
        batch.labels[level] = torch.tensor(labels, dtype=torch.float32)
    return batch
