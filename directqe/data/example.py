"""The one example type: a parallel pair, a pseudo example and a row of real QE data are all an `Example`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Level = Literal["sentence", "words", "gaps", "source"]
LEVELS: tuple[Level, ...] = ("sentence", "words", "gaps", "source")
TAG_LEVELS = LEVELS[1:]
LABEL_FIELDS: dict[Level, str] = {
    "sentence": "score",
    "words": "tags",
    "gaps": "gap_tags",
    "source": "source_tags",
}


@dataclass(slots=True, kw_only=True)
class Example:
    """Text is a list of words, and a tag is True for BAD. Any label may be missing."""

    id: int = 0
    src: list[str]
    mt: list[str]
    ref: list[str] | None = None  # a good translation: the post-edit of `mt`, or the target of a parallel pair
    score: float | None = None
    tags: list[bool] | None = None
    gap_tags: list[bool] | None = None
    source_tags: list[bool] | None = None

    def label(self, level: Level) -> Any:
        return getattr(self, LABEL_FIELDS[level])


def has_label(example: Example) -> bool:
    return any(example.label(level) is not None for level in LEVELS)


def tag_count(example: Example, level: Level) -> int:
    """How many labels the example has at a level, once it is labelled."""
    if level == "sentence":
        return 1
    return len(example.src) if level == "source" else len(example.mt) + (level == "gaps")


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
