"""The edit-distance alignment of a translation and its post-edit."""

from collections.abc import Hashable, Sequence

import numpy as np

Steps = list[tuple[int | None, int | None]]  # places in the MT and in the post-edit; None is no word


def edit_steps(mt: Sequence[Hashable], pe: Sequence[Hashable]) -> Steps:
    """Places that go together, in order, with no shifts.

    Ties go to a match or substitution, then an extra word, then a missing word, as in WMT's official tags.
    """
    ours, theirs = map(np.array, numbered(mt, pe))
    differs = ours[:, None] != theirs  # [mt, pe]
    distance = _edit_distances(differs)
    steps: Steps = []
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


def numbered(*sides: Sequence[Hashable]) -> list[list[int]]:
    """Each side with a number for each word, the same wherever the word is the same."""
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(word, len(numbers)) for word in side] for side in sides]


def _edit_distances(differs: np.ndarray) -> np.ndarray:
    """The Levenshtein table, [mt + 1, pe + 1], a row at a time."""
    columns = np.arange(differs.shape[1] + 1)
    table = np.tile(columns, (len(differs) + 1, 1))
    for i, cost in enumerate(differs, start=1):
        table[i, 0] = i
        table[i, 1:] = np.minimum(table[i - 1, :-1] + cost, table[i - 1, 1:] + 1)
        table[i] = np.minimum.accumulate(table[i] - columns) + columns  # runs of missing words
    return table
