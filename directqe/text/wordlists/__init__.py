"""The word lists that come with directqe. A language that has none gets only the changes that need none."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import regex
import yaml

Rules = list[tuple["regex.Pattern[str]", str]]  # a pattern, and what replaces a match
Contrasts = dict[str, list[str]]  # by a word in lower case, the words that contradict it


@dataclass(frozen=True)
class WordLists:
    drop_negation: Rules
    add_negation: Rules
    negative_prefixes: list[str]
    numerals: dict[str, str]  # the digits of each
    measures: Contrasts  # numerals, dates and units
    opposites: Contrasts
    related: Contrasts  # things of one class


@cache
def word_lists(language: str) -> WordLists:
    negation, contrasts = (_read(name).get(language, {}) for name in ("negation", "contrasts"))
    numerals, measures = contrasts.get("numerals", ""), ("numerals", "ordinals", "months", "measures")
    return WordLists(
        drop_negation=_rules(negation.get("drop", {})),
        add_negation=_rules(negation.get("add", {})),
        negative_prefixes=contrasts.get("negative_prefixes", "").split(),
        numerals={word: str(value) for value, word in enumerate(numerals.split(), start=2)},
        measures=_contrasts(",".join(contrasts.get(key, "") for key in measures)),
        opposites=_contrasts(contrasts.get("opposites", "")),
        related=_contrasts(contrasts.get("related", "")),
    )


def spelled_numbers(text: str) -> set[int]:
    """The values of the numerals and months that a text may name, in any language that has a list."""
    values = _number_words()
    return {values[word] for word in regex.findall(r"\p{Han}|[^\W\p{Han}]+", text.lower()) if word in values}


@cache
def _number_words() -> dict[str, int]:
    values: dict[str, int] = {}
    for lists in _read("contrasts").values():
        for key, first in (("numerals", 2), ("ordinals", 1), ("months", 1)):
            values |= {word: value for value, word in enumerate(lists.get(key, "").lower().split(), start=first)}
    return values


@cache
def _read(name: str) -> Any:
    return yaml.safe_load((files(__name__) / f"{name}.yaml").read_text("utf-8"))


def _rules(replacements: dict[str, str]) -> Rules:
    return [(regex.compile(pattern, regex.IGNORECASE), replacement) for pattern, replacement in replacements.items()]


def _contrasts(groups: str) -> Contrasts:
    contrasts: Contrasts = {}
    for group in map(str.split, groups.split(",")):
        for word in group:
            contrasts.setdefault(word.lower(), []).extend(other for other in group if other != word)
    return contrasts
