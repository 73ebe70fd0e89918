"""The layouts of WMT21 to WMT23, for gold labels and submissions alike: each line names its pair and its segment."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import Path

from directqe.errors import unexpected
from directqe.formats.columns import stated_pair
from directqe.formats.delimited import tsv_cells
from directqe.formats.lines import Line, is_pipe, sound_lines
from directqe.formats.record import Cell, Place, Reading
from directqe.text.languages import same_pair

_ROWS = {
    "score": re.compile(r"[^\t]+\t[^\t]*\t(?P<segment>\d{1,7})\t[^\t]+"),
    "tag": re.compile(r"[^\t]+\t[^\t]*\t[A-Za-z]+\t(?P<segment>\d{1,7})\t\d{1,7}\t[^\t]*\t[^\t]+"),
    "spans": re.compile(r"[^\t]+\t[^\t]*\t(?P<segment>\d{1,7})\t[^\t]*(\t[-\d ]+){2}\t[^\t]+"),
}
# By the third field of a tag's line: the roles of the tags, and of the words that they are for
_TAG_ROLES = {
    "mt": ("tags", "words"),
    "gap": ("gap_tags", None),
    "src": ("source_tags", "source_words"),
    "source": ("source_tags", "source_words"),
}
_MOST_HEAD_LINES = 3  # the model's size, its parameters and its members; or the names of the columns


def submission_kind(path: Path, encoding: str) -> str | None:
    """Which layout the file has, if any."""
    top = [] if is_pipe(path) else islice(sound_lines(path, encoding), _MOST_HEAD_LINES + 1)
    return next(filter(None, map(_kind, top)), None)


def read_submission(path: Path, reading: Reading) -> Iterator[dict[str, Cell]]:
    """The cells of each segment, from number 0 on. One that the file skips has none."""
    segments = _segments(path, reading)
    for number in range(max(segments) + 1):
        yield _cells(segments[number]) if number in segments else {}


def _kind(line: Line) -> str | None:
    return next((kind for kind, row in _ROWS.items() if row.fullmatch(line.text.strip())), None)


def _segments(path: Path, reading: Reading) -> dict[int, list[Line]]:
    kind = submission_kind(path, reading.encoding) or ""
    by_pair: dict[str, dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for line in dropwhile(lambda line: not _kind(line), sound_lines(path, reading.encoding)):
        if row := _ROWS[kind].fullmatch(line.text.strip()):
            by_pair[line.text.split("\t")[0]][int(row["segment"])].append(line)
        elif line.text.strip():
            raise unexpected(line.place, "the fields of the lines before", repr(line.text[:80]))
    pairs = [name for name in by_pair if same_pair(stated_pair(name), reading.languages)]
    if len(pairs) != 1:
        raise unexpected(path, "one language pair, or --pair to choose one", ", ".join(by_pair))
    return by_pair[pairs[0]]


def _cells(lines: list[Line]) -> dict[str, Cell]:
    place, kind, fields = lines[0].place, _kind(lines[0]), tsv_cells(lines[0].text.strip())
    if kind == "tag":
        texts = _tag_texts([line.text.strip().split("\t") for line in lines], place)
    elif len(lines) > 1:
        raise unexpected(lines[1].place, "one line for each segment", f"the segment of line {place.number} again")
    else:
        texts = dict(zip(["score"] if kind == "score" else ["mt", "start", "end", "severity"], fields[3:], strict=True))
    return {role: Cell(text, place) for role, text in (texts | {"pair": fields[0]}).items()}


def _tag_texts(rows: list[list[str]], place: Place) -> dict[str, str]:
    texts = {}
    for side in dict.fromkeys(row[2] for row in rows):
        if side.lower() not in _TAG_ROLES:
            raise unexpected(place, f"tags for {' or '.join(_TAG_ROLES)}", repr(side))
        tagged = sorted((int(position), word, tag) for _, _, name, _, position, word, tag in rows if name == side)
        positions, words, tags = zip(*tagged, strict=True)
        if positions != tuple(range(len(tagged))):
            raise unexpected(place, "one tag for each word, counted from 0", "a word skipped or repeated")
        tags_role, words_role = _TAG_ROLES[side.lower()]
        texts[tags_role] = " ".join(tags)
        if words_role:
            texts[words_role] = " ".join("".join(word.split()) or "_" for word in words)
    return texts
