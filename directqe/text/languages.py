"""Languages, named by BCP 47 tags as people write them: `zh-CN`, `en_US`, `eng` or `zho_Hans`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from langcodes import Language

from directqe.errors import unexpected

Languages = tuple[str | None, str | None]  # the tags of the source and the target; None is unknown
UNKNOWN: Languages = (None, None)

_MOST_SUBTAGS = 3  # in a pair's name: language, script and region


@lru_cache(maxsize=1000)
def standard_tag(text: str | None) -> str | None:
    """The usual spelling of a tag, or None if it names no language."""
    try:
        language = Language.get((text or "").strip()).prefer_macrolanguage()
    except ValueError:
        return None
    is_named = language.language and not language.language.startswith("x-")
    return language.to_tag() if is_named and language.is_valid() else None


def require_tag(text: str, where: str) -> str:
    if tag := standard_tag(text):
        return tag
    raise unexpected(where, "a BCP 47 language code, such as de, zh-CN or eng", repr(text))


@lru_cache(maxsize=1000)
def base_language(tag: str) -> str:
    """`zh` for `zh-Hant-TW`. A code that no registry has is left as it is."""
    return (standard_tag(tag) or tag).split("-")[0]


def parse_pair(name: str) -> tuple[str, str]:
    """The two tags that a name such as `en-de`, `en_US-zh_CN` or `pt-BR-en-news` starts with."""
    readings = list(dict.fromkeys(_readings(re.findall(r"[A-Za-z]+|\d+", name))))
    # Most three-letter words are some language's code, so `en-de-big` is not English into Biangai.
    likely = [tags for tags in readings if all(len(base_language(tag)) == 2 for tag in tags)] or readings
    if not likely:
        raise unexpected("pair", "a name that starts with two language codes, such as en-zh or en_US-pt_BR", repr(name))
    if len(likely) > 1:
        ways = " or as ".join(f"{source} into {target}" for source, target in likely)
        raise unexpected("pair", "a name that reads one way (write a region in capitals)", f"{name!r}, read as {ways}")
    return likely[0]


def _readings(subtags: Sequence[str]) -> Iterator[tuple[str, str]]:
    """For each place where the source's tag could end, it and the longest tag that follows."""
    case_matters = not "".join(subtags).isupper()
    for split in range(1, min(len(subtags), _MOST_SUBTAGS + 1)):
        if case_matters and subtags[split].isupper() and not subtags[0].isupper():
            continue  # a region, as in pt-BR
        source = _plain_tag(subtags[:split])
        targets = (_plain_tag(subtags[split : split + length]) for length in range(_MOST_SUBTAGS, 0, -1))
        if source and (target := next(filter(None, targets), None)):
            yield source, target


def _plain_tag(subtags: Sequence[str]) -> str | None:
    text = "-".join(subtags)
    is_plain = re.fullmatch(r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?", text, re.IGNORECASE)
    return standard_tag(text) if is_plain else None


def best_matches(wanted: str, tags: Sequence[str | None]) -> list[int]:
    """The places of the tags that are `wanted` itself or, if none is, of its language in another region or script."""
    exact = [place for place, tag in enumerate(tags) if tag == wanted]
    return exact or [place for place, tag in enumerate(tags) if same_language(tag, wanted) and tag]


def same_language(first: str | None, second: str | None) -> bool:
    """An unknown language may be any."""
    return not first or not second or base_language(first) == base_language(second)


def same_pair(first: Languages, second: Languages) -> bool:
    return same_language(first[0], second[0]) and same_language(first[1], second[1])


def first_known(*choices: Languages) -> Languages:
    """For each side, the first of `choices` that knows its language."""
    source, target = (next(filter(None, side), None) for side in zip(*choices, strict=True))
    return source, target


def pair_name(languages: Languages) -> str:
    return " into ".join(tag or "an unknown language" for tag in languages)
