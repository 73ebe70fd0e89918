"""Predictions written out as they come: JSON lines, TSV, Parquet, WMT's files, or colours in a terminal."""

import csv
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import NoneType
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic_core import to_jsonable_python
from rich.console import Console

from directqe.data.tags import bad_flags
from directqe.data.wmt import write_labels
from directqe.example import Example
from directqe.formats.columns import COLUMN_NAMES, plain_name
from directqe.outputs import Outputs
from directqe.prediction.result import Prediction
from directqe.prediction.wording import explanation
from directqe.streams import chunks
from directqe.targets import SCORES
from directqe.terminal import marked
from directqe.text.display import inert, spreadsheet_cell
from directqe.text.words import without_spaces

_TEXTS = pa.list_(pa.string())
_SPAN = pa.struct({"start": pa.int64(), "end": pa.int64(), "text": pa.string(), "severity": pa.string()})
_ISSUE = pa.struct(
    {"kind": pa.string(), "side": pa.string(), "start": pa.int64(), "end": pa.int64()}
    | {"text": pa.string(), "critical": pa.bool_()}
)
_SCHEMA = pa.schema(
    {"score": pa.float64(), "src": pa.string(), "mt": pa.string(), "probs": pa.list_(pa.float64())}
    | dict.fromkeys(("words", "tags", "gap_tags", "source_words", "source_tags"), _TEXTS)
    | {"spans": pa.list_(_SPAN), "scores": pa.struct(dict.fromkeys(SCORES, pa.float64()))}
    | {"risk": pa.float64(), "critical": pa.bool_(), "verdict": pa.string(), "issues": pa.list_(_ISSUE)}
)
_TSV_LISTS = ("words", "tags", "gap_tags", "source_words", "source_tags")
_TSV_SCORES = [f"score_{name}" for name in SCORES]
_ARROW_TYPES = {
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
    frozenset({bool}): pa.bool_(),
}
SUBMISSION_FILES = ("predictions.txt", "predictions_mt.txt", "predictions_gaps.txt", "predictions_src.txt")

Carried = dict[str, pa.Field]  # the input's other columns, by their own names, as they stand beside ours


def carried_columns(value_types: Mapping[str, set[type]], stated_types: Mapping[str, pa.DataType]) -> Carried:
    """A name that a reader would take for one of our columns, such as `score`, gets `input_` before it."""
    taken, columns = {*_SCHEMA.names, "errors", *_TSV_SCORES}, {}
    for role in ("src", "mt", "score", "tags", "source_tags"):
        taken.update(COLUMN_NAMES[role][0].split())
    for name, types in value_types.items():
        written = name
        while plain_name(written) in taken or (written != name and written in value_types):
            written = f"input_{written}"
        taken.add(written)
        kind = stated_types.get(name) or _ARROW_TYPES.get(frozenset(types - {NoneType}), pa.string())
        columns[name] = pa.field(written, kind)
    return columns


def write_jsonl(predictions: Iterable[Prediction], _: Carried, file: TextIO) -> None:
    for prediction in predictions:
        file.write(inert(json.dumps(prediction | {"input": _as_json(prediction["input"])}, ensure_ascii=False)) + "\n")


def _as_json(value: Any) -> Any:
    """With null for NaN, and text for a date or a decimal."""
    return to_jsonable_python(value, inf_nan_mode="null", bytes_mode="base64", fallback=str)


def _as_text(value: Any) -> str | None:
    value = _as_json(value)
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def write_tsv(predictions: Iterable[Prediction], carried: Carried, file: TextIO) -> None:
    """For a spreadsheet, so quoted as spreadsheets expect."""
    writer = csv.writer(file, "excel-tab", lineterminator="\n")
    carried_names = [spreadsheet_cell(column.name) for column in carried.values()]
    names = ["score", "src", "mt", "errors", *_TSV_LISTS, *_TSV_SCORES, "risk", "critical", "verdict", "issues"]
    writer.writerow([*names, *carried_names])
    for prediction in predictions:
        errors = " | ".join(span["text"] for span in prediction["spans"] or [])
        lists = [" ".join(map(without_spaces, prediction[name] or [])) for name in _TSV_LISTS]  # type: ignore[literal-required]
        others = [_as_text(prediction["input"].get(name)) or "" for name in carried]
        texts = map(spreadsheet_cell, (prediction["src"], prediction["mt"], errors, *lists))
        estimates = (*prediction["scores"].values(), prediction["risk"], prediction["critical"], prediction["verdict"])
        writer.writerow(
            [prediction["score"], *texts, *estimates, *map(spreadsheet_cell, [explanation(prediction), *others])]
        )


def write_view(predictions: Iterable[Prediction], _: Carried, file: TextIO) -> None:
    console = Console(file=file, soft_wrap=True)
    for number, prediction in enumerate(predictions, start=1):
        example = _as_example(prediction)
        score = "-" if example.score is None else f"{example.score:.3f}"
        console.print(f"{number:>5}  {score:>5} ", marked(example.src, example.source_tags), highlight=False)
        console.print(" " * 13, marked(example.mt, example.tags, example.gap_tags))
        if remarks := list(
            filter(
                None, [prediction["verdict"], "critical" if prediction["critical"] else None, explanation(prediction)]
            )
        ):
            console.print(
                " " * 13, inert(" | ".join(remarks)), style="bold", markup=False, highlight=False, emoji=False
            )


def write_parquet(predictions: Iterable[Prediction], carried: Carried, file: BinaryIO) -> None:
    with pq.ParquetWriter(file, pa.schema([*_SCHEMA, *carried.values()]), compression="zstd") as writer:
        for chunk in chunks(predictions, 2000):
            table = pa.Table.from_pylist(chunk, _SCHEMA)
            for name, column in carried.items():
                values = [prediction["input"].get(name) for prediction in chunk]
                values = list(map(_as_text, values)) if column.type == pa.string() else values
                table = table.append_column(column, pa.array(values, column.type))
            writer.write_table(table)


def write_wmt(predictions: Iterable[Prediction], out: Path, outputs: Outputs) -> None:
    write_labels(out, map(_as_example, predictions), outputs, with_words=True)


def write_wmt21(
    predictions: Iterable[Prediction], out: Path, outputs: Outputs, *, pair: str, size: int, parameters: int
) -> None:
    """A folder of WMT21's submission files. Each starts with the model's size in bytes and its parameter count."""
    for segment, prediction in enumerate(predictions):
        for name, rows in _submission_rows(segment, prediction).items():
            file = outputs.text(out / name)
            if segment == 0:
                file.write(f"{size}\n{parameters}\n")
            file.writelines(f"{pair}\tdirectqe\t{row}\n" for row in rows)


def _submission_rows(segment: int, prediction: Prediction) -> dict[str, list[str]]:
    rows = {} if prediction["score"] is None else {"predictions.txt": [f"{segment}\t{prediction['score']}"]}
    for name, kind, words, tags in (
        ("mt", "mt", prediction["words"], prediction["tags"]),
        ("gaps", "gap", ["gap"] * (len(prediction["words"]) + 1), prediction["gap_tags"]),
        ("src", "src", prediction["source_words"], prediction["source_tags"]),
    ):
        if tags is not None:
            tagged = enumerate(zip(map(without_spaces, words), tags, strict=True))
            rows[f"predictions_{name}.txt"] = [f"{kind}\t{segment}\t{i}\t{word}\t{tag}" for i, (word, tag) in tagged]
    return rows


def _as_example(prediction: Prediction) -> Example:
    tags, gap_tags, source_tags = map(
        bad_flags, (prediction["tags"], prediction["gap_tags"], prediction["source_tags"])
    )
    return Example(
        src=prediction["source_words"],
        mt=prediction["words"],
        score=prediction["score"],
        tags=tags,
        gap_tags=gap_tags,
        source_tags=source_tags,
    )
