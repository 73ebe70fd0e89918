"""Other ways to write a pair, which leave a correct translation correct. No label may be read off any of them."""

import re
from collections.abc import Callable
from dataclasses import replace

from directqe.example import Example
from directqe.pseudo.chance import Random, pick
from directqe.targets import TARGETS, with_labels
from directqe.text.markup import MARKUP
from directqe.text.words import UNSPACED, canonical_words

Sides = tuple[list[str], list[str]]

_FULL_STOPS = frozenset(".。．।។۔")
_FINAL_MARKS = _FULL_STOPS | {*"!?！？؟:：…", "..."}
_NUMBER = re.compile(r"\d+([.,:]\d+)*")
_PLACEHOLDERS = ("%s", "%d", "%1$s", "%(name)s", "%(count)d", "{0}", "{name}", "{{user}}", "${value}", "%1")
_TAGS = (("<b>", "</b>"), ("<em>", "</em>"), ('<a␣href="/help">', "</a>"), ('<g␣id="1">', "</g>"), ("(", ")"))
_SYMBOLS = ("***", "---", "•", "→", "#", "©", "…", "+", "|", ">>", "✓", "=", "*", "-", "€", "%", "🙂", "?", "/")


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))


def other_number(number: str, random: Random) -> str:
    """With one digit changed, two swapped, or one added or lost."""
    place = pick([place for place, character in enumerate(number) if character.isdigit()], random)
    head, digit, tail = number[:place], number[place], number[place + 1 :]
    changed = chr(ord(digit) - int(digit) + (int(digit) + random.integers(1, 10)) % 10)  # in the same script
    options = [head + changed + tail] * 3 + [head + tail[:1] + digit + tail[1:], head + digit * 2 + tail, head + tail]
    fitting = [option for option in options if option != number and is_number(option) and int(option[0])]
    return pick(fitting or options[:1], random)


def before_final_stop(words: list[str]) -> int:
    """The place of the mark that ends the sentence, or its length if there is none."""
    return len(words) - (len(words) > 1 and words[-1] in _FINAL_MARKS)


def without_final_stops(example: Example) -> Example:
    """A labelled example whose two sides end in a full stop, as it would be with none. Any other stays as it is."""
    if not all(len(side) > 1 and side[-1] in _FULL_STOPS for side in (example.src, example.mt)):
        return example
    labels = {name: target.label(example) for name, target in TARGETS.items()}
    for name in (name for name, target in TARGETS.items() if target.level != "sentence" and labels[name]):
        labels[name] = labels[name][:-1]
    ref = example.ref and _unstopped(example.ref)
    return with_labels(replace(example, src=example.src[:-1], mt=example.mt[:-1], ref=ref), labels)


def restyle(pair: Example, random: Random) -> Example:
    """A parallel pair, with each style by its chance."""
    sides = pair.src, pair.ref or []
    for style, chance in _STYLES.items():
        if random.random() < chance:
            sides = style(sides, random)
    return replace(pair, src=sides[0], ref=sides[1])


def untranslatable(words: list[str], random: Random) -> list[str]:
    """Something that a translation only copies: a number, an address, symbols, a code. `words` lend it letters."""
    stem = pick([word.lower() for word in words if word.isascii() and word.isalpha()] or ["example"], random)
    number, digit = random.integers(10 ** random.integers(1, 6)), random.integers(1, 10)
    numbers = (f"{number}", f"{random.integers(1900, 2050)}", f"{digit}.{number}", f"{number} %", f"{digit}:{digit}5")
    addresses = (f"https://{stem}.example/{stem[:digit]}", f"www.{stem}.example", f"{stem}@mail.example")
    codes = (f"{stem[:3].upper()}-{number}", f"{stem}_{digit}.txt", f"v{digit}.{number}", stem[:4].upper())
    return canonical_words(pick(pick((numbers, addresses, codes, _SYMBOLS, _PLACEHOLDERS), random), random), "en")


def _unstopped(words: list[str]) -> list[str]:
    return words[:-1] if len(words) > 1 and words[-1] in _FULL_STOPS else words


def _no_stops(sides: Sides, _: Random) -> Sides:
    return _unstopped(sides[0]), _unstopped(sides[1])


def _one_stop(sides: Sides, random: Random) -> Sides:
    src, ref = sides
    return pick([(_unstopped(src), ref), (src, _unstopped(ref))], random)


def _final_marks(sides: Sides, random: Random) -> Sides:
    """For strings that had none."""
    if not all(side[-1].isalpha() for side in sides):
        return sides
    mark, wide_mark = pick([(".", "。"), (".", "。"), ("!", "！"), (":", "：")], random)
    src, ref = ([*side, wide_mark if UNSPACED.match(side[-1]) else mark] for side in sides)
    return src, ref


def _capitals(sides: Sides, _: Random) -> Sides:
    src, ref = ([word if MARKUP.fullmatch(word) else word.upper() for word in side] for side in sides)
    return src, ref


def _heading(sides: Sides, random: Random) -> Sides:
    """Most languages but English write headings as they write sentences, so one side alone changes."""
    src, ref = _no_stops(sides, random)
    titled = ([word.title() if word.isalpha() and word.islower() else word for word in side] for side in (src, ref))
    return (next(titled), ref) if random.random() < 0.7 else (src, list(titled)[1])


def _regrouped_number(sides: Sides, random: Random) -> Sides:
    """A number of both sides becomes another, whose thousands and decimals each side marks in its own way."""
    if not (shared := [word for word in _copied(sides) if word.isdigit()]):
        return sides
    old, new = pick(shared, random), f"{random.integers(10, 1000) * 10.0 ** random.integers(-2, 5):,.2f}"
    new = new.rstrip("0").rstrip(".")
    marks = [(",", "."), (".", ","), (" ", ","), ("", "."), ("", ",")]
    written = (new.translate(dict(zip(b",.", pick(marks, random), strict=True))).split() for _ in sides)
    src, ref = (_with(side, old, words) for side, words in zip(sides, written, strict=True))
    return src, ref


def _marked_up(sides: Sides, random: Random) -> Sides:
    """A name or a number of both sides becomes a placeholder or is put in tags; with none, the whole is."""
    opening, closing = pick(_TAGS, random)
    if not (copied := _copied(sides)):
        return [opening, *sides[0], closing], [opening, *sides[1], closing]
    word = pick(copied, random)
    words = pick([[pick(_PLACEHOLDERS, random)], [opening, word, closing]], random)
    return _with(sides[0], word, words), _with(sides[1], word, words)


def _with_a_copy(sides: Sides, random: Random) -> Sides:
    copy, (src, ref) = untranslatable([*sides[0], *sides[1]], random), sides
    return pick([(copy + src, copy + ref), (src + copy, ref + copy)], random)


def _copied(sides: Sides) -> list[str]:
    src, ref = sides
    return [word for word in src if (word.isdigit() or word.istitle()) and src.count(word) == ref.count(word) == 1]


def _with(words: list[str], old: str, new: list[str]) -> list[str]:
    place = words.index(old)
    return [*words[:place], *new, *words[place + 1 :]]


_STYLES: dict[Callable[[Sides, Random], Sides], float] = {
    _final_marks: 0.2,
    _no_stops: 0.2,
    _one_stop: 0.03,
    _heading: 0.03,
    _capitals: 0.02,
    _regrouped_number: 0.15,
    _marked_up: 0.05,
    _with_a_copy: 0.05,
}
