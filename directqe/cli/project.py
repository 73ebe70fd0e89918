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
from directqe.errors import DirectQEError, unexpected
from directqe.storage import text_file

CONFIG_NAME = "directqe.yaml"


def init(pair: str, parallel: str, qe: str | None, out: Path) -> None:
    if out.exists():
        raise DirectQEError(f"{out} exists already, and was left as it is")
    template = Template((files("directqe.cli") / "template.yaml").read_text("utf-8"))
    quoted = {"pair": pair, "parallel": parallel, "train": qe}  # a JSON string is a YAML string too
    text = template.substitute({name: json.dumps(value, ensure_ascii=False) for name, value in quoted.items()})
    load_config(yaml.safe_load(text))
    with text_file(out) as file:
        file.write(text)
    print(f"Wrote {out}. Check it, then: directqe run" + ("" if out == Path(CONFIG_NAME) else f" --configfile {out}"))


def run(arguments: Sequence[str]) -> NoReturn:
    options = ["--snakefile", str(WORKFLOW_DIR / "Snakefile")]
    if not any(argument.startswith("--configfile") for argument in arguments) and (found := _find_config(arguments)):
        options = ["--configfile", str(found), *options]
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
