"""One file of QE data, checked row by row and as a whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from directqe.config.pairs import MainScale, ScoreScale, score_target
from directqe.data.labelled import label_from_post_edit, label_from_severities, read_example
from directqe.data.scales import check_direction, rescale, with_range
from directqe.data.spans import listed_severities
from directqe.data.tags import TagLayout
from directqe.errors import unexpected
from directqe.example import Example
from directqe.formats.columns import plain_name
from directqe.formats.marks import gather_errors
from directqe.formats.opening import of_pair
from directqe.formats.record import Document, Record
from directqe.targets import TARGETS, with_labels
from directqe.text.scripts import SAMPLE_PAIRS, check_sides
from directqe.text.words import canonical_words

Scales = Mapping[str, ScoreScale]  # by the role of their columns: score, da and mqm


@dataclass
class Labelled:
    examples: list[Example]
    references: list[Example]  # the `ref` cells and the flawless MT, as parallel pairs: they give no labels
    scales: Scales  # of the roles that the file has scores in, each with its range
    main_score: str | None  # the target that its `score` column holds
    clipped: int  # scores


def read_qe(document: Document, scales: Scales, tokenized: bool = False) -> Labelled:
    """An example for each row. A post-edit gives its row the HTER and the tags that the file does not."""
    languages, layout = document.reading.languages, TagLayout()
    records = _checked_records(document)
    examples = [replace(read_example(record, languages, tokenized, layout), id=row) for row, record in records.items()]
    used_scales, clipped = {}, 0
    for role, stated in scales.items():
        if scores := [getattr(example, role) for example in examples if getattr(example, role) is not None]:
            scale = used_scales[role] = with_range(stated, role, scores, document.path)
            places = [record.where(role) for record in records.values()]
            clipped += rescale(examples, role, places, scale, document.path)
            check_direction(examples, role, scale, document.path)
    main_score = _main_score(used_scales["score"], list(records.values())) if "score" in used_scales else None
    if main_score and main_score != "hter":
        if main_score in used_scales:
            raise unexpected(document.path, f"one column of {main_score} scores", f"`score` and `{main_score}`")
        examples = [with_labels(example, {main_score: example.score}, ["hter", main_score]) for example in examples]
    references = []
    for example, record in zip(examples, records.values(), strict=True):
        if example.ref:
            label_from_post_edit(example)
        if record.has("ref"):
            reference = canonical_words(record.text("ref"), languages[1], tokenized)
            references.append(Example(src=example.src, mt=[], ref=reference))
        elif example.severity is not None and not listed_severities(record):  # a rater found no fault with it
            references.append(Example(src=example.src, mt=[], ref=example.mt))
        if example.severity is not None:
            label_from_severities(example, listed_severities(record), needs_score=not used_scales)
    return Labelled(examples, references, used_scales, main_score, clipped)


def _checked_records(document: Document) -> dict[int, Record]:
    records = gather_errors(replace(record, original=None) for record in of_pair(document))
    if not any(record.has("src") or record.has("mt") for record in records.values()):
        raise unexpected(document.path, "at least one sentence", "none")
    sample = [(record.text("src"), record.text("mt")) for record in list(records.values())[:SAMPLE_PAIRS]]
    check_sides(sample, document.reading.languages, document.path)
    return records


def _main_score(scale: ScoreScale, records: Sequence[Record]) -> str:
    """Unless the config says, scores on HTER's scale are HTER, and others go by their column's or file's name."""
    if isinstance(scale, MainScale) and scale.target:
        return scale.target
    if scale.is_hter:
        return "hter"
    record = next(record for record in records if record.has("score"))
    usual_name = "hter" if "hter" in map(plain_name, record.other) else Path(str(record.where("score").file)).name
    target, (best, worst) = score_target(scale.column or usual_name), scale.ends
    return "da" if target == "hter" and best > worst else target


def missing_labels(examples: Sequence[Example]) -> dict[str, int]:
    """Of the rows that are not blank: how many lack each label that others have."""
    rows = [example for example in examples if example.src or example.mt]
    missing = {name: sum(target.label(example) is None for example in rows) for name, target in TARGETS.items()}
    missing["sentence"] = missing.pop("hter")
    return {f"no_{name}_label": count for name, count in missing.items() if 0 < count < len(rows)}
