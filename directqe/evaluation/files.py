"""Score files of predictions, from any system, against files of gold labels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from directqe.data.labelled import label_from_post_edit, read_example
from directqe.data.spans import character_severities, read_spans
from directqe.data.tags import TagLayout, parse_tags
from directqe.errors import unexpected
from directqe.evaluation.scores import Comparison, Scores
from directqe.example import Example
from directqe.formats.aligned import ENDINGS, AlignedFiles, prefix_files
from directqe.formats.columns import COLUMN_NAMES
from directqe.formats.lines import sound_lines
from directqe.formats.marks import gather_errors
from directqe.formats.opening import ending, format_of, is_prefix, of_pair, open_table
from directqe.formats.record import LABELS, Cell, Document, Place, Reading, Record
from directqe.formats.submission import submission_kind
from directqe.metrics import Metrics, confusions, span_metrics, span_overlaps, tag_metrics
from directqe.targets import TARGETS, flatten, with_labels
from directqe.text.languages import first_known
from directqe.text.words import sentence_key

_COMPARED = ("hter", "words", "gaps", "source")  # `score` is compared as it is, whichever kind it holds
_TEXTS = ("src", "mt", "words", "source_words")


def open_labels(names: Sequence[str], reading: Reading) -> Document:
    """A table; or any of WMT prefixes, submission folders, files of one label, and files named as `mt=FILE`."""
    files: dict[str, Path] = {}
    for name in names:
        role, _, rest = name.partition("=")
        found = {role: Path(rest)} if role in COLUMN_NAMES and rest else _label_files(Path(name), reading)
        if not found and len(names) == 1:
            return open_table(Path(name), reading)
        if not found or found.keys() & files.keys():
            raise unexpected(name, "one table, or one file for each kind of label", "more")
        files |= found
    return AlignedFiles(files, reading)


def _label_files(path: Path, reading: Reading) -> dict[str, Path]:
    """Nothing, if the path is a table. A submission's file says itself what it holds, so any name serves it."""
    if is_prefix(path) and not path.is_file():
        if not (files := prefix_files(path)).keys() & set(LABELS):
            raise unexpected(path, f"a file, or {path.name}.hter, .tags or .source_tags", "none of them")
        has_labels = not files.keys().isdisjoint(("score", "tags", "source_tags"))
        return {role: file for role, file in files.items() if role != "pe" or not has_labels}
    if path.is_dir():
        return {str(file): file for file in sorted(path.glob("predictions*.txt"))}
    if ending(path) in ("tsv", "txt", "tags", "") and submission_kind(path, reading.encoding):
        return {str(path): path}
    if format_of(path):
        return {}
    first = next((line.text for line in sound_lines(path, reading.encoding) if line.text.strip()), "")
    return {ENDINGS.get(ending(path)) or ("tags" if re.match(r"\s*(OK|BAD)\b", first, re.I) else "score"): path}


def evaluate_documents(gold: Document, predicted: Document, tokenized: bool = False) -> Scores:
    """Rows are matched by their order. A label that gold lacks in a row is masked; a missing prediction is an error."""
    languages = gold.reading.languages
    gold_rows, predicted_rows = _rows(gold), _rows(predicted)
    _check_counts(gold, gold_rows, predicted, predicted_rows)
    layouts, examples, predictions, gathered = (TagLayout(), TagLayout()), [], {}, gather_errors(gold_rows)
    for number, row in gathered.items():
        predicted_row, row_languages = predicted_rows[number], first_known(languages, row.languages)
        _drop_unscored(row, predicted_row)
        _share_texts(row, predicted_row)
        example = read_example(row, row_languages, tokenized, layouts[0])
        examples.append(label_from_post_edit(example) if example.ref else example)
        prediction = read_example(predicted_row, row_languages, tokenized, layouts[1])
        predictions[predicted_row.place] = _on_gold_words(prediction, example, predicted_row.place)
    _check_complete(examples, predictions)
    scores = Comparison(examples, flatten(list(predictions.values()))).scores()
    scores.pop("hter", None)  # it is `sentence` too
    if "spans" in scores:
        scores["spans"] = _span_scores([(row, predicted_rows[number]) for number, row in gathered.items()])
    if scores.get("words") and layouts[0].name == layouts[1].name == "n+1":
        scores |= {"words": _with_end_markers(gold_rows, predicted_rows), "words_without_eos": scores["words"]}
    if not any(scores.values()):
        raise unexpected(predicted.path, f"a kind of label that {gold.path} has too", "none")
    return scores


def _span_scores(rows: Sequence[tuple[Record, Record]]) -> Metrics | None:
    """By the offsets themselves, as WMT23 scored them. Tags alone don't say which characters are meant."""
    sums = np.zeros(3)
    for gold, predicted in (pair for pair in rows if pair[0].has("start")):
        if not predicted.has("start"):
            return None
        severities = (character_severities(read_spans(row), len(gold.text("mt"))) for row in (gold, predicted))
        sums += span_overlaps(*severities).sum(0)
    return span_metrics(sums)


def _with_end_markers(gold_rows: list[Record], predicted_rows: list[Record]) -> Metrics:
    """From WMT22 on, the official scores count each sentence's final <EOS> as a word."""
    tagged = [rows for rows in zip(gold_rows, predicted_rows, strict=True) if all(row.has("tags") for row in rows)]
    gold, predicted = (np.concatenate([parse_tags(rows[side].cells["tags"]) for rows in tagged]) for side in (0, 1))
    return tag_metrics(confusions(gold.astype(float), predicted)[0])


def _rows(document: Document) -> list[Record]:
    rows = [replace(record, original=None) for record in of_pair(document)]
    if not rows:
        raise unexpected(document.path, "at least one sentence", "none")
    return rows


def _check_counts(gold: Document, gold_rows: list[Record], predicted: Document, predicted_rows: list[Record]) -> None:
    """Blank rows past the end of the shorter document are dropped."""
    count = min(len(gold_rows), len(predicted_rows))
    for row in gold_rows[count:] + predicted_rows[count:]:
        if row.has("mt") if "mt" in row.cells else any(map(row.has, LABELS)):
            raise unexpected(predicted.path, f"{len(gold_rows)} rows, as in {gold.path}", len(predicted_rows))
    del gold_rows[count:], predicted_rows[count:]


def _drop_unscored(gold: Record, predicted: Record) -> None:
    """Predicted tags that gold has no match for need not fit its text. A carried post-edit is no prediction."""
    unscored = ["pe"] if "source_tags" in gold.cells else ["pe", "source_tags"]
    if gold.cells.keys().isdisjoint(("tags", "gap_tags", "pe", "start")):
        unscored += ["tags", "gap_tags", "start"]
    for role in unscored:
        predicted.cells.pop(role, None)


def _share_texts(gold: Record, predicted: Record) -> None:
    """Give each row the text that only the other has, and by which its tags are counted."""
    differs = gold.has("src") and predicted.has("src") and gold.text("src") != predicted.text("src")
    if differs and _key(gold) != _key(predicted):
        raise unexpected(predicted.place, f"the source of {gold.place}", repr(predicted.text("src")[:80]))
    if predicted.has("start") and gold.has("mt"):  # offsets are in the MT as it was, and a submission's is quoted
        predicted.cells["mt"] = gold.cells["mt"]
    for role in _TEXTS:
        if cell := gold.cells.get(role) or predicted.cells.get(role):
            gold.cells.setdefault(role, cell)
            predicted.cells.setdefault(role, cell)
    for text, listed, tags in (("mt", "words", "tags"), ("src", "source_words", "source_tags")):
        tagged = gold if tags in gold.cells else predicted
        if text not in gold.cells and listed not in gold.cells and tags in tagged.cells:
            gold.cells[listed] = predicted.cells[listed] = _blank_words(tagged.cells[tags], has_gaps=tags == "tags")


def _key(row: Record) -> str:
    return sentence_key([row.text("src").partition("<EOS>")[0]])


def _blank_words(tags: Cell, has_gaps: bool) -> Cell:
    """With only tags to go by, a stand-in for each word."""
    count = len(tags.text.split())
    if has_gaps and count and count % 2 == 0:
        raise unexpected(tags, "2n+1 tags, or the tokenised MT to count words by, as in --gold mt=FILE", count)
    return Cell(" ".join("_" * (count // 2 if has_gaps else count)), tags.place)


def _on_gold_words(prediction: Example, gold: Example, where: object) -> Example:
    """The prediction's labels, which must be for as many words as gold's."""
    labels = {}
    for target in map(TARGETS.__getitem__, _COMPARED):
        label = target.label(prediction)
        if target.level == "sentence" or label is None or len(label) == target.count(gold):
            labels[target.name] = label
        elif target.label(gold) is not None:
            advice = "Give the --pair, or --tokenized, with which the text was tokenised for the predictions."
            raise unexpected(where, f"{target.count(gold)} tags for the {target.level}", f"{len(label)}. {advice}")
    return with_labels(gold, labels)


def _check_complete(examples: Sequence[Example], predictions: Mapping[Place, Example]) -> None:
    for target in map(TARGETS.__getitem__, flatten(list(predictions.values()))):
        for example, (place, prediction) in zip(examples, predictions.items(), strict=True):
            if target.label(prediction) is None and target.label(example) is not None and target.count(example):
                raise unexpected(place, f"a prediction for the {target.level}", "none")
