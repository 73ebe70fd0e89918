"""Terms that must be translated in a given way."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import regex

from directqe.checks.issue import Issue, issue
from directqe.errors import unexpected
from directqe.formats.opening import of_pair, open_table
from directqe.formats.record import PARALLEL, Reading
from directqe.text.words import UNSPACED

_SPACED_LETTER = rf"[\w--{UNSPACED.pattern}]"
_NOT_IN_A_WORD = rf"(?:(?<!{_SPACED_LETTER})|(?!{_SPACED_LETTER}))"
_FOLDED = regex.VERSION1 | regex.IGNORECASE | regex.FULLCASE


class Glossary:
    """A term may have several translations, of which any will do. Case and a word's ending are ignored."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        self._translations: dict[str, list[str]] = defaultdict(list)
        for term, translation in entries:
            if not (isinstance(term, str) and isinstance(translation, str)):
                raise unexpected("glossary", "text for each term and translation", f"{term!r}: {translation!r}")
            if term.strip() and translation.strip():
                self._translations[term.strip().casefold()].append(translation.strip())
        pattern = rf"{_NOT_IN_A_WORD}(\L<terms>)(?:e?s)?{_NOT_IN_A_WORD}"
        self._terms = regex.compile(pattern, _FOLDED, terms=list(self._translations))

    @classmethod
    def read(cls, path: Path, reading: Reading) -> Glossary:
        """From any format that has both sides."""
        document = open_table(path, Reading(PARALLEL, {}, "utf-8", reading.languages, reading.model_languages))
        glossary = cls((record.text("src"), record.text("mt") or record.text("ref")) for record in of_pair(document))
        if not glossary._translations:
            raise unexpected(path, "at least one term with its translation", "none")
        return glossary

    def issues(self, src: str, mt: str) -> list[Issue]:
        return [
            issue("term", "src", src, match.span(), critical=False)
            for match in self._terms.finditer(src)
            if match[1]
            and not any(_has_form_of(wanted, mt) for wanted in self._translations.get(match[1].casefold(), [""]))
        ]


def _has_form_of(term: str, text: str) -> bool:
    """Each word may be inflected, so a long one's last letters are not compared."""
    stems = (word if UNSPACED.search(word) else word[: max(len(word) - 2, 4)] for word in term.split())
    return bool(regex.search(r"\w*\W+".join(map(regex.escape, stems)), text, _FOLDED))
