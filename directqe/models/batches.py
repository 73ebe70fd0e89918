"""From examples to tensors: windows that fit the backbone, and the one batcher."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import accumulate, pairwise
from operator import attrgetter

import numpy as np
import torch
from torch import Tensor

from directqe.example import Example
from directqe.models.vocabulary import Vocabulary, Word
from directqe.targets import TARGETS, Level
from directqe.text.words import capitalised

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
    subwords: int  # of its words
    length: int  # of its row, which has the special subwords too

    def span(self, level: Level) -> slice:
        """The example's labels that this window covers."""
        if level == "sentence":
            return slice(0, 1)
        if level == "source":
            return slice(self.src_start, self.src_start + len(self.src))
        return slice(self.mt_start, self.mt_start + len(self.mt) + (level == "gaps"))


def encode(examples: Iterable[Example], vocabulary: Vocabulary, *, in_context: bool = False) -> list[Window]:
    """A detector reads words `in_context`. A generator needs each to have subwords of its own."""
    windows = []
    for index, example in enumerate(examples):
        sides = _recased(example)
        src, mt = (vocabulary.words_in_context(side) if in_context else [*map(vocabulary.word, side)] for side in sides)
        windows += _windows(index, example, src, mt, vocabulary)
    return windows


def _windows(index: int, example: Example, src: list[Word], mt: list[Word], vocabulary: Vocabulary) -> list[Window]:
    """The fewest windows that each fit the backbone."""
    src_ends, mt_ends = _subword_ends(src), _subword_ends(mt)
    parts = max(math.ceil((src_ends[-1] + mt_ends[-1]) / vocabulary.room), 1)
    while True:
        windows = []
        for (src_start, src_stop), (mt_start, mt_stop) in zip(
            _equal_parts(src_ends, parts), _equal_parts(mt_ends, parts), strict=True
        ):
            subwords = src_ends[src_stop] - src_ends[src_start] + mt_ends[mt_stop] - mt_ends[mt_start]
            words = src[src_start:src_stop], mt[mt_start:mt_stop]
            windows.append(Window(example, index, *words, src_start, mt_start, subwords, subwords + vocabulary.framing))
        if all(window.subwords <= vocabulary.room for window in windows):
            return windows
        parts += 1  # a cut falls between words, so a part can come out too long


def _subword_ends(words: Sequence[Word]) -> list[int]:
    """How many subwords lie before each word, and in all."""
    return [0, *accumulate(len(word.subwords) for word in words)]


def _equal_parts(ends: list[int], parts: int) -> Iterator[tuple[int, int]]:
    """Ranges of words that hold about as many subwords each. None starts with a word that has no subword."""
    cuts = (ends[bisect_left(ends, ends[-1] * part / parts)] for part in range(parts + 1))
    return pairwise(bisect_right(ends, cut) - 1 for cut in cuts)


def _recased(example: Example) -> tuple[list[str], list[str]]:
    """Undo truecasing, so that WMT's form of a pair and its raw text look alike to a model."""
    if not example.src or not example.src[0].islower():
        return example.src, example.mt
    return capitalised(example.src), capitalised(example.mt)


def group(windows: Iterable[Window], batch_subwords: int) -> list[list[Window]]:
    """Windows of like length together, so that little is padding, and a shorter one to fill the batch up."""
    length = attrgetter("length")
    waiting, groups = sorted(windows, key=length), []
    while waiting:
        batch = [waiting.pop()]
        room, most_rows = batch_subwords - batch[0].length, _MOST_PADDED * batch_subwords // batch[0].length
        while len(batch) < most_rows and (fitting := bisect_right(waiting, room, key=length)):
            batch.append(waiting.pop(fitting - 1))
            room -= batch[-1].length
        groups.append(batch)
    return groups


@dataclass
class Batch:
    """B windows padded to T subwords. Words are numbered across the batch: W of the MT, then S of the source."""

    ids: Tensor  # [B, T]
    flags: Tensor  # [B, T, 3]
    attention_mask: Tensor  # [B, T], False for padding
    word_of_subword: Tensor  # [B, T], W + S for special subwords and padding
    word_subwords: Tensor  # [W + S], how many subwords each word has
    row_of_word: Tensor  # [W]
    gaps: Tensor  # [W + B], the subword after each gap, as an index into B * T
    labels: dict[str, Tensor] = field(default_factory=dict, kw_only=True)  # by target, NaN where missing

    @property
    def in_words(self) -> Tensor:
        """[B, T], True for the subwords of the MT's words."""
        return self.word_of_subword < len(self.row_of_word)

    def to(self, device: torch.device) -> Batch:
        names = (attribute.name for attribute in fields(self) if attribute.name != "labels")
        is_cuda = device.type == "cuda"  # MPS may read the memory of a copy that did not block after it is freed
        tensors = {name: getattr(self, name).to(device, non_blocking=is_cuda) for name in names}
        labels = {name: values.to(device, non_blocking=is_cuda) for name, values in self.labels.items()}
        return Batch(**tensors, labels=labels)


def collate(windows: Sequence[Window], vocabulary: Vocabulary) -> Batch:
    words = [word for window in windows for word in window.mt] + [word for window in windows for word in window.src]
    rows = [_row(window, vocabulary) for window in windows]
    lengths = np.array([len(row) for row in rows])
    attention_mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(attention_mask.shape, np.int64)
    ids[attention_mask] = np.concatenate(rows)
    word_subwords = np.array([len(word.subwords) for word in words], np.int64)
    word_of_subword, flags, gaps = _positions(windows, vocabulary, attention_mask, word_subwords)
    flags[..., ALTERED] = np.array([*(word.altered for word in words), False])[word_of_subword]
    row_of_word = np.repeat(np.arange(len(windows)), [len(window.mt) for window in windows])
    return Batch(
        *map(torch.from_numpy, (ids, flags, attention_mask, word_of_subword, word_subwords, row_of_word, gaps))
    )


def _row(window: Window, vocabulary: Vocabulary) -> list[int]:
    src, mt = ([subword for word in side for subword in word.subwords] for side in (window.src, window.mt))
    return [*vocabulary.before, *src, *vocabulary.between, *mt, *vocabulary.after]


def _positions(
    windows: Sequence[Window], vocabulary: Vocabulary, attention_mask: np.ndarray, word_subwords: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each subword's word and flags, and each gap's place."""
    place, ends = np.arange(attention_mask.shape[1]), attention_mask.sum(1, keepdims=True)
    src_subwords = np.array([[sum(len(word.subwords) for word in window.src)] for window in windows])
    src_end = len(vocabulary.before) + src_subwords
    mt_start, mt_end = src_end + len(vocabulary.between), ends - len(vocabulary.after)
    in_src, in_mt = (
        (place >= len(vocabulary.before)) & (place < src_end),
        (place >= mt_start) & (place < mt_end),
    )
    word_of_subword = np.full(attention_mask.shape, len(word_subwords))
    owners = np.repeat(np.arange(len(word_subwords)), word_subwords)
    word_of_subword[in_mt], word_of_subword[in_src] = np.split(owners, [in_mt.sum()])
    flags = np.zeros((*attention_mask.shape, len(FLAGS)), bool)
    flags[..., STARTS_WORD] = (in_src | in_mt) & (word_of_subword != np.roll(word_of_subword, 1, axis=1))
    flags[..., IN_MT] = attention_mask & (place >= mt_start)
    first_gaps = mt_start[:, 0] + np.arange(len(windows)) * len(place)
    gaps = [
        first + end
        for first, window in zip(first_gaps.tolist(), windows, strict=True)
        for end in _subword_ends(window.mt)
    ]
    return word_of_subword, flags, np.array(gaps)


def collate_labelled(windows: Sequence[Window], vocabulary: Vocabulary, used: Collection[str]) -> Batch:
    """A batch with the labels of the `used` targets. Those of any other count as missing."""
    batch = collate(windows, vocabulary)
    for name, target in TARGETS.items():
        labels = [value for window in windows for value in target.values(window.example)[window.span(target.level)]]
        batch.labels[name] = torch.from_numpy(np.array(labels if name in used else [None] * len(labels), np.float32))
    return batch
