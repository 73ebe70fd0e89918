"""What an exact check reports."""

from typing import Literal, TypedDict

Side = Literal["src", "mt"]


class Issue(TypedDict):
    """Something on one side that has no counterpart on the other. `text` is that side's `[start:end]`."""

    kind: str  # number, placeholder, tag, url or term
    side: Side
    start: int
    end: int
    text: str
    critical: bool


def issue(kind: str, side: Side, text: str, span: tuple[int, int], *, critical: bool) -> Issue:
    return Issue(kind=kind, side=side, start=span[0], end=span[1], text=text[span[0] : span[1]], critical=critical)
