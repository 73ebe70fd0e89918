"""One split of QE data, checked row by row and as a whole."""

from dataclasses import dataclass, replace

from directqe.config.pairs import ScoreScale
from directqe.data.example import LEVELS, Example
from directqe.data.labelled import label_from_post_edit, read_example
from directqe.data.scales import check_direction, rescale, with_range
from directqe.data.tags import TagLayout
from directqe.errors import unexpected
from directqe.formats.marks import gather_errors
from directqe.formats.opening import of_pair
from directqe.formats.record import Document
from directqe.text.scripts import SAMPLE_PAIRS, check_sides
from directqe.text.words import canonical_words


@dataclass
class Split:
    examples: list[Example]
    references: list[Example]  # the `ref` cells, as parallel pairs: they give no labels
    scale: ScoreScale  # with its range, if that had to be measured
    clipped: int  # scores

    def counts(self) -> dict[str, int]:
        """Of the rows that are not blank: how many lack each label that others have."""
        rows = [example for example in self.examples if example.src or example.mt]
        missing = {level: sum(example.label(level) is None for example in rows) for level in LEVELS}
        lacking = {f"no_{level}_label": count for level, count in missing.items() if 0 < count < len(rows)}
        return lacking | ({"clipped_scores": self.clipped} if self.clipped else {})


def read_qe(document: Document, scale: ScoreScale, tokenized: bool = False) -> Split:
    """An example for each row. A missing score is the post-edit's HTER, unless the others are on another scale."""
    languages, layout = document.reading.languages, TagLayout()
    in_memory = (replace(record, original=None) for record in of_pair(document))
    records = gather_errors(in_memory)
    if not any(record.has("src") or record.has("mt") for record in records.values()):
        raise unexpected(document.path, "at least one sentence", "none")
    sample = list(records.values())[:SAMPLE_PAIRS]
    check_sides([(record.text("src"), record.text("mt")) for record in sample], languages, document.path)
    examples = [replace(read_example(record, languages, tokenized, layout), id=row) for row, record in records.items()]
    given_scores = [example.score for example in examples if example.score is not None]
    scale = with_range(scale, given_scores)
    clipped = rescale(examples, [record.where("score") for record in records.values()], scale, document.path)
    check_direction(examples, scale, document.path)
    references = []
    for example, record in zip(examples, records.values(), strict=True):
        if example.ref and (scale.is_hter or not given_scores):
            label_from_post_edit(example)
        if record.has("ref"):
            reference = canonical_words(record.text("ref"), languages[1], tokenized)
            references.append(Example(src=example.src, mt=[], ref=reference))
    return Split(examples, references, scale, clipped)
