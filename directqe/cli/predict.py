"""`directqe predict`: one result for each row, in the format that the user asks for."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import cast

from directqe.cli.annotate import check_same_format, remarks_by_unit
from directqe.cli.inputs import open_input, rereadable
from directqe.cli.scorer import Scorer
from directqe.data.wmt import label_paths
from directqe.errors import DirectQEError, unexpected
from directqe.formats.aligned import prefix_files
from directqe.formats.lines import is_pipe
from directqe.formats.opening import ANNOTATED, ending, format_of
from directqe.formats.record import Annotatable, Document, Record
from directqe.outputs import Outputs, command_outputs
from directqe.prediction import writers
from directqe.prediction.result import Prediction
from directqe.prediction.segments import Survey, survey
from directqe.prediction.wording import explanation
from directqe.storage import files_in, without_compression
from directqe.text.display import inert
from directqe.text.languages import base_language, first_known

_TEXT_WRITERS = {"jsonl": writers.write_jsonl, "tsv": writers.write_tsv, "view": writers.write_view}

Results = Iterator[tuple[Record, Prediction]]


class Gate:
    """Names each critical segment on stderr as the results go by."""

    def __init__(self) -> None:
        self.critical = 0

    def watch(self, results: Results) -> Results:
        for record, prediction in results:
            if prediction["critical"]:
                self.critical += 1
                message = f"{record.where('mt')}: critical. {explanation(prediction)}"
                print(inert(" ".join(message.split("\n"))), file=sys.stderr)
            yield record, prediction


def format_by_name(out: Path | None) -> str:
    if out and ending(out) in ("html", "htm"):
        return "html"
    return ending(out) if out and format_of(out) and ending(out) else "jsonl"


def predict(
    scorer: Scorer, files: Mapping[str, Path], format: str, out: Path | None, force: bool, gate: Gate | None = None
) -> None:
    paths, is_copy = _output_paths(format, out), format in ANNOTATED
    if out and is_copy:
        check_same_format(files, out)
    with (
        command_outputs("predict", paths, [*files.values(), *scorer.files], force) as outputs,
        rereadable(files) if is_copy else nullcontext(files) as readable,
    ):
        document = open_input(readable, scorer.reading)
        is_live = any(map(is_pipe, document.paths))
        records, found = _first_for_all(document) if is_live else (document, survey(document, scorer.tokenized))
        if is_live:
            sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        results = scorer.results(records, found.rows, at_once=is_live and out is None)
        _write(gate.watch(results) if gate else results, format, out, outputs, scorer, document, found)


def _write(
    results: Results, format: str, out: Path | None, outputs: Outputs, scorer: Scorer, document: Document, found: Survey
) -> None:
    predictions = (prediction for _, prediction in results)
    columns = writers.carried_columns(found.other_columns, document.column_types)
    if format == "html":
        from directqe.report.review import write_review  # its template engine is slow to import

        write_review(results, scorer.reading, scorer.threshold, outputs.text(out) if out else sys.stdout)
    elif out is None or format in _TEXT_WRITERS:
        # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
        file = outputs.text(out, "utf-8-sig" if format == "tsv" else "utf-8") if out else sys.stdout
        _TEXT_WRITERS[format](predictions, columns, file)
    elif format in ANNOTATED:
        cast(Annotatable, document).annotate(remarks_by_unit(results), outputs.binary(out))
    elif format == "parquet":
        writers.write_parquet(predictions, columns, outputs.binary(out))
    elif format == "wmt":
        writers.write_wmt(predictions, out, outputs)
    else:
        size = sum(file.stat().st_size for file in files_in(scorer.folder))
        languages = first_known(scorer.reading.languages, scorer.reading.model_languages)
        pair = "-".join(base_language(tag or "und") for tag in languages)
        writers.write_wmt21(predictions, out, outputs, pair=pair, size=size, parameters=scorer.model.parameters)


def _output_paths(format: str, out: Path | None) -> list[Path]:
    if format not in (*_TEXT_WRITERS, *ANNOTATED, "html", "parquet", "wmt", "wmt21"):
        expected = "a name that ends in .jsonl, .tsv, .parquet or .html, or as an XLIFF, TMX, PO or xlsx input does"
        raise unexpected(out, f"{expected}, or --format", f".{format}")
    if out is None:
        if format not in (*_TEXT_WRITERS, "html"):
            raise DirectQEError(f"--format {format} needs --out")
        return []
    if format == "wmt" and "pe" in prefix_files(without_compression(out)):
        raise DirectQEError(f"{out} is the prefix of post-edits, whose labels would be lost. Choose another --out.")
    return {"wmt": label_paths(out), "wmt21": [out / name for name in writers.SUBMISSION_FILES]}.get(format, [out])


def _first_for_all(document: Document) -> tuple[Iterable[Record], Survey]:
    """A pipe can be read only once, so its first row stands for it."""
    records, found = iter(document), Survey()
    first = list(islice(records, 1))
    for record in first:
        found.add(record)
    return chain(first, records), found
