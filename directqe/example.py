"""The one example type: a parallel pair, a pseudo example and a row of real QE data are all an `Example`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(slots=True, kw_only=True)
class Example:
    """Text is a list of words. Any label may be missing, and a teacher gives probabilities in place of classes."""

    id: int = 0
    dataset: str | None = None  # the name of its pair in the config
    origin: str | None = None  # the source of errors that made a pseudo example
    src: list[str]
    mt: list[str]
    ref: list[str] | None = None  # a good translation: the post-edit of `mt`, or the target of a parallel pair

    # The labels, which targets.py describes. A score runs from 0 (good) to 1 (bad), and a tag is True for BAD.
    score: float | None = None  # HTER
    da: float | None = None
    mqm: float | None = None
    critical: bool | None = None
    tags: list[bool] | None = None
    gap_tags: list[bool] | None = None
    source_tags: list[bool] | None = None
    severity: list[float | None] | None = None  # None for a word that is OK


def bad_share(example: Example) -> float:
    return sum(example.tags or []) / max(len(example.mt), 1)


def with_gaps(
    words: Sequence[str], tags: Sequence[bool] | None, gaps: Sequence[bool] | None
) -> Iterator[tuple[str | None, bool]]:
    """For display: each word with its tag, and None at each BAD gap."""
    for place in range(len(words) + 1):
        if gaps and gaps[place]:
            yield None, True
        if place < len(words):
            yield words[place], bool(tags and tags[place])
