"""Numbers that differ between a source and its translation, however each locale writes them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from directqe.checks.issue import Issue, Side, issue
from directqe.checks.markup import without_markup
from directqe.text.wordlists import spelled_numbers

_NUMBER = re.compile(r"\d{1,30}(?:[.,．٫٬]\d{1,30}|['’ \u00a0\u202f\u2009]\d{3}(?!\d)){0,12}")
_SEPARATOR = re.compile(r"\D")
# What may follow a number, by the powers of ten that it can stand for. A billion is 10^9 in some languages, and 10^12.
_SCALES = {
    (12,): "[万萬][亿億]|兆|조",
    (11,): "千[亿億]",
    (10,): "百[亿億]",
    (9,): r"十[亿億]|mil milh?l?o|mil[il]?[ijy]?[aá]r|mrd|mld|bn\b|b\b|млрд|м[иі]л+ь?[ия]|مليار|میلیارد|अरब|tỷ",
    (8,): "[亿億억]",
    (7,): "千[万萬]|천만|crore|करोड",
    (6,): r"百[万萬]|백만|mil+[ijyh]*[oóõ]|mio|mln|mil\.|mn?\b|млн|м[иі]л+ь?[ий]о|مليون|میلیون|मिलियन|juta|triệu|ล้าน",
    (5,): "十[万萬]|lakh|लाख",
    (4,): "[万萬만]",
    (3,): r"[千천]|thousand|tausend|tsd|k\b|mil+e?\b|mila|mii|t[iy]s|т[ыи]с|tuhat|duizend|bin\b|ألف|هزار|हज़?ार|ribu",
    (2,): "[百백]|hundred",
    (9, 12): "bil+[ijh]*[oóõ]",
    (12, 18): "tril+[ijh]*[oóõ]|трлн|триллион",
}
_SCALE_PATTERNS = {
    powers: re.compile(rf"[\s多余-]?(?:de )?(?:{words})", re.IGNORECASE) for powers, words in _SCALES.items()
}
_BEFORE_AFTERNOON = re.compile(r"(下午|晚上?|午後|오후)\s?$")
_AFTER_AFTERNOON = re.compile(r"(:\d\d)?\s?(p\.?\s?m\b|o.clock)", re.IGNORECASE)
_AFTER_DECADE = re.compile(r"['’]?s\b|er|-х|\s?年代")
_BEFORE_SHORT_YEAR = re.compile(r"(?<!\d)(\d\d)\d\d\s?[-–/]\s?$")
_AFTER_WORDLIKE = re.compile(r"\s?([月월]|世[纪紀])")  # a month or a century, which other languages name
_MOST_SPELLED = 12  # a number up to this is often a word in the other language, so alone it is no issue


@dataclass
class _Number:
    span: tuple[int, int]
    values: set[Fraction]  # each that it may stand for
    parts: list[int]  # between its separators
    is_wordlike: bool = False


def number_issues(src: str, mt: str) -> list[Issue]:
    """They are critical if each side has a number that the other lacks. One alone may have been put into words."""
    if not _NUMBER.search(src + mt):
        return []
    in_src, in_mt = list(_numbers(without_markup(src, mt))), list(_numbers(without_markup(mt, src)))
    lost, gained = _unmatched(in_src, in_mt)
    lost, gained = _unmatched(_in_parts(lost, gained), _in_parts(gained, lost))
    lost, gained = _unspelled(lost, mt), _unspelled(gained, src)
    if not (critical := bool(lost and gained)):
        lost, gained = _notable(lost, in_mt), _notable(gained, in_src)
    found: list[tuple[Side, str, list[_Number]]] = [("src", src, lost), ("mt", mt, gained)]
    return [
        issue("number", side, text, span, critical=critical)
        for side, text, numbers in found
        for span in dict.fromkeys(number.span for number in numbers)
    ]


def _numbers(text: str) -> Iterator[_Number]:
    higher: _Number | None = None  # the `3万` of `3万5000`, which is one number
    for match in _NUMBER.finditer(text):
        number, scale_end = _number(match, text)
        if higher:
            sums = {max(higher.values) + value for value in number.values}
            number = _Number((higher.span[0], match.end()), sums, [])
        is_scaled_in_cjk = scale_end > match.end() and text[scale_end - 1] >= "\u3400"
        higher = number if is_scaled_in_cjk and _NUMBER.match(text, scale_end) else None
        if not higher:
            yield number


def _number(match: re.Match[str], text: str) -> tuple[_Number, int]:
    """With the offset at which any word for its scale ends."""
    parts, (start, end) = _SEPARATOR.split(match[0]), match.span()
    values, before = set(_readings(parts, _SEPARATOR.findall(match[0]))), text[max(start - 8, 0) : start]
    if _BEFORE_AFTERNOON.search(before) or _AFTER_AFTERNOON.match(text, end):
        values |= {value + 12 for value in values}
        parts[0] = str(int(parts[0]) + 12) if len(parts) > 1 else parts[0]
    if len(match[0]) == 4 and _AFTER_DECADE.match(text, end):
        values |= {value % 100 for value in values}
    if len(match[0]) == 2 and (year := _BEFORE_SHORT_YEAR.search(before)):
        values.add(Fraction(int(year[1] + match[0])))
    number = _Number(match.span(), values, list(map(int, parts)), bool(_AFTER_WORDLIKE.match(text, end)))
    for powers, pattern in _SCALE_PATTERNS.items():
        if scale := pattern.match(text, end):
            number.values |= {value * 10**power for value in values for power in powers}
            return number, scale.end()
    return number, end


def _readings(parts: list[str], separators: list[str]) -> Iterator[Fraction]:
    """`1,500` is a whole number in some locales, and in others has decimals."""
    if _is_grouped(parts, separators):
        yield Fraction(int("".join(parts)))
    is_decimal = separators and separators[-1] in ".,．٫" and separators[-1] not in separators[:-1]
    if is_decimal and _is_grouped(parts[:-1], separators[:-1]):
        yield Fraction(int("".join(parts)), 10 ** len(parts[-1]))


def _is_grouped(parts: list[str], separators: list[str]) -> bool:
    """In thousands or, as in India, in hundreds before the last thousand."""
    if len(parts) == 1:
        return True
    first, *middle, last = map(len, parts)
    return len(set(separators)) == 1 and int(parts[0]) > 0 and first <= 3 and set(middle) <= {2, 3} and last == 3


def _unmatched(first: list[_Number], second: list[_Number]) -> tuple[list[_Number], list[_Number]]:
    """What is left of each, once numbers that can be equal are paired off."""
    places: dict[object, list[int]] = defaultdict(list)
    for place, number in enumerate(second):
        for key in number.values or [tuple(number.parts)]:
            places[key].append(place)
    left, taken = [], set[int]()
    for number in first:
        equal = (place for key in number.values or [tuple(number.parts)] for place in places[key])
        if (partner := min(set(equal) - taken, default=None)) is None:
            left.append(number)
        else:
            taken.add(partner)
    return left, [number for place, number in enumerate(second) if place not in taken]


def _in_parts(numbers: list[_Number], others: list[_Number]) -> list[_Number]:
    """`10.30` may be a time and `5.3.2020` a date, if the other side has nothing of that shape, but has a part."""
    shapes, other_parts = {len(other.parts) for other in others}, {part for other in others for part in other.parts}
    split = []
    for number in numbers:
        if len(number.parts) > 1 and len(number.parts) not in shapes and other_parts & set(number.parts):
            parts = [_Number(number.span, {Fraction(part)}, [part]) for part in number.parts]
            split += parts if len(others) > 1 else [number]
        else:
            split.append(number)
    return split


def _unspelled(numbers: list[_Number], other_text: str) -> list[_Number]:
    spelled = spelled_numbers(other_text) if numbers else set()
    return [number for number in numbers if number.values.isdisjoint(spelled)]


def _notable(numbers: list[_Number], others: list[_Number]) -> list[_Number]:
    """Of those on one side alone: not the small ones, and not the ones that it only repeats."""
    known = {value for other in others for value in other.values} | set(map(Fraction, range(_MOST_SPELLED + 1)))
    return [number for number in numbers if not number.is_wordlike and number.values.isdisjoint(known)]
