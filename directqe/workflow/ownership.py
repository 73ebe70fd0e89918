"""Snakemake deletes a job's outputs before it runs. Nothing of the user's may be among them."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from directqe.data.prepared import PART_NAME
from directqe.errors import DirectQEError
from directqe.storage import MANIFEST, is_stamped
from directqe.workflow.receipts import MARKER, Receipts, Step

_LITTER = re.compile(rf"{MARKER}|\.snakemake_timestamp|\.DS_Store|Thumbs\.db|\._.*|\.nfs.*")
# With no receipt to go by: the names of the files in a folder that has a manifest, and of the predictions
_OUR_NAMES = re.compile(
    r"((members|backbones)/\d+/)?"
    r"((directqe|curves|thresholds|tokenizer|lexicon)\.json|(weights|ranges|initial|embeddings|aligner|seen)\.safetensors|README\.md)"
    rf"|{PART_NAME}\.parquet"
)
_PREDICTIONS = re.compile(r"(dev|test)(-.+)?\.(hter|tags|source_tags|critical)")


def check_outputs(running: Collection[Step], user_inputs: Collection[Path], receipts: Receipts) -> None:
    inputs = {path.resolve() for path in user_inputs}
    for step in running:
        for result in filter(Path.exists, step.outputs):
            held = [path for path in inputs if path.is_relative_to(result.resolve())]
            if foreign := held or list(_foreign_files(step, result, receipts)):
                raise DirectQEError(
                    f"This run would replace {result}, and with it {foreign[0]}, which is an input or is not as "
                    "directqe wrote it. Move that file elsewhere, or choose another results_dir."
                )


def _foreign_files(step: Step, result: Path, receipts: Receipts) -> Iterator[Path]:
    receipt = receipts.read(result)
    for file in (result, *sorted(result.rglob("*"))):
        name = file.relative_to(result).as_posix()
        if not file.is_file() or _LITTER.fullmatch(file.name) or not file.stat().st_size or step.stage == "fetch":
            continue
        if receipt and file.suffix != ".html":  # the studies rewrite the page
            is_ours = receipt.files.get(name) == receipts.file_hash(file)
        else:
            is_ours = _looks_like_ours(result, file, name)
        if not is_ours:
            yield file


def _looks_like_ours(result: Path, file: Path, name: str) -> bool:
    if result.name == "predictions":
        return bool(_PREDICTIONS.fullmatch(name)) and (result.with_name("model") / MANIFEST).exists()
    if result.is_dir():
        return bool(_OUR_NAMES.fullmatch(name)) and (result / MANIFEST).exists()
    return file.parent.name == "studies" or is_stamped(file)
