"""Tags as text: OK and BAD, in the three layouts that WMT has used."""

from collections.abc import Iterable, Sequence

from directqe.errors import unexpected
from directqe.formats.record import Cell

_IS_BAD = {"OK": False, "BAD": True}


def tag_names(tags: Iterable[bool]) -> list[str]:
    return ["BAD" if bad else "OK" for bad in tags]


def bad_flags(names: Iterable[str] | None) -> list[bool] | None:
    return None if names is None else [name == "BAD" for name in names]


def tag_line(tags: Sequence[bool], gap_tags: Sequence[bool] | None = None) -> str:
    """The tags alone or, with gaps, in the 2n+1 layout: gap, word, ..., gap."""
    if gap_tags is not None:
        tags = [*(tag for pair in zip(gap_tags, tags, strict=False) for tag in pair), gap_tags[-1]]
    return " ".join(tag_names(tags))


def parse_tags(cell: Cell, count: int | None = None, unit: str = "word") -> list[bool]:
    try:
        tags = [_IS_BAD[name.upper()] for name in cell.text.split()]
    except KeyError as error:
        raise unexpected(cell, "the tag OK or BAD", error) from None
    if count is not None and len(tags) != count:
        raise unexpected(cell, f"{count} tags, one for each {unit}", len(tags))
    return tags


class TagLayout:
    """Reads the MT tags of one file. Its first sentence sets the layout, and the others must keep to it."""

    def __init__(self) -> None:
        self.name: str | None = None  # 2n+1, n or n+1

    def parse(self, cell: Cell, words: int) -> tuple[list[bool], list[bool] | None]:
        """The tags of the words, and of the gaps if the layout has them."""
        tags = parse_tags(cell)
        counts = {"2n+1": 2 * words + 1, "n": words, "n+1": words + 1}
        if self.name:
            counts = {self.name: counts[self.name]}
        layout = next((name for name, count in counts.items() if count == len(tags)), None)
        if layout is None:
            options = " or ".join(f"{count} ({name})" for name, count in counts.items())
            earlier = ", the layout of the lines before" if self.name else ""
            raise unexpected(cell, f"{options} tags for {words} MT words{earlier}", len(tags))
        if words:  # with no words, the layouts can't be told apart
            self.name = layout
        return (tags[1::2], tags[::2]) if layout == "2n+1" else (tags[:words], None)
