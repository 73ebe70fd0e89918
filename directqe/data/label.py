"""Label translations from their post-edits."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from directqe.data.labelled import label_from_post_edit
from directqe.data.wmt import write_labels
from directqe.errors import DirectQEError, unexpected
from directqe.example import Example
from directqe.formats.record import Document, Record
from directqe.machine import cpu_count
from directqe.outputs import Outputs
from directqe.streams import chunks, map_in_processes
from directqe.text.languages import first_known
from directqe.text.words import canonical_forms, checked_tokenize


def label_document(document: Document, out: Path, outputs: Outputs, tokenized: bool) -> None:
    """One line for each record. Raw text is tokenised, and the MT's words go to PREFIX.words."""
    write_labels(out, _labelled(document, tokenized), outputs, with_words=not tokenized)


def _labelled(document: Document, tokenized: bool) -> Iterator[Example]:
    asked, rows, unedited = document.reading.languages, 0, 0
    records = (replace(row, original=None, languages=first_known(asked, row.languages)) for row in document)
    for chunk in map_in_processes(partial(_label, tokenized), chunks(records, 100), cpu_count()):
        rows, unedited = rows + len(chunk), unedited + sum(example.score is None for example in chunk)
        yield from chunk
    if unedited == rows:
        raise unexpected(document.path, "at least one sentence with a post-edit", "none")
    if unedited:
        document.say(f"{unedited:,} of {rows:,} rows have no post-edit, and get blank lines for labels")


def _label(tokenized: bool, records: list[Record]) -> list[Example]:
    examples = []
    for record in records:
        if not (language := record.languages[1]) and not tokenized:
            raise DirectQEError("give either --tokenized or, for raw text, --language (such as zh)")
        mt, pe = (checked_tokenize(record.text(role), language, tokenized, record.where(role)) for role in ("mt", "pe"))
        example = Example(src=[], mt=canonical_forms(mt), ref=canonical_forms(pe))
        examples.append(replace(label_from_post_edit(example) if pe or not mt else example, mt=mt))
    return examples
