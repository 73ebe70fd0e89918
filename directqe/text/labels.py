"""WMT's official labels for a translation, from its post-edit. A tag is True for BAD."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.lib_ter import translation_edit_rate


def hter(mt: Sequence[str], pe: Sequence[str]) -> float:
    """TER with shifts, ignoring case, over the post-edit's length, capped at 1."""
    if not pe:
        return float(bool(mt))
    edits, length = translation_edit_rate(_lower(mt), _lower(pe))
    return min(edits / length, 1.0)


def tag(mt: Sequence[str], pe: Sequence[str]) -> tuple[list[bool], list[bool]]:
    """Tags for the n words and the n + 1 gaps of `mt`."""
    words: list[bool] = []
    gaps = [False] * (len(mt) + 1)
    for i, j in align(mt, pe):
        if i is None:
            gaps[len(words)] = True
        else:
            words.append(j is None or mt[i] != pe[j])
    return words, gaps


def align(mt: Sequence[str], pe: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """Places in `mt` and `pe` that go together, in order, ignoring case and with no shifts. None is no word.

    Ties go to a match or substitution, then an extra word, then a missing word, as in the official tags.
    """
    differs = np.array(_lower(mt), dtype=object)[:, None] != np.array(_lower(pe), dtype=object)  # [mt, pe]
    distance = _edit_distances(differs)
    steps: list[tuple[int | None, int | None]] = []
    i, j = differs.shape
    while i or j:
        if i and j and distance[i, j] == distance[i - 1, j - 1] + differs[i - 1, j - 1]:
            i, j = i - 1, j - 1
            steps.append((i, j))
        elif i and distance[i, j] == distance[i - 1, j] + 1:
            i -= 1
            steps.append((i, None))
        else:
            j -= 1
            steps.append((None, j))
    return steps[::-1]


def _edit_distances(differs: np.ndarray) -> np.ndarray:
    """The Levenshtein table, [mt + 1, pe + 1], a row at a time."""
    columns = np.arange(differs.shape[1] + 1)
    table = np.tile(columns, (len(differs) + 1, 1))
    for i, cost in enumerate(differs, start=1):
        table[i, 0] = i
        table[i, 1:] = np.minimum(table[i - 1, :-1] + cost, table[i - 1, 1:] + 1)
        table[i] = np.minimum.accumulate(table[i] - columns) + columns  # runs of missing words
    return table


def _lower(words: Sequence[str]) -> list[str]:
    return [word.lower() for word in words]
