"""What eval.json says of the data, the settings and the code behind its scores."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from directqe import __version__
from directqe.storage import MANIFEST, fingerprint, read_json

_LIBRARIES = ("torch", "transformers", "tokenizers", "sentencepiece", "sacremoses", "rjieba", "numpy")
_ABOUT_DATA = ("files", "qe", "labels", "parallel", "unlabelled", "score", "scales", "pairs")


def provenance(
    data: Mapping[str, Any], settings: Mapping[str, Any], encoders: Mapping[str, Path], seed: int
) -> dict[str, Any]:
    """`data` is the prepared data's manifest, and `encoders` has the folder of each pretrained backbone."""
    revisions = {
        name: read_json(folder / MANIFEST).get("revision") for name, folder in encoders.items() if folder.exists()
    }
    return {
        "data": {key: data[key] for key in _ABOUT_DATA if key in data},
        "settings": dict(settings),
        "encoder_revisions": revisions,
        "code": fingerprint(_source_files())[:16],
        "versions": {"directqe": __version__} | {library: version(library) for library in _LIBRARIES},
        "seed": seed,
    }


def _source_files() -> list[Path]:
    """The package's, which are the same in a checkout and in a wheel."""
    package = Path(__file__).parents[1]
    return sorted(file for file in package.rglob("*.py") if not file.is_relative_to(package / "bundled"))
