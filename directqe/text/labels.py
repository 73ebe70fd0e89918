"""WMT's official labels for a translation, from its post-edit. A tag is True for BAD."""

from collections.abc import Sequence

from directqe.text.edit_distance import Steps, edit_steps
from directqe.text.ter import edit_count


def hter(mt: Sequence[str], pe: Sequence[str]) -> float:
    """TER with shifts, ignoring case, over the post-edit's length, capped at 1."""
    if not pe:
        return float(bool(mt))
    return min(edit_count(_lower(mt), _lower(pe)) / len(pe), 1.0)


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


def align(mt: Sequence[str], pe: Sequence[str]) -> Steps:
    """Places in `mt` and `pe` that go together, ignoring case."""
    return edit_steps(_lower(mt), _lower(pe))


def _lower(words: Sequence[str]) -> list[str]:
    return [word.lower() for word in words]
