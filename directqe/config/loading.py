"""From YAML layers to a checked config."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import (
    ValidationError,
)

from directqe.config.whole import Config
from directqe.errors import DirectQEError, unexpected

_PACKAGE = Path(__file__).parents[1]
# A wheel keeps the Snakefile, the presets and the sample inside the package; a checkout, beside it.
WORKFLOW_DIR = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def load_config(overrides: Mapping[str, Any]) -> Config:
    """config.yaml, then any preset that `overrides` extends, then `overrides`."""
    merged = merge(read_yaml(WORKFLOW_DIR / "config.yaml"), _with_preset(overrides))
    try:
        return Config.model_validate(merged)
    except ValidationError as error:
        raise DirectQEError("\n".join(_explain(problem) for problem in error.errors())) from None


def _with_preset(overrides: Mapping[str, Any]) -> dict[str, Any]:
    changes = {key: value for key, value in overrides.items() if key != "extends"}
    if "extends" not in overrides:
        return changes
    presets = {path.stem: path for path in sorted((WORKFLOW_DIR / "configs").glob("*.yaml"))}
    if str(overrides["extends"]) not in presets:
        raise unexpected("config key extends", f"one of {', '.join(presets)}", repr(overrides["extends"]))
    return merge(_with_preset(read_yaml(presets[overrides["extends"]])), changes)


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML lets the last of two equal keys win, and drops the other's settings without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, lines = super().compose_mapping_node(anchor), dict[str, int]()
        for key, _ in node.value:
            line = key.start_mark.line + 1
            if isinstance(key.value, str) and key.value in lines:
                where = f"{key.start_mark.name}, line {line}"
                raise unexpected(where, "each key once", f"{key.value} again, as on line {lines[key.value]}")
            lines[str(key.value)] = line
        return node


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = yaml.load(file, _UniqueKeyLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise unexpected(path, "YAML", " ".join(str(error).split())) from None
    if not isinstance(content, dict):
        raise unexpected(path, "keys with values, as in config.yaml", "none")
    return content


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As Snakemake merges config files: mappings key by key, and all else whole."""
    merged = dict(base)
    for key, value in changes.items():
        both_mappings = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        is_null = value in ("null", "None")  # nested --config values arrive as text
        merged[key] = merge(base[key], value) if both_mappings else None if is_null else value
    return merged


def _explain(problem: Mapping[str, Any]) -> str:
    where = "config key " + ".".join(map(str, problem["loc"])) if problem["loc"] else "config"
    match problem["type"]:
        case "extra_forbidden":
            return f"{where}: unknown key. config.yaml lists the keys that exist."
        case "missing":
            return f"{where}: missing"
        case "value_error":
            return f"{where}: {problem['ctx']['error']}"
        case _:
            return f"{where}: {problem['msg']}, found {problem['input']!r}"
