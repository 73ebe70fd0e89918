"""The one definition of a word: WMT's, which is jieba for Chinese and Moses for most other languages."""

import hashlib
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate

import regex

from directqe.errors import unexpected
from directqe.text.languages import base_language
from directqe.text.markup import MARKUP, MAY_HAVE_MARKUP

MAX_WORDS, MAX_CHARACTERS = 2000, 100_000  # in a segment

# Thai, Lao, Tibetan, Myanmar, Khmer, CJK punctuation, kana, Han and full-width forms
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af"
UNSPACED = re.compile(f"[{_UNSPACED}]")
_UNSPACED_OR_OTHER = re.compile(f"[{_UNSPACED}]|[^{_UNSPACED}]+")
_LONE_CHARACTER = re.compile(rf"[{_UNSPACED}](?<!\S.)(?!\w)")
_CONTROL = re.compile(r"[\x00-\x1f]")
_CHINESE = {"zh", "yue"}
_HAN, _KANA = regex.compile(r"\p{Han}"), regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_MARKUP_OR_DOTS = re.compile(rf"({MARKUP.pattern}|\.{{10,}})")  # Moses takes quadratic time over a row of dots
# Combining marks, joiners, soft hyphens and direction marks; not the zero-width space, which parts words.
_CLINGS = regex.compile(r"[[\p{M}\p{Cf}]--\u200b]", regex.VERSION1)
_NOT_IN_KEY = regex.compile(r"(?!(?<=\d)[.,:/-]\d)[^\p{L}\p{M}\p{N}]")
_SOFT_HYPHEN = "\u00ad"


def tokenize(text: str, language: str | None, tokenized: bool = False) -> list[str]:
    """The words of `text`. Each is a run of its own characters, so `locate` finds them all again.

    With no `language`, the text's script chooses the rules.
    """
    if tokenized:
        words = text.split()
        return words[:-1] if words[-1:] == ["<EOS>"] else words  # a marker that ends each MT from WMT22 on
    composed = unicodedata.normalize("NFC", text)
    words = list(_tokenize_around_markup(composed, _tokenizer(language or _likely_language(composed))))
    if not text.isascii() and _CLINGS.search(composed):
        words = _rejoin(composed, words)
    return words if composed == text else _as_given(text, composed, words)


def canonical(word: str) -> str:
    """The form that labels, models and stored data see: NFC, with no soft hyphen and no space."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word.replace(_SOFT_HYPHEN, "") or word)
    return without_spaces(word)


def without_spaces(word: str) -> str:
    """A tag such as `<a href="x">` is one word, and must stay one where spaces part the words."""
    return "␣".join(word.split())


def canonical_forms(words: list[str]) -> list[str]:
    """`canonical` of each word. Most sentences have none that it would change, which is quick to see."""
    text = "".join(words)
    is_plain = " " not in text and text.isprintable()  # a soft hyphen is not printable, nor is any other space
    return words if is_plain and unicodedata.is_normalized("NFC", text) else list(map(canonical, words))


def canonical_words(text: str, language: str | None, tokenized: bool = False) -> list[str]:
    return canonical_forms(tokenize(text, language, tokenized))


def checked_tokenize(text: str, language: str | None, tokenized: bool, where: object) -> list[str]:
    """As `tokenize`, for a segment that must be within the limits."""
    if len(text) > MAX_CHARACTERS:
        raise unexpected(where, f"a segment of at most {MAX_CHARACTERS:,} characters", f"{len(text):,}")
    words = tokenize(text, language, tokenized)
    if len(words) > MAX_WORDS:
        raise unexpected(where, f"a segment of at most {MAX_WORDS} words", len(words))
    return words


def _likely_language(text: str) -> str:
    return "zh" if _HAN.search(text) and not _KANA.search(text) else "en"


def _tokenize_around_markup(text: str, tokenizer: Callable[[str], list[str]]) -> Iterator[str]:
    parts = _MARKUP_OR_DOTS.split(text) if MAY_HAVE_MARKUP.search(text) or "....." in text else [text]
    for place, part in enumerate(parts):
        is_markup = place % 2 == 1
        yield from [part] if is_markup else tokenizer(_CONTROL.sub(" ", part))


@cache
def _tokenizer(tag: str) -> Callable[[str], list[str]]:
    language = base_language(tag)
    if language in _CHINESE:
        import rjieba

        return lambda text: " ".join(rjieba.cut(text)).split()

    from sacremoses import MosesTokenizer

    moses = MosesTokenizer(language)

    def by_moses(text: str) -> list[str]:
        words: list[str] = moses.tokenize(text, escape=False)
        if "DOTMULTI" in text:  # Moses' own stand-in for dots, which it would turn into them
            words = re.findall(r"\w+|[^\w\s]", text)
        if UNSPACED.search(text):  # no dictionary for these scripts: each character is a word
            words = [part for word in words for part in _UNSPACED_OR_OTHER.findall(word)]
        return words

    return by_moses


def _rejoin(text: str, words: list[str]) -> list[str]:
    """The tokenisers take a combining mark or a joiner for punctuation, and break its word around it."""
    joined: list[str] = []
    previous_end = -1
    for word, (start, end) in zip(words, locate(text, words), strict=True):
        if start == previous_end and (_CLINGS.match(word) or _continues(joined[-1], word)):
            joined[-1] += word
        else:
            joined.append(word)
        previous_end = end
    return joined


def _continues(before: str, word: str) -> bool:
    """Whether `word` is the rest of one that was broken after a mark or a joiner."""
    if not _CLINGS.match(before[-1]) or UNSPACED.match(word):
        return False
    is_emoji_sequence = before[-1] == "\u200d" and unicodedata.category(word[0]) == "So"
    return is_emoji_sequence or (word[0].isalnum() and bool(_CLINGS.match(before) or before[0].isalnum()))


def _as_given(text: str, composed: str, words: list[str]) -> list[str]:
    """The words of `composed` in the characters of `text`. Offsets carry over through NFD, which the two share."""
    given_ends, composed_ends = (
        [0, *accumulate(len(unicodedata.normalize("NFD", character)) for character in form)]
        for form in (text, composed)
    )
    return [
        text[bisect_left(given_ends, composed_ends[start]) : bisect_left(given_ends, composed_ends[end])]
        for start, end in locate(composed, words)
    ]


def locate(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """The (start, end) character offsets in `text` of the words that `tokenize` gave."""
    offsets, end = [], 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        offsets.append((start, end))
    return offsets


def capitalised(words: list[str]) -> list[str]:
    """With a capital as the first letter of the first word."""
    return [word[0].upper() + word[1:] for word in words[:1]] + words[1:]


def length(words: list[str]) -> float:
    """A length that compares across scripts: a word that is one character of an unspaced script is half."""
    return len(words) - len(_LONE_CHARACTER.findall(" ".join(words))) / 2


def sentence_key(words: Iterable[str]) -> str:
    """The same for the raw, the tokenised and the truecased form of a sentence.

    It has the letters with their marks, and the numbers with their separators; or, with neither, all characters.
    """
    text = "".join(unicodedata.normalize("NFKC", "".join(words)).casefold().split())
    return _NOT_IN_KEY.sub("", text) or text


def key_hash(key: str) -> int:
    """In 64 bits."""
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest())
