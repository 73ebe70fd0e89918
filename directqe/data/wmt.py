"""Labels written in WMT's layout: line-aligned files that share a prefix."""

from collections.abc import Iterable
from pathlib import Path

from directqe.data.tags import tag_line
from directqe.example import Example
from directqe.formats.aligned import prefix_files
from directqe.outputs import Outputs
from directqe.storage import with_ending, without_compression
from directqe.text.words import without_spaces

_ENDINGS = ("hter", "tags", "source_tags", "words")


def label_paths(prefix: Path) -> list[Path]:
    """The files that `write_labels` may write, and any others that a reader of the prefix would take for labels."""
    existing = prefix_files(without_compression(prefix))
    others = [existing[role] for role in ("score", "tags", "source_tags") if role in existing]
    same_endings = [path for path in others if without_compression(path).suffix[1:] in _ENDINGS]
    return list(dict.fromkeys([*(with_ending(prefix, ending) for ending in _ENDINGS), *same_endings]))


def write_labels(prefix: Path, examples: Iterable[Example], outputs: Outputs, with_words: bool = False) -> None:
    """Write PREFIX.hter, PREFIX.tags and PREFIX.source_tags, each only if some example has that label.

    `with_words` adds PREFIX.words, the MT as it was tokenised, without which tags for raw text say little.
    """
    paths, lines_written = {ending: with_ending(prefix, ending) for ending in _ENDINGS}, dict[str, int]()
    for count, example in enumerate(examples):
        lines = _label_lines(example) | ({"words": " ".join(map(without_spaces, example.mt))} if with_words else {})
        for ending in lines.keys() | lines_written.keys():
            unlabelled = count - lines_written.get(ending, 0)
            outputs.text(paths[ending]).write("\n" * unlabelled + lines.get(ending, "") + "\n")
            lines_written[ending] = count + 1


def _label_lines(example: Example) -> dict[str, str]:
    lines = {}
    if example.score is not None:
        lines["hter"] = f"{example.score:.6f}"
    if example.tags is not None:
        lines["tags"] = tag_line(example.tags, example.gap_tags or [False] * (len(example.tags) + 1))
    if example.source_tags is not None:
        lines["source_tags"] = tag_line(example.source_tags)
    return lines
