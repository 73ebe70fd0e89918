"""`directqe predict`: one result for each row, in the format that the user asks for."""

import sys
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path

from directqe.cli.inputs import open_input
from directqe.cli.scorer import Scorer
from directqe.data.wmt import label_paths
from directqe.errors import DirectQEError, unexpected
from directqe.formats.aligned import prefix_files
from directqe.formats.lines import is_pipe
from directqe.formats.record import Document, Record
from directqe.outputs import command_outputs
from directqe.prediction import writers
from directqe.prediction.segments import Survey, survey
from directqe.storage import files_in, without_compression
from directqe.text.languages import base_language, first_known

_TEXT_WRITERS = {"jsonl": writers.write_jsonl, "tsv": writers.write_tsv, "view": writers.write_view}


def predict(scorer: Scorer, files: Mapping[str, Path], format: str, out: Path | None, force: bool) -> None:
    with command_outputs("predict", _output_paths(format, out), [*files.values(), *scorer.files], force) as outputs:
        document = open_input(files, scorer.reading)
        records, found = _surveyed(document, scorer.tokenized)
        predictions = scorer.predict(records, found.rows)
        columns = writers.carried_columns(found.other_columns, document.column_types)
        if out is None or format in _TEXT_WRITERS:
            # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
            file = outputs.text(out, "utf-8-sig" if format == "tsv" else "utf-8") if out else sys.stdout
            _TEXT_WRITERS[format](predictions, columns, file)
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
    if format not in (*_TEXT_WRITERS, "parquet", "wmt", "wmt21"):
        raise unexpected(out, "a name that ends in .jsonl, .tsv or .parquet, or --format", f".{format}")
    if out is None:
        if format not in _TEXT_WRITERS:
            raise DirectQEError(f"--format {format} needs --out")
        return []
    if format == "wmt" and "pe" in prefix_files(without_compression(out)):
        raise DirectQEError(f"{out} is the prefix of post-edits, whose labels would be lost. Choose another --out.")
    return {"wmt": label_paths(out), "wmt21": [out / name for name in writers.SUBMISSION_FILES]}.get(format, [out])


def _surveyed(document: Document, tokenized: bool) -> tuple[Iterable[Record], Survey]:
    """A pipe can be read only once, so its first row stands for it."""
    if not any(map(is_pipe, document.paths)):
        return document, survey(document, tokenized)
    records, found = iter(document), Survey()
    first = list(islice(records, 1))
    for record in first:
        found.add(record)
    return chain(first, records), found
