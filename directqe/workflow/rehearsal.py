"""Whether a change, as of a test set, leaves a model's training data the same. It prepares a copy to see."""

import sys
from collections.abc import Callable
from pathlib import Path

from directqe.config.pairs import Location, Pair
from directqe.data.locations import data_files, download_name
from directqe.data.prepared import Prepared
from directqe.machine import cpu_count
from directqe.storage import MANIFEST
from directqe.workflow.pair_plan import PairPlan
from directqe.workflow.plan import Plan
from directqe.workflow.receipts import Receipts, Step


class Rehearsal:
    def __init__(self, plan: Plan, receipts: Receipts, will_be_remade: Callable[[Path], bool], folder: Path) -> None:
        """`folder` is a temporary one."""
        self._plan, self._receipts, self._will_be_remade = plan, receipts, will_be_remade
        self._folder, self._downloads = folder, folder / "_downloads"

    def keeps_training_data(self, step: Step) -> bool:
        """Of a prepare or a mix step that is to run."""
        if not (step.outputs[0] / MANIFEST).exists():
            return False
        owner = step.outputs[0].parent.name
        trial = self._prepare(self._plan.pairs[owner]) if step.stage == "prepare" else self._mix(owner, step)
        digest = self._receipts.training_digest
        return trial is not None and digest(trial) == digest(step.outputs[0])

    def _mix(self, model: str, step: Step) -> Path | None:
        from directqe.data.mix import mix

        pairs = {}
        for folder in step.inputs:
            pair = self._plan.pairs[folder.parent.name]
            if not (prepared := self._prepare(pair) if self._will_be_remade(folder) else folder):
                return None
            pairs[pair.name] = prepared
        mix(pairs=pairs, out=self._folder / model, **step.arguments)
        return self._folder / model

    def _prepare(self, pair: Pair) -> Path | None:
        """None if a training file has changed, so that there is no need to see."""
        from directqe.data.prepare import prepare

        if (trial := self._folder / pair.name).exists():
            return trial
        if not self._has_same_training_files(pair):
            return None
        print(f"Checking whether the training data of {pair.name} stays the same...", file=sys.stderr)
        self._download(pair.locations)
        prepare(
            pair=pair,
            settings=self._plan.config.prepare,
            seed=self._plan.config.seed,
            needs_parallel=PairPlan(self._plan, pair.name).prepare_settings()["needs_parallel"],
            downloads=self._downloads,
            out=trial,
            threads=cpu_count(),
        )
        return trial

    def _has_same_training_files(self, pair: Pair) -> bool:
        prepared, locations = Prepared(Path(self._plan.path(pair.name, "data"))), pair.training_locations
        if not (prepared.folder / MANIFEST).exists():
            return not locations
        if any(location.is_remote and self._will_be_remade(self._fetched(location)) for location in locations):
            return False
        self._download(locations)
        known = {value for entry in prepared.manifest()["files"] for value in entry["sha256"].values()}
        files = (file for location in locations for file in data_files(pair, location, self._downloads))
        return known.issuperset(map(self._receipts.file_hash, files))

    def _fetched(self, location: Location) -> Path:
        return Path(self._plan.downloads, download_name(location) or "")

    def _download(self, locations: list[Location]) -> None:
        """Make the temporary downloads as the run's will be."""
        from directqe.data.fetch import fetch

        self._downloads.mkdir(exist_ok=True)
        for location in filter(download_name, locations):
            fetched = self._fetched(location)
            if (copy := self._downloads / fetched.name).exists():
                continue
            if self._will_be_remade(fetched):
                fetch(location=location, out=copy, mirror=self._plan.config.mirror)
            else:
                copy.symlink_to(fetched.resolve())
