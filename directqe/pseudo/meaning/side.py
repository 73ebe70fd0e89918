"""What a sample of one side of a corpus shows of its language: which words carry meaning, and where they stand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from directqe.text.wordlists import word_lists
from directqe.text.words import UNSPACED

Words = list[str]
Unit = tuple[str, ...]  # a word or, in a script that is tokenised by character, a run of them

_FUNCTION_SHARE = 0.45  # the commonest words that make up this share of a text are taken for function words
_MOST_FUNCTION_WORDS = 120
_LONGEST_RUN = 6  # characters
_STEM = 4  # letters
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}-]*")
_SCRIPT = regex.compile(r"(?P<han>\p{Han})|(?P<katakana>[\p{Katakana}ー])|(?P<hiragana>\p{Hiragana})|(?P<other>\p{L})")


class Side:
    def __init__(self, language: str, sentences: Sequence[Words]) -> None:
        self.lists, self.sentences = word_lists(language), sentences
        counts = Counter(word.lower() for sentence in sentences for word in sentence)
        self.vocabulary, self._function_words = set(counts), _commonest(counts)
        self.names: list[str] = []
        self.after: dict[str, list[Unit]] = defaultdict(list)  # the content units that were seen after a word
        self.before: dict[str, list[Unit]] = defaultdict(list)
        for sentence in sentences:
            self.names += [sentence[place] for place in self.name_places(sentence)]
            for span in self.content_spans(sentence):
                previous, following = neighbours(sentence, span)
                self.after[previous].append(tuple(sentence[span]))
                self.before[following].append(tuple(sentence[span]))
        self._seen_after = {word: set(units) for word, units in self.after.items()}
        self._seen_before = {word: set(units) for word, units in self.before.items()}

    def has_between(self, previous: str, unit: Unit, following: str) -> bool:
        """Whether the unit was seen after the one word, and was seen before the other."""
        return unit in self._seen_after.get(previous, ()) and unit in self._seen_before.get(following, ())

    def content_spans(self, words: Words) -> list[slice]:
        return [span for span in _units(words) if self._is_content("".join(words[span]))]

    def name_places(self, words: Words) -> list[int]:
        """Of words that have a capital letter though they start no sentence."""
        places = (place for place in range(1, len(words)) if words[place - 1][-1].isalnum() or words[place - 1] == ",")
        return [place for place in places if words[place].istitle() and self._is_content(words[place])]

    def _is_content(self, text: str) -> bool:
        if not _LETTERS.fullmatch(text) or text.lower() in self._function_words or _script(text) == "hiragana":
            return False
        has_case = text.lower() != text.upper()
        return len(text) >= (4 if has_case else 2 if UNSPACED.match(text) else 3)


def neighbours(words: Words, span: slice) -> tuple[str, str]:
    """The word before the span and the word after it, in lower case. Either is empty at an end of the sentence."""
    padded = ["", *words, ""]
    return padded[span.start].lower(), padded[span.stop + 1].lower()


def stems(words: Sequence[str]) -> set[str]:
    """Two words with one stem may mean the same."""
    return {word.lower()[:_STEM] for word in words if word[0].isalnum()} or set(words)


def _commonest(counts: Counter[str]) -> set[str]:
    commonest, left = set(), _FUNCTION_SHARE * counts.total()
    for word, count in counts.most_common(_MOST_FUNCTION_WORDS):
        if left > 0 and count > 1:
            commonest.add(word)
        left -= count
    return commonest


def _units(words: Words) -> Iterator[slice]:
    def run_of(place: int) -> object:
        word = words[place]
        return _script(word) if UNSPACED.match(word) and len(regex.findall(r"\X", word)) == 1 else place

    for _, run in groupby(range(len(words)), run_of):
        places = list(run)
        yield from (slice(start, min(start + _LONGEST_RUN, places[-1] + 1)) for start in places[::_LONGEST_RUN])


def _script(word: str) -> str | None:
    found = _SCRIPT.match(word)
    return found.lastgroup if found else None
