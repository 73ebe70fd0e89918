"""Results of version 0.1, which have no receipts. Those that eval.json's provenance proves current are given one."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from directqe.config.pairs import Pair
from directqe.data.locations import data_files
from directqe.data.prepared import Prepared
from directqe.errors import DirectQEError
from directqe.example import Example
from directqe.migration import upgrade_backbone
from directqe.storage import MANIFEST, WEIGHTS, read_json
from directqe.targets import labelled_targets
from directqe.text.words import sentence_key
from directqe.workflow.layout import Layout
from directqe.workflow.plan import Plan
from directqe.workflow.receipts import Receipts, Step

_BEFORE_FINE_TUNING = ("prepare", "vocabulary_size", "backbones", "generator", "pseudo", "pretrain", "predictor")
# The parts of the config that must be as eval.json recorded them. The other stages are quick, and run again.
_SHAPED_BY = {
    "prepare": ("prepare",),
    **dict.fromkeys(
        ("train_vocabulary", "train_generator", "fit", "generate", "collect", "pretrain", "train_predictor"),
        _BEFORE_FINE_TUNING,
    ),
    **dict.fromkeys(("finetune", "ensemble"), (*_BEFORE_FINE_TUNING, "finetune")),
    **dict.fromkeys(("teach", "distill"), (*_BEFORE_FINE_TUNING, "finetune", "distill")),
}
_COPYING_SECONDS = 600  # that a copy of the results, which gives each file a new date, may have taken


class Takeover:
    def __init__(self, plan: Plan, receipts: Receipts) -> None:
        self._plan, self._receipts = plan, receipts

    def consider(self, step: Step) -> None:
        """Give the step's results a receipt, if they have none and are proved current."""
        if self._receipts.read(step.outputs[0]):
            return
        earlier = filter(None, map(self._receipts.read, step.inputs))
        if all(receipt.taken_over for receipt in earlier) and self._is_current(step):
            self._receipts.issue(step, self._receipts.input_digests(step), taken_over=True)

    def _is_current(self, step: Step) -> bool:
        result = step.outputs[0]
        top, *rest = result.relative_to(self._receipts.results).parts
        if step.stage in ("fetch", "import_encoder"):
            return result.exists() and self._is_same_copy(step)
        record = self._receipts.results / top / ("distilled/eval.json" if rest[0] == "distilled" else "eval.json")
        if step.stage not in _SHAPED_BY or top not in self._plan.pairs:
            return False
        if rest[0] == "studies" or not (evaluation := _old_evaluation(record)):
            return False
        if result.exists() and result.stat().st_mtime > record.stat().st_mtime + _COPYING_SECONDS:
            return False  # from a later run that never reached eval.json
        prepared = Prepared(self._receipts.results / top / "data")
        if not self._has_same_settings(step, evaluation) or not _is_what_was_used(prepared, evaluation):
            return False
        if step.stage == "prepare":
            return self._has_same_data(self._plan.pairs[top], prepared)
        if step.stage in ("finetune", "ensemble") and not self._is_in_model(step, record.with_name("model")):
            return False
        return step.stage != "ensemble" or (
            evaluation["description"] == step.settings["description"] and not step.settings["thresholds"]
        )

    def _has_same_settings(self, step: Step, evaluation: Mapping[str, Any]) -> bool:
        provenance = evaluation["provenance"]
        backbones = {name: upgrade_backbone(used) for name, used in provenance["settings"]["backbones"].items()}
        then = Layout(provenance["settings"] | {"backbones": backbones})  # with the defaults of keys that are newer
        recorded, now = (layout.all_settings("distill" in provenance["settings"]) for layout in (then, self._plan))
        is_same = all(recorded.get(part) == now.get(part) for part in _SHAPED_BY[step.stage])
        return is_same and provenance["seed"] == self._plan.config.seed

    def _has_same_data(self, pair: Pair, prepared: Prepared) -> bool:
        manifest, downloads = prepared.manifest(), Path(self._plan.downloads)
        files = (data_files(pair, location, downloads) for location in pair.locations)
        hashes = [sorted(map(self._receipts.file_hash, paths)) for paths in files]
        return (
            hashes == [sorted(entry["sha256"].values()) for entry in manifest["files"]]
            and (manifest["languages"], manifest["score"]) == (list(pair.languages), pair.qe.score.described())
            and pair.qe.score.is_hter  # format 1 keeps any kind of score in HTER's column
            and (manifest["dev"] == "given") == bool(pair.qe.dev)
            and prepared.test_sets() == pair.qe.test_sets
            and not any(corpus.columns or (corpus.table and corpus.table.columns) for corpus in pair.parallel)
            and _was_read_rightly(pair, prepared, downloads)
        )

    def _is_in_model(self, step: Step, model: Path) -> bool:
        """Whether the members are the ones that were assembled, and so scored."""
        assembled = {self._receipts.file_hash(file) for file in model.glob(f"members/*/{WEIGHTS}")}
        members = [folder / WEIGHTS for folder in (step.outputs if step.stage == "finetune" else step.inputs)]
        return bool(assembled) and all(self._receipts.file_hash(file) in assembled for file in members if file.exists())

    def _is_same_copy(self, step: Step) -> bool:
        """A URL is in its download's name, and a Hub name in eval.json. A local file or folder is copied again."""
        result = step.outputs[0]
        records = (_old_evaluation(self._receipts.results / name / "eval.json") for name in self._plan.pairs)
        recorded = [evaluation["provenance"]["settings"]["backbones"] for evaluation in records if evaluation]
        if not recorded or (step.stage == "fetch" and not step.inputs):
            return bool(recorded)
        if not step.inputs:
            return any(
                backbones.get(result.name, {}).get("name") == step.settings["identity"] for backbones in recorded
            )
        with tempfile.TemporaryDirectory(prefix="directqe-") as folder:
            if step.stage == "import_encoder":
                from directqe.models.importing import import_encoder, is_same_encoder

                import_encoder(name=str(step.inputs[0]), out=Path(folder, "copy"))
                return is_same_encoder(Path(folder, "copy"), result)
            from directqe.data.fetch import fetch

            fetch(location=self._plan.fetched[result.name], out=Path(folder, "copy"))
            return self._receipts.files(Path(folder, "copy")) == self._receipts.files(result)


def _old_evaluation(path: Path) -> dict[str, Any] | None:
    try:
        evaluation: dict[str, Any] = read_json(path)
        return evaluation if evaluation["provenance"]["versions"]["directqe"].startswith("0.1.") else None
    except OSError, DirectQEError, KeyError, TypeError:
        return None


def _is_what_was_used(prepared: Prepared, evaluation: Mapping[str, Any]) -> bool:
    """The data may have been prepared anew since."""
    manifest = prepared.manifest() if (prepared.folder / MANIFEST).exists() else {}
    return all(manifest.get(key) == recorded for key, recorded in evaluation["provenance"]["data"].items())


def _was_read_rightly(pair: Pair, prepared: Prepared, downloads: Path) -> bool:
    """Version 0.1 could take the wrong column, or learn nothing because one row had no labels."""
    from directqe.data.splits import read_splits

    now = [example for split in read_splits(pair, downloads).by_name.values() for example in split.examples]
    train, dev, test = (prepared.examples(split) for split in ("train", "dev", "test"))
    then, same_words = train + dev + test, {(*example.src, *example.mt) for example in now}
    return (
        set(map(_reading, then)) <= set(map(_reading, now))
        and all(map(labelled_targets, train + dev))
        and 2 * sum((*example.src, *example.mt) in same_words for example in then) >= len(then)
    )


def _reading(example: Example) -> tuple[object, ...]:
    """Which texts and labels a row was given, however its text was tokenised."""
    texts = (sentence_key(words or []) for words in (example.src, example.mt, example.ref))
    labels = (example.score, example.tags, example.gap_tags, example.source_tags)
    return *texts, *(not label and label != 0 for label in labels)
