"""A pair's QE splits, each read from one file or several."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from directqe.config.pairs import Pair, ScoreScale
from directqe.data.locations import open_part
from directqe.data.qe import Labelled, missing_labels, read_qe
from directqe.errors import unexpected
from directqe.example import Example
from directqe.targets import SCORES, TARGETS, labelled_targets, with_labels
from directqe.text.words import sentence_key

_WHAT_GIVES_LABELS = (
    "A reference (`ref`, or `target` beside `mt`) gives none; if it is a post-edit, say so: `columns: {pe: ref}`. "
    "In XLIFF, a post-edit is a finished target beside its MT."
)


@dataclass
class Split:
    examples: list[Example] = field(default_factory=list)
    references: list[Example] = field(default_factory=list)
    clipped: int = 0
    rows: int = 0  # of its files so far: ids count on from one file to the next

    def add(self, file: Labelled) -> None:
        """A row that only adds sentence labels to a translation in an earlier file, or the reverse, is joined to it."""
        earlier = defaultdict(list)
        for place, example in enumerate(self.examples):
            earlier[_translation(example)].append(place)
        for example in file.examples:
            twins = earlier[_translation(example)] if self.rows else []
            if twins and (joined := _joined(self.examples[twins[0]], example)):
                self.examples[twins.pop(0)] = joined
            else:
                self.examples.append(replace(example, id=self.rows + example.id))
        self.references += file.references
        self.clipped += file.clipped
        self.rows += file.examples[-1].id + 1

    def counts(self) -> dict[str, int]:
        return missing_labels(self.examples) | ({"clipped_scores": self.clipped} if self.clipped else {})


@dataclass
class Splits:
    by_name: dict[str, Split]
    scales: dict[str, ScoreScale]  # by target
    main_score: str | None  # the target of train's `score` column, or else the first score that train has


def read_splits(pair: Pair, downloads: Path) -> Splits:
    """A scale with no stated range takes that of the first file with such scores."""
    splits, by_role, found_roles = Splits({}, {}, None), pair.qe.scales, set[str]()
    for name, parts in pair.qe.splits.items():
        split = splits.by_name[name] = Split()
        for document in (open_part(pair, part, downloads) for part in parts):
            file = read_qe(document, by_role, pair.qe.tokenized)
            if name in ("train", "dev") and not any(map(labelled_targets, file.examples)):
                expected = f"scores, tags or post-edits in the {name} split"
                raise unexpected(document.path, expected, f"only sources and MT. {_WHAT_GIVES_LABELS}")
            split.add(file)
            by_role |= file.scales
            found_roles |= file.scales.keys()
            targets = {"score": file.main_score or "hter"}
            splits.scales = {targets.get(role, role): scale for role, scale in file.scales.items()} | splits.scales
            splits.main_score = splits.main_score or (file.main_score if name == "train" else None)
    for role, scale in pair.qe.scales.items():
        if scale.column and role not in found_roles and splits.by_name:
            expected = f"scores in the column {scale.column!r} for {role}"
            raise unexpected(f"pair {pair.name}", expected, "none in any file")
    in_train = set().union(*map(labelled_targets, splits.by_name.get("train", Split()).examples))
    splits.main_score = splits.main_score or next((name for name in SCORES if name in in_train), None)
    return splits


def _translation(example: Example) -> tuple[str, str]:
    return sentence_key(example.src), sentence_key(example.mt)


def _joined(first: Example, second: Example) -> Example | None:
    """Tags count their own row's words, which may be tokenised otherwise, so only one of the two may have any."""
    if labelled_targets(first) & labelled_targets(second):
        return None
    for kept, other in ((first, second), (second, first)):
        added = labelled_targets(other)
        if added and all(TARGETS[name].level == "sentence" for name in added):
            return replace(with_labels(kept, {name: TARGETS[name].label(other) for name in added}, added), id=first.id)
    return None
