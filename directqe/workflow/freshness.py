"""Which results are out of date, by the content of their inputs and their settings. File dates play no part."""

import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from directqe.config.pairs import Location, Pair
from directqe.data.locations import data_files, download_name
from directqe.data.prepared import Prepared
from directqe.errors import DirectQEError
from directqe.machine import cpu_count
from directqe.storage import MANIFEST, fingerprint
from directqe.text.display import inert
from directqe.workflow.plan import Plan
from directqe.workflow.receipts import Receipts, Step
from directqe.workflow.takeover import Takeover


class Freshness:
    def __init__(self, plan: Plan, steps: Sequence[Step]) -> None:
        """`steps` are those that the targets need, each after those that make its inputs."""
        self.plan, self.steps, self.receipts = plan, steps, Receipts(Path(plan.results))
        self._makers = {result: step for step in steps for result in step.outputs}
        firsts = (step for step in steps if step.stage in ("fetch", "prepare", "import_encoder"))
        self.user_inputs = [path for step in firsts for path in step.inputs if not path.is_relative_to(plan.downloads)]
        self._same_training_data: set[Step] = set()  # prepare steps that will leave what models learn from as it is
        self.stale: set[Step] = set()
        takeover = Takeover(plan, self.receipts)
        for step in steps:
            self._check_lineage(step)
            if not self._follows(step, self.stale):
                takeover.consider(step)
            if self._follows(step, self.stale) or self._is_stale(step):
                self.stale.add(step)
                if step.stage == "prepare" and self._keeps_training_data(step):
                    self._same_training_data.add(step)

    def with_followers(self, running: Collection[Step]) -> set[Step]:
        """Those steps, and all that their results shape."""
        closed = set(running)
        for step in self.steps:
            if self._follows(step, closed):
                closed.add(step)
        return closed

    def _follows(self, step: Step, running: Collection[Step]) -> bool:
        makers = (self._makers.get(path) for path in step.inputs)
        return any(maker in running and (step.sees_test or maker not in self._same_training_data) for maker in makers)

    def _check_lineage(self, step: Step) -> None:
        if step.stage == "evaluate" and (unmade := [path for path in step.inputs if path not in self._makers]):
            raise DirectQEError(f"{unmade[0]} can't be checked against the settings unless its rule is allowed to run")

    def _is_stale(self, step: Step) -> bool:
        reason = self._reason(step)
        if reason and step.outputs[0].exists():
            print(inert(f"{step.outputs[0]} is out of date: {reason}."), file=sys.stderr)
        return bool(reason)

    def _reason(self, step: Step) -> str | None:
        receipts = [self.receipts.read(result) for result in step.outputs]
        if not (receipt := receipts[0]) or None in receipts:
            return "nothing shows what it was made from"
        if receipt.settings != fingerprint(step.settings):
            return "its settings, or its stage's version, have changed"
        if len(step.inputs) != len(receipt.inputs):
            return "it has other inputs now"
        for path, now, then in zip(step.inputs, self.receipts.input_digests(step), receipt.inputs, strict=True):
            if now != then and (path.exists() or not self.receipts.is_prepared(path)):
                return f"{path} has changed"
        for result, written in zip(step.outputs, filter(None, receipts), strict=True):
            if result.is_dir() and (gone := [name for name in written.files if not (result / name).exists()]):
                return f"{gone[0]} is missing"
        return None

    def _keeps_training_data(self, step: Step) -> bool:
        """If no training file has changed, as when only the test set has, prepare a copy and see."""
        from directqe.data.prepare import prepare

        prepared, config = step.outputs[0], self.plan.config
        pair = self.plan.pairs[prepared.parent.name]
        downloaded = (location for location in pair.training_locations if location.is_remote)
        if not (prepared / MANIFEST).exists() or any(map(self._needs_fetching, downloaded)):
            return False
        with self._scratch_downloads(pair) as downloads:
            files = (file for location in pair.training_locations for file in data_files(pair, location, downloads))
            known = {value for entry in Prepared(prepared).manifest()["files"] for value in entry["sha256"].values()}
            if not known.issuperset(map(self.receipts.file_hash, files)):
                return False
            print(f"Checking whether the training data of {pair.name} stays the same...", file=sys.stderr)
            trial = downloads / "trial"
            prepare(
                pair=pair,
                settings=config.prepare,
                seed=config.seed,
                needs_parallel=step.settings["needs_parallel"],
                downloads=downloads,
                out=trial,
                threads=cpu_count(),
            )
            return self.receipts.training_digest(trial) == self.receipts.training_digest(prepared)

    def _needs_fetching(self, location: Location) -> bool:
        folder = Path(self.plan.downloads, download_name(location) or "")
        return self._makers.get(folder) in self.stale or not folder.exists()

    @contextmanager
    def _scratch_downloads(self, pair: Pair) -> Iterator[Path]:
        """A temporary folder that is as the downloads will be."""
        from directqe.data.fetch import fetch

        with tempfile.TemporaryDirectory(prefix="directqe-") as folder:
            for name, location in {download_name(location): location for location in pair.locations}.items():
                if name and self._needs_fetching(location):
                    fetch(location=location, out=Path(folder, name), mirror=self.plan.config.mirror)
                elif name:
                    Path(folder, name).symlink_to(Path(self.plan.downloads, name).resolve())
            yield Path(folder)
