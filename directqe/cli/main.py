"""The commands and their options."""

import gc
import json
import logging
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from directqe import DEFAULT_MODEL
from directqe.errors import DirectQEError
from directqe.text.display import inert

if TYPE_CHECKING:
    from directqe.cli.scorer import Scorer

app = typer.Typer(
    help="Machine-translation quality estimation by the DirectQE method. A score of 0 is good, and 1 is bad.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_FOUND_CRITICAL = 3  # an error exits with 1, and a wrong option with 2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Python's default collects garbage hundreds of times while torch is imported

Format = StrEnum("Format", ["jsonl", "tsv", "parquet", "wmt", "wmt21", "view", "html"])
Precision = StrEnum("Precision", ["auto", "int8", "bf16", "fp32"])
Device = Annotated[str | None, Option(help="cpu, cuda, cuda:N or mps. By default, a GPU if there is one.")]
ModelName = Annotated[
    str, Argument(metavar="[MODEL]", help="A shipped model's name, a folder, or a Hugging Face repository.")
]
Sources = Annotated[Path | None, Option(help="Sources, one a line.")]
Translations = Annotated[Path | None, Option(help="Their translations.")]
Table = Annotated[
    Path | None,
    Option(
        "--table",
        "--tsv",
        help="One file with both sides: TSV, CSV, JSONL, Parquet, xlsx, TMX, XLIFF or PO. With no input named, stdin.",
    ),
]
Columns = Annotated[str | None, Option(help="Which are which, by name or by number from 1: src=3,mt=4.")]
Pair = Annotated[str | None, Option(help="The two languages, such as en-de, if not those of the file or the model.")]
Force = Annotated[bool, Option("--force", help="Replace outputs that this command did not write. Never an input.")]
Tokenized = Annotated[bool, Option("--tokenized", help="The text is already tokenised, with spaces between its words.")]
Encoding = Annotated[str, Option(help="Of the input files.")]


@app.command()
def init(
    pair: Annotated[str, Option(help="Source and target language codes.")] = "en-de",
    parallel: Annotated[
        str | None, Option(help="Parallel text: a TSV, a TMX or another table. By default, any parallel.tsv.")
    ] = None,
    qe: Annotated[str | None, Option(help="Post-edits or labels: a table, XLIFF or a WMT prefix.")] = None,
    test: Annotated[str | None, Option(help="More of those, only to score the model on.")] = None,
    start_from: Annotated[str, Option(help="The model to go on from, or null for the encoder.")] = DEFAULT_MODEL,
    out: Path = Path("directqe.yaml"),
) -> None:
    """Check your files, and write a commented config for them."""
    from directqe.cli import project

    project.init(pair=pair, parallel=parallel, qe=qe, test=test, start_from=start_from, out=out)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the workflow here. All arguments go to Snakemake.

    The config is --configfile, or else directqe.yaml or directqe.yml, or else the sample. It says which.
    """
    from directqe.cli import project

    project.run(context.args)


@app.command()
def predict(
    model: ModelName = DEFAULT_MODEL,
    src: Sources = None,
    mt: Translations = None,
    table: Table = None,
    columns: Columns = None,
    pair: Pair = None,
    format: Annotated[Format | None, Option(help="By default, what --out ends in, or else jsonl.")] = None,
    out: Annotated[
        Path | None,
        Option(
            help="A file, a prefix for wmt, or a folder for wmt21. Else stdout. With .html, a page for reviewers. "
            "With the ending of an XLIFF, TMX, PO or xlsx input, a copy of it that has the results."
        ),
    ] = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The verdict is pass up to this score, unless critical; else review.")
    ] = None,
    fail_on_critical: Annotated[
        bool,
        Option(
            "--fail-on-critical", help=f"Name each critical segment, and exit with {_FOUND_CRITICAL} if there is one."
        ),
    ] = False,
    glossary: Annotated[Path | None, Option(help="Terms and their translations, in any format of --table.")] = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
    device: Device = None,
    precision: Precision = Precision.auto,
    force: Force = False,
) -> None:
    """Score translations and tag their words: one result for each row of the input, in order."""
    from directqe.cli.inputs import input_files
    from directqe.cli.predict import Gate, format_by_name, predict

    files, gate = input_files(table, src=src, mt=mt), Gate() if fail_on_critical else None
    scorer = _scorer(model, columns, pair, encoding, tokenized, device, precision, glossary, threshold)
    predict(scorer, files, format or format_by_name(out), out, force, gate)
    if gate and gate.critical:
        raise typer.Exit(_FOUND_CRITICAL)


@app.command()
def threshold(
    model: ModelName = DEFAULT_MODEL,
    table: Annotated[
        Path | None, Option("--table", "--tsv", help="MT with its post-edits or HTER, which the model has not seen.")
    ] = None,
    max_hter: Annotated[
        float | None, Option(min=0, max=1, help="A segment with a higher HTER is unacceptable. By default 0.3.")
    ] = None,
    unacceptable: Annotated[
        str | None, Option(metavar="COLUMN", help="In place of HTER, a column that says yes for an unacceptable one.")
    ] = None,
    risk: Annotated[
        float | None, Option(help="The share of those to bear among the ones that pass. By default 0.1.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every threshold.")] = False,
    columns: Columns = None,
    pair: Pair = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
    device: Device = None,
    precision: Precision = Precision.auto,
) -> None:
    """Find the score up to which segments can skip post-editing, at a risk that you choose."""
    from directqe.cli.inputs import input_files
    from directqe.cli.threshold import choose_threshold, show

    files, scorer = input_files(table), _scorer(model, columns, pair, encoding, tokenized, device, precision)
    show(choose_threshold(scorer, files, max_hter=max_hter, column=unacceptable, risk=risk), as_json)


@app.command()
def serve(
    model: ModelName = DEFAULT_MODEL,
    host: Annotated[str, Option(help="Any but a loopback address needs a token in DIRECTQE_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    device: Device = None,
    precision: Precision = Precision.auto,
) -> None:
    """Answer POST /predict over HTTP. It needs the extra `serve`."""
    from directqe.cli.serve import serve

    serve(_scorer(model, None, None, "utf-8", False, device, precision), host, port)


@app.command("filter")
def filter_pairs(
    keep: Annotated[Path, Option(help="The good pairs, in the input's format. With --src and --mt, a prefix.")],
    rest: Annotated[Path, Option(help="All other pairs, in the same form.")],
    model: ModelName = DEFAULT_MODEL,
    src: Sources = None,
    mt: Translations = None,
    table: Table = None,
    columns: Columns = None,
    pair: Pair = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="Keep pairs that score at most this, unless critical.")
    ] = None,
    share: Annotated[float | None, Option(min=0, max=1, help="Keep this share of the pairs, the best.")] = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
    device: Device = None,
    precision: Precision = Precision.auto,
    force: Force = False,
) -> None:
    """Split a parallel corpus into its good part and the rest."""
    from directqe.cli.filter import filter_pairs
    from directqe.cli.inputs import input_files

    files = input_files(table, src=src, mt=mt)
    scorer = _scorer(model, columns, pair, encoding, tokenized, device, precision)
    filter_pairs(scorer, files, keep, rest, threshold=threshold, share=share, force=force)


@app.command()
def compare(
    systems: Annotated[
        list[str],
        Argument(
            metavar="[MODEL] SYSTEMS...",
            help="Any model, then files of translations of --src; columns of --table; or else files with both sides.",
        ),
    ],
    src: Annotated[Path | None, Option(help="The sources that they all translate.")] = None,
    table: Annotated[Path | None, Option(help="A table of the sources, with a column for each system.")] = None,
    columns: Columns = None,
    pair: Pair = None,
    best: Annotated[Path | None, Option(help="Write the best translation of each line here.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with a p-value for every two systems.")] = False,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
    device: Device = None,
    precision: Precision = Precision.auto,
    force: Force = False,
) -> None:
    """Rank MT systems, with paired bootstrap significance."""
    from directqe.cli.compare import compare, show
    from directqe.prediction.locate import names_a_model

    model, *systems = systems if names_a_model(systems[0]) else [DEFAULT_MODEL, *systems]
    scorer = _scorer(model, columns, pair, encoding, tokenized, device, precision)
    show(compare(scorer, systems, src, table, best=best, force=force), as_json)


@app.command()
def label(
    out: Annotated[Path, Option(metavar="PREFIX", help="Writes PREFIX.tags, .hter and, for raw text, .words.")],
    mt: Annotated[Path | None, Option(help="Machine translations, one a line.")] = None,
    pe: Annotated[Path | None, Option(help="Their post-edits.")] = None,
    table: Annotated[Path | None, Option(help="A table or an XLIFF file that has both.")] = None,
    columns: Columns = None,
    language: Annotated[str | None, Option(help="Of raw text, such as zh-CN, if the file does not say.")] = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Compute WMT's tags and HTER from post-edits."""
    from directqe.cli.inputs import input_files, open_input, reading_of
    from directqe.data.label import label_document
    from directqe.data.wmt import label_paths
    from directqe.formats.record import LABELLING
    from directqe.outputs import command_outputs
    from directqe.text.languages import require_tag

    if tokenized and language:
        raise DirectQEError("give either --tokenized or, for raw text, --language (such as zh)")
    files, reading = input_files(table, mt=mt, pe=pe), reading_of(LABELLING, columns, None, encoding)
    reading = replace(reading, languages=(None, language and require_tag(language, "--language")))
    with command_outputs("label", label_paths(out), list(files.values()), force) as outputs:
        label_document(open_input(files, reading), out, outputs, tokenized)


@app.command()
def evaluate(
    gold: Annotated[
        list[str],
        Option(metavar="PATH", help="A table, a WMT prefix, or a file of labels, such as mt=FILE. May be repeated."),
    ],
    pred: Annotated[list[str], Option(metavar="PATH", help="The same, a WMT submission, or what `predict` wrote.")],
    columns: Annotated[str | None, Option(help="Of the gold table, by name or number: score=z_mean.")] = None,
    pair: Annotated[str | None, Option(help="Tokenises raw text, and chooses among the pairs of a file.")] = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Score any system's predictions with WMT's metrics."""
    from directqe.cli.inputs import reading_of
    from directqe.evaluation.files import evaluate_documents, open_labels
    from directqe.formats.record import EVALUATION

    gold_labels = open_labels(gold, reading_of(EVALUATION, columns, pair, encoding))
    predictions = open_labels(pred, reading_of(EVALUATION, None, pair, encoding))
    print(json.dumps(evaluate_documents(gold_labels, predictions, tokenized), indent=2))


@app.command()
def inspect(
    path: Annotated[Path, Argument(help="A shard, or a folder of shards.")],
    examples: Annotated[int, Option(min=0, help="How many to show.")] = 5,
    seed: Annotated[int, Option(min=0, help="Chooses the examples.")] = 1,
) -> None:
    """Show pseudo data's statistics, and examples beside their references."""
    from directqe.cli.inspect import show

    show(path, examples, seed)


def _scorer(
    model: str,
    columns: str | None,
    pair: str | None,
    encoding: str,
    tokenized: bool,
    device: str | None,
    precision: str,
    glossary: Path | None = None,
    threshold: float | None = None,
) -> Scorer:
    from directqe.cli.inputs import reading_of
    from directqe.cli.scorer import Scorer
    from directqe.formats.record import SCORING

    reading = reading_of(SCORING, columns, pair, encoding)
    return Scorer(model, reading, tokenized, device, precision, glossary, threshold)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    log = logging.getLogger("directqe")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        app()
    except (DirectQEError, OSError) as error:
        sys.exit(f"Error: {inert(str(error))}")
    finally:
        gc.freeze()  # or Python would spend half a second on torch's objects as it exits
