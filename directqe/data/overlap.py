"""Which examples share a sentence with others, in either direction."""

from collections.abc import Iterable

from directqe.example import Example
from directqe.text.words import sentence_key


def sentence_keys(examples: Iterable[Example]) -> set[str]:
    """Of each source, and of each good translation or, for an example with none, its MT."""
    return {sentence_key(side) for example in examples for side in (example.src, example.ref or example.mt) if side}


def overlaps(example: Example, reserved: set[str]) -> bool:
    return any(sentence_key(side) in reserved for side in (example.src, example.ref, example.mt) if side)


def without_overlap(examples: Iterable[Example], reserved: set[str]) -> list[Example]:
    return [example for example in examples if not (reserved and overlaps(example, reserved))]
