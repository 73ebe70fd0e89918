"""Which results are out of date, by the content of their inputs and their settings. File dates play no part."""

import sys
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from directqe.errors import DirectQEError
from directqe.storage import fingerprint
from directqe.text.display import inert
from directqe.workflow.plan import Plan
from directqe.workflow.receipts import Receipts, Step
from directqe.workflow.rehearsal import Rehearsal
from directqe.workflow.takeover import Takeover


class Freshness:
    def __init__(self, plan: Plan, steps: Sequence[Step]) -> None:
        """`steps` are those that the targets need, each after those that make its inputs."""
        self.plan, self.steps, self.receipts = plan, steps, Receipts(Path(plan.results))
        self._makers = {result: step for step in steps for result in step.outputs}
        firsts = (step for step in steps if step.stage in ("fetch", "prepare", "import_encoder"))
        self.user_inputs = [path for step in firsts for path in step.inputs if not path.is_relative_to(plan.downloads)]
        self._same_training_data: set[Step] = set()  # stale steps that will leave what models learn from as it is
        self.stale: set[Step] = set()
        with tempfile.TemporaryDirectory(prefix="directqe-") as folder:
            self._find_stale(Rehearsal(plan, self.receipts, self._will_be_remade, Path(folder)))

    def _will_be_remade(self, result: Path) -> bool:
        return self._makers.get(result) in self.stale or not result.exists()

    def _find_stale(self, rehearsal: Rehearsal) -> None:
        takeover = Takeover(self.plan, self.receipts)
        for step in self.steps:
            self._check_lineage(step)
            if not self._follows(step, self.stale):
                takeover.consider(step)
            if self._follows(step, self.stale) or self._is_stale(step):
                self.stale.add(step)
                if step.stage in ("prepare", "mix") and rehearsal.keeps_training_data(step):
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
        given = [member.backbone_folder for member in self.plan.start_members.values()]
        unmade = [path for path in step.inputs if path not in self._makers and path not in given]
        if step.stage == "evaluate" and unmade:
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
