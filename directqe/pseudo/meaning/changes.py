"""The changes. Each gives a sentence's words with its meaning changed, or None if the sentence offers no place."""

from collections.abc import Callable
from dataclasses import dataclass

from directqe.pseudo.chance import Random, pick
from directqe.pseudo.meaning.side import Side, Unit, Words, neighbours, stems
from directqe.pseudo.styles import before_final_stop, is_number, other_number
from directqe.text.wordlists import Contrasts, Rules
from directqe.text.words import capitalised

_COMMAS = frozenset(",;，；、،")
_LONGEST_ENDING = 3  # letters, that a listed word may take
_SHORT = 6  # words, in a string that is easily paired with the wrong translation
_CANDIDATES = 30


@dataclass
class Sentence:
    """One side of a pair, which is to be changed."""

    words: Words
    other: Words  # the pair's other side
    side: Side
    random: Random

    def replaced(self, span: slice, words: Unit | Words) -> Words:
        changed = [*self.words[: span.start], *words, *self.words[span.stop :]]
        return capitalised(changed) if span.start == 0 and self.words[0][0].isupper() else changed

    def with_one_of(self, options: list[tuple[int, str]]) -> Words | None:
        """Each option is a word's place, and the word to put there."""
        if not options:
            return None
        place, word = pick(options, self.random)
        return self.replaced(slice(place, place + 1), [_cased_like(self.words[place], word)])

    def content_span(self) -> slice | None:
        spans = self.side.content_spans(self.words)
        return pick(spans, self.random) if spans else None

    def fitting(self, span: slice) -> list[Unit]:
        """Content words that the corpus has beside one of the span's neighbours, or if it can be, beside both."""
        previous, following = neighbours(self.words, span)
        after, before = self.side.after.get(previous, []), self.side.before.get(following, [])
        rarer = min(filter(None, (after, before)), key=len, default=[])
        drawn = [pick(rarer, self.random) for _ in range(_CANDIDATES)] if rarer else []
        taken = stems([*self.words, *self.other])
        new = [unit for unit in drawn if taken.isdisjoint(stems(unit[:1]))]
        return [unit for unit in new if self.side.has_between(previous, unit, following)] or new


def number(sentence: Sentence) -> Words | None:
    numbers = [(place, word) for place, word in enumerate(sentence.words) if is_number(word)]
    return sentence.with_one_of([(place, other_number(word, sentence.random)) for place, word in numbers])


def date_or_unit(sentence: Sentence) -> Words | None:
    return sentence.with_one_of(_contrasting(sentence, sentence.side.lists.measures))


def name(sentence: Sentence) -> Words | None:
    side, beginnings = sentence.side, {word[:3] for word in sentence.words}
    places = side.name_places(sentence.words) if side.names else []
    options = [(place, pick(side.names, sentence.random)) for place in places]
    return sentence.with_one_of([(place, other) for place, other in options if other[:3] not in beginnings])


def negation_dropped(sentence: Sentence) -> Words | None:
    return _by_rule(sentence, sentence.side.lists.drop_negation)


def negation_added(sentence: Sentence) -> Words | None:
    lists, text = sentence.side.lists, " ".join(sentence.words)
    is_negative = any(pattern.search(text) for pattern, _ in lists.drop_negation)
    return None if is_negative else _by_rule(sentence, lists.add_negation)


def antonym(sentence: Sentence) -> Words | None:
    side = sentence.side
    options = _contrasting(sentence, side.lists.opposites)
    for place, word in enumerate(map(str.lower, sentence.words)):
        for prefix in side.lists.negative_prefixes:
            other = word.removeprefix(prefix) if word.startswith(prefix) else prefix + word
            if min(len(word), len(other)) > 4 and other in side.vocabulary:
                options.append((place, other))
    return sentence.with_one_of(options)


def related_word(sentence: Sentence) -> Words | None:
    """Another thing of the same class, which an encoder holds to be nearly the same."""
    return sentence.with_one_of(_contrasting(sentence, sentence.side.lists.related))


def wrong_word(sentence: Sentence) -> Words | None:
    """Words that share their neighbours and their ending are mostly of one part of speech."""
    if not (span := sentence.content_span()):
        return None
    word = sentence.words[span][-1]
    fitting = [unit for unit in sentence.fitting(span) if span.start == 0 or unit[0].istitle() == word.istitle()]
    alike = [unit for unit in fitting if unit[-1][-2:] == word[-2:]] or fitting
    return sentence.replaced(span, pick(alike, sentence.random)) if alike else None


def word_dropped(sentence: Sentence) -> Words | None:
    spans = sentence.side.content_spans(sentence.words)
    return sentence.replaced(pick(spans, sentence.random), []) if len(spans) > 1 else None


def word_added(sentence: Sentence) -> Words | None:
    if not (span := sentence.content_span()):
        return None
    gap = slice(span.start, span.start)
    fitting = sentence.fitting(gap)
    return sentence.replaced(gap, pick(fitting, sentence.random)) if fitting and span.start else None


def clause_dropped(sentence: Sentence) -> Words | None:
    clause = _clause(sentence.words, sentence.side, sentence.random)
    return sentence.replaced(clause, []) if clause else None


def clause_added(sentence: Sentence) -> Words | None:
    donor = pick(sentence.side.sentences, sentence.random)
    if not (clause := _clause(donor, sentence.side, sentence.random)) or donor == sentence.words:
        return None
    commas = [place for place, word in enumerate(sentence.words) if word in _COMMAS]
    place = pick([*commas, before_final_stop(sentence.words)], sentence.random)
    return sentence.replaced(slice(place, place), donor[clause])


def untranslated(sentence: Sentence) -> Words | None:
    """A part of the other side, from about the same place, stands in for a clause. A short string is copied whole."""
    if len(sentence.other) <= _SHORT:
        is_translated = all(word.isalpha() and word not in sentence.words for word in sentence.other[:2])
        return sentence.other if is_translated else None
    if not (clause := _clause(sentence.words, sentence.side, sentence.random)):
        return None
    scale = len(sentence.other) / len(sentence.words)
    part = sentence.other[round(clause.start * scale) : round(clause.stop * scale)]
    foreign = [word for word in part if word.isalpha() and not word.istitle() and word not in sentence.words]
    return sentence.replaced(clause, part) if len(foreign) > 1 else None


def misaligned(sentence: Sentence) -> Words | None:
    """Another short string, as long as this one and with the same final punctuation."""
    end = before_final_stop(sentence.words)
    if len(sentence.other) > _SHORT:
        return None
    drawn = [pick(sentence.side.sentences, sentence.random) for _ in range(_CANDIDATES)]
    other = min((other[: before_final_stop(other)] for other in drawn), key=lambda other: abs(len(other) - end))
    return sentence.replaced(slice(0, end), other) if 0 < len(other) <= 2 * end + 1 else None


# How likely each is to be tried first. One that few sentences have a place for weighs more.
CHANGES: dict[Callable[[Sentence], Words | None], float] = {
    number: 1.5,
    date_or_unit: 2,
    name: 1.2,
    negation_dropped: 12,
    negation_added: 1.2,
    antonym: 3.5,
    related_word: 1.5,
    wrong_word: 1.5,
    word_dropped: 1,
    word_added: 0.8,
    clause_dropped: 0.6,
    clause_added: 0.4,
    untranslated: 0.4,
    misaligned: 2.5,
}


def _contrasting(sentence: Sentence, contrasts: Contrasts) -> list[tuple[int, str]]:
    """A listed word with an ending is replaced only by a form that the corpus has."""
    options = []
    for place, word in enumerate(map(str.lower, sentence.words)):
        others = list(contrasts.get(word, []))
        for cut in range(max(len(word) - _LONGEST_ENDING, 3), len(word)):
            forms = (other + word[cut:] for other in contrasts.get(word[:cut], []))
            others += [form for form in forms if form.lower() in sentence.side.vocabulary]
        if others:
            options.append((place, pick(others, sentence.random)))
    return options


def _by_rule(sentence: Sentence, rules: Rules) -> Words | None:
    text = " ".join(sentence.words)
    matches = [(match, replacement) for pattern, replacement in rules for match in pattern.finditer(text)]
    if not matches:
        return None
    match, replacement = pick(matches, sentence.random)
    changed = text[: match.start()] + match.expand(replacement) + text[match.end() :]
    return sentence.replaced(slice(0, len(sentence.words)), changed.split())


def _clause(words: Words, side: Side, random: Random) -> slice | None:
    """A part with at least two content words, which leaves some too. It runs between commas, if there are any."""
    spans, end = side.content_spans(words), before_final_stop(words)
    commas = [place for place, word in enumerate(words) if word in _COMMAS]
    start = pick(commas if commas and random.random() < 0.6 else [0, *(span.stop for span in spans)], random)
    stop = min(place for place in (*commas, end, len(words) + 1) if place > start)
    inside = sum(start <= span.start < stop for span in spans)
    return slice(start, stop) if 2 <= inside < len(spans) else None


def _cased_like(model: str, word: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return capitalised([word])[0] if model[0].isupper() else word
