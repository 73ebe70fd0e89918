"""`directqe init` and `directqe run`: the workflow from an installed package, in any folder."""

import argparse
import json
import os
import re
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NoReturn

import yaml

from directqe.config.loading import WORKFLOW_DIR, load_config
from directqe.config.pairs import Pair
from directqe.data.census import census, in_words
from directqe.data.locations import download_name, open_corpus
from directqe.errors import DirectQEError, unexpected
from directqe.prediction.locate import find_model
from directqe.storage import text_file
from directqe.text.display import inert
from directqe.workflow.forecast import WANTS_FORECAST

CONFIG_NAME = "directqe.yaml"
_USUAL_PARALLEL = "parallel.tsv"


def init(*, pair: str, parallel: str | None, qe: str | None, test: str | None, start_from: str, out: Path) -> None:
    """With no file named, and no parallel.tsv, the config is a form to fill in."""
    if out.exists():
        raise DirectQEError(f"{out} exists already, and was left as it is")
    is_form = not (parallel or qe or test or Path(_USUAL_PARALLEL).exists())
    if is_form or Path(_USUAL_PARALLEL).exists():
        parallel = parallel or _USUAL_PARALLEL
    values = {"pair": pair, "parallel": parallel or _USUAL_PARALLEL, "train": qe, "test": test}
    values["start_from"] = None if start_from in ("null", "none") else start_from
    quoted = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}  # which is YAML too
    text = Template((files("directqe.cli") / "template.yaml").read_text("utf-8")).substitute(quoted)
    if not parallel:
        text = text.replace("    parallel: #", "    parallel: [] #").replace("      - table:", "      # - table:")
    config = load_config(yaml.safe_load(text))
    if config.start_from:
        find_model(config.start_from)
    if not is_form:
        _check_files(config.pairs[0])
    with text_file(out) as file:
        file.write(text)
    print(f"Wrote {out}. Check it, then: directqe run" + ("" if out == Path(CONFIG_NAME) else f" --configfile {out}"))


def _check_files(pair: Pair) -> None:
    """As the prepare stage will, but of a long corpus only the start."""
    if any(map(download_name, pair.locations)):
        return
    from directqe.data.parallel import read_corpus
    from directqe.data.splits import read_splits

    read_splits(pair, Path())
    for corpus in pair.parallel:
        next(read_corpus(open_corpus(pair, corpus, Path()), corpus.tokenized), None)
    print(inert(in_words(pair, census(pair, Path()))))


def run(arguments: Sequence[str]) -> NoReturn:
    options = ["--snakefile", str(WORKFLOW_DIR / "Snakefile")]
    if not any(argument.startswith("--configfile") for argument in arguments) and (found := _find_config(arguments)):
        options = ["--configfile", str(found), *options]
    os.environ[WANTS_FORECAST] = "1"
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *options, *map(_shipped_if_absent, arguments)])


def _find_config(arguments: Sequence[str]) -> Path | None:
    """In this folder or, if there is none, in the one that Snakemake is told to work in."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    for folder in (Path(), parser.parse_known_args(arguments)[0].directory):
        found = sorted(path for path in folder.glob("*") if re.fullmatch(r"directqe\.ya?ml", path.name, re.IGNORECASE))
        if len(found) > 1:
            raise unexpected("config", "one file, or --configfile to choose", " and ".join(map(str, found)))
        if found:
            return found[0]
    return None


def _shipped_if_absent(argument: str) -> str:
    """So that configs/offline.yaml and profiles/slurm mean the same in any folder as in a checkout."""
    option, equals, path = argument.rpartition("=")
    is_shipped = path.startswith(("configs/", "profiles/")) and (WORKFLOW_DIR / path).exists()
    return f"{option}{equals}{WORKFLOW_DIR / path}" if is_shipped and not Path(path).exists() else argument
