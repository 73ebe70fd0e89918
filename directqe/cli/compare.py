"""`directqe compare`: MT systems ranked on the same sources."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from directqe.cli.inputs import open_input, rereadable
from directqe.cli.scorer import Scorer
from directqe.errors import DirectQEError, unexpected
from directqe.evaluation.compare import Standing, rank
from directqe.formats.columns import parse_columns
from directqe.formats.record import Document, Record
from directqe.outputs import command_outputs
from directqe.prediction.result import badness, score_of
from directqe.prediction.segments import survey
from directqe.streams import chunks
from directqe.text.display import inert
from directqe.text.words import sentence_key


def compare(
    scorer: Scorer, systems: Sequence[str], src: Path | None, table: Path | None, *, best: Path | None, force: bool
) -> list[Standing]:
    """A system is a file of translations of `src`, a column of `table`, or, with neither, a file of both sides."""
    if src and table:
        raise DirectQEError("give either --src or --table")
    if len(set(systems)) < max(len(systems), 2):
        raise unexpected("compare", "two or more different files or columns of translations", ", ".join(systems))
    files = {"table": table} if table else {f"system {name}": Path(name) for name in systems}
    files |= {"src": src} if src else {}
    with (
        command_outputs("compare", [best] if best else [], [*files.values(), *scorer.files], force) as outputs,
        rereadable(files) as copies,
    ):
        documents = [_open_system(name, copies, scorer) for name in systems]
        total = sum(survey(document, scorer.tokenized).rows for document in documents)
        if not sum(record.has("src") for record in _row_by_row(documents)):  # which also checks that they match
            raise unexpected(documents[0].path, "at least one sentence", "none")
        scores = []
        for row in chunks(scorer.predict(_row_by_row(documents), total), len(systems)):
            if any(prediction["src"].strip() or prediction["mt"].strip() for prediction in row):
                scores.append([score_of(prediction) for prediction in row])
            if best:
                outputs.text(best).write(re.sub("\r?\n", " ", min(row, key=badness)["mt"]) + "\n")
    return rank(systems, np.array(scores))


def _open_system(name: str, files: dict[str, Path], scorer: Scorer) -> Document:
    if "table" in files:
        columns = {**scorer.reading.columns, **parse_columns({"mt": name})}
        return open_input(files, replace(scorer.reading, columns=columns))
    path = files[f"system {name}"]
    return open_input({"src": files["src"], "mt": path} if "src" in files else {"table": path}, scorer.reading)


def _row_by_row(documents: Sequence[Document]) -> Iterator[Record]:
    """Each system's record of the first source, then of the second."""
    for row in zip_longest(*documents):
        first = next(record for record in row if record)
        if None in row:
            if any(record and (record.has("src") or record.has("mt")) for record in row):
                raise unexpected(documents[row.index(None)].path, f"a row for {first.place}", "fewer rows")
            continue
        for record in row:
            source = record.text("src")
            if source != first.text("src") and sentence_key([source]) != sentence_key([first.text("src")]):
                raise unexpected(record.place, f"the source of {first.place}", repr(source[:80]))
        yield from row


def show(standings: Sequence[Standing], as_json: bool) -> None:
    print(inert(json.dumps(standings, indent=2, ensure_ascii=False) if as_json else _table(standings)))


def _table(standings: Sequence[Standing]) -> str:
    lines = ["rank  score   95% interval   best lines  p vs next  system"]
    for place, standing in enumerate(standings, start=1):
        low, high = standing["interval"] or (0, 0)
        p_value = f"{standing['p_values'][standings[place]['system']]:.3f}" if place < len(standings) else ""
        figures = f"{standing['score']:.4f}  {low:.4f}-{high:.4f}  {standing['best_lines']:>10}  {p_value:>9}"
        lines.append(f"{place:>4}  {figures}  {standing['system']}")
    return "\n".join(lines)
