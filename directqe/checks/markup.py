"""Placeholders, tags and URLs that a translation lost, gained or changed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from directqe.checks.issue import Issue, Side, issue
from directqe.text.markup import MARKUP_BY_KIND, MAY_HAVE_MARKUP

_TAG_NAME = re.compile(r"<(/?)([^\s/>]+)")
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_TRANSLATED_ATTRIBUTES = {"alt", "title", "placeholder", "label", "aria-label", "lang", "dir"}
_HTML_TAGS = frozenset(("a", "b", "i", "u", "p", "br", "hr", "li", "em", "strong", "span", "div", "code"))
_POSITION = re.compile(r"^%\d+\$")
_ICU_ARGUMENT = re.compile(r"\{\s*(\w+)\s*,\s*(?:plural|select|selectordinal)\s*,")
_ICU_BRANCH = re.compile(r"[,}]\s*(?:offset:\d+\s*)?=?\w+\s*\{$")  # what leads up to a branch's text


class _Item(NamedTuple):
    kind: str
    key: str  # the same for two that count as one
    span: tuple[int, int]


def markup_issues(src: str, mt: str, is_plural_form: bool = False) -> list[Issue]:
    if not MAY_HAVE_MARKUP.search(src + mt):
        return []
    in_src, in_mt = list(_items(src, mt)), list(_items(mt, src))
    if not any(item.kind == "placeholder" for item in in_src):  # so in `20 %ige` there is none
        in_mt = [item for item in in_mt if not (item.key[0] == "%" and mt[item.span[1] :][:1].isalpha())]
    lost, gained = _unmatched(in_src, in_mt), _unmatched(in_mt, in_src)
    if is_plural_form and [item.kind for item in lost + gained] == ["placeholder"] and _is_whole(mt, in_mt):
        return []  # a form for one count may spell that count out
    if not lost + gained and not _misnested(in_src):
        gained = _misnested(in_mt)
    found: list[tuple[Side, str, list[_Item]]] = [("src", src, lost), ("mt", mt, gained)]
    return [
        issue(item.kind, side, text, item.span, critical=item.kind != "url")
        for side, text, items in found
        for item in items
    ]


def without_markup(text: str, other: str) -> str:
    """With a stand-in for each character of markup, so that offsets stay."""
    for match in MARKUP_BY_KIND.finditer(text) if MAY_HAVE_MARKUP.search(text) else ():
        if not _is_percentage(match, other):
            text = text[: match.start()] + "_" * len(match[0]) + text[match.end() :]
    return text


def _items(text: str, other: str) -> Iterator[_Item]:
    arguments = list(_ICU_ARGUMENT.finditer(text))
    yield from (_Item("placeholder", f"{{{match[1]},", match.span()) for match in arguments)
    for match in MARKUP_BY_KIND.finditer(text):
        kind, found = match.lastgroup or "", match[0]
        is_branch = arguments and _ICU_BRANCH.search(text[max(match.start() - 40, 0) : match.start() + 1])
        if kind == "tag":
            yield _Item(kind, _tag_key(found, text + other), match.span())
        elif kind != "entity" and not is_branch and not _is_percentage(match, other):
            unordered = found if _POSITION.match(found) and "$" in other else _POSITION.sub("%", found)
            yield _Item(kind, "".join(unordered.split()), match.span())


def _is_percentage(match: re.Match[str], other: str) -> bool:
    """Turkish writes `%5` for 5%, and Qt writes it for an argument. Qt's go past 9 only where there is a `%9`."""
    digits = match[0][1:]
    if not (match[0][0] == "%" and digits.isdigit()):
        return False
    if len(digits) > 1 and not re.search(r"%9(?!\d)", match.string + " " + other):
        return True
    return bool(re.search(rf"(?<![\d%]){digits}([.,]\d+)?\s?(%(?!\d)|％|per ?cent)", other))


def _tag_key(tag: str, both_texts: str) -> str:
    """`<none>` and `<file>` close nothing, and are words to translate: only their number has to stay."""
    slash, name = _TAG_NAME.findall(tag.lower())[0]
    attributes = {key.lower(): "".join(values) for key, *values in _ATTRIBUTE.findall(tag)}
    is_element = slash or attributes or tag.endswith("/>") or name in _HTML_TAGS or f"</{name}" in both_texts.lower()
    if not is_element:
        return "<>"
    kept = sorted(f"{key}={value}" for key, value in attributes.items() if key not in _TRANSLATED_ATTRIBUTES)
    return " ".join([slash + name, *kept])


def _unmatched(items: list[_Item], others: list[_Item]) -> list[_Item]:
    """A placeholder with a name or a number may be used more often or less, and any other item may not."""
    left, unmatched = Counter(item.key for item in others), []
    for item in items:
        is_named = item.kind != "tag" and not re.fullmatch(r"%[^($]*\D|\{(:.*)?\}", item.key)
        if not left[item.key]:
            unmatched.append(item)
        elif not is_named:
            left[item.key] -= 1
    return unmatched


def _is_whole(text: str, items: list[_Item]) -> bool:
    """Whether no piece of a broken placeholder is left over."""
    return len(re.findall("[%{}]", text)) == sum(len(re.findall("[%{}]", text[slice(*item.span)])) for item in items)


def _misnested(items: list[_Item]) -> list[_Item]:
    """The first closing tag that does not close the last one to open."""
    tags = [item for item in items if item.kind == "tag"]
    closed, opened = {tag.key[1:] for tag in tags if tag.key[0] == "/"}, []
    for tag in tags:
        if (name := tag.key.split()[0]) in closed:
            opened.append(name)
        elif name[0] == "/" and (not opened or opened.pop() != name[1:]):
            return [tag]
    return []
