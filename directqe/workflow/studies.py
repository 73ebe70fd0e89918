"""The studies' variants. Each is the user's config with a few keys changed, and redoes only the stages they shape."""

import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from directqe.config.loading import merge
from directqe.config.settings import Baseline
from directqe.workflow.plan import Plan
from directqe.workflow.settings import Settings, settings

# The variants that each study compares; `main` is the user's own run. The noise study's depend on the config.
STUDIES = {
    "systems": ["main", "nmt", "plm"],
    "error_ratio": ["main", "nmt", "plm"],
    "pretraining_data": ["nmt", "nmt-on-pseudo"],
    "noise": [],
    "diversity": ["main", "one-round"],
    "information": ["main", "nmt"],
    "similarity": ["main", "nmt"],
}
_EVERY_SUBWORD = 10**6


class Variant(Plan):
    def __init__(self, name: str, main: Plan, overrides: Mapping[str, Any]) -> None:
        self._name, self._own = name, set[str]()  # the results that are not the main run's
        super().__init__(overrides)
        ours, theirs = self.config, main.config
        if ours.pseudo != theirs.pseudo:
            self._own |= {"pseudo", "pretrained", "members"}
        if ours.pseudo.noise != theirs.pseudo.noise:
            self._own.add("pseudo_held_out.parquet")
        if ours.predictor != theirs.predictor:
            self._own |= {"predictors", "members"}
        if self.start_from != main.start_from:
            self._own |= {"pretrained", "members"}
        if ours.finetune != theirs.finetune:
            self._own.add("members")

    def path(self, owner: str, path: str) -> str:
        is_own = PurePosixPath(path).parts[0] in self._own
        return super().path(owner, f"studies/variants/{self._name}/{path}" if is_own else path)


class StudyPlan:
    def __init__(self, main: Plan, overrides: Mapping[str, Any]) -> None:
        self._main, self._overrides, self._config = main, overrides, main.config

    def variant(self, w: Any) -> Plan:
        return self._variants[w.variant]

    @cached_property
    def _variants(self) -> dict[str, Plan]:
        config, studies = self._config, self._config.studies
        if config.models:
            sys.exit("Error: the studies compare models of one pair: leave out `models`")
        first = config.backbones[config.finetune.backbones[0]]
        has_data = config.pseudo.rounds and all(pair.qe.train and pair.pseudo for pair in config.pairs)
        if not has_data or first.estimator:
            sys.exit("Error: the studies need pseudo data, qe.train, and a first member that is not a baseline")
        passes = config.pretrain.epochs or config.pseudo.rounds
        changes = {
            "main": {},
            "nmt": self._baseline(studies.nmt),
            "plm": self._baseline(studies.plm),
            "nmt-on-pseudo": self._baseline(studies.nmt) | {"predictor": {"text": "pseudo"}},
            "one-round": {"pseudo": {"rounds": 1}, "pretrain": {"epochs": passes}},
        } | self._noise()
        anew = merge(self._overrides, {"start_from": None})
        return {name: Variant(name, self._main, merge(anew, change)) for name, change in changes.items()}

    def _baseline(self, baseline: Baseline) -> Settings:
        members = [{"backbone": baseline.backbone, "seed": member.seed} for member in self._main.members]
        training = baseline.model_dump(exclude={"backbone"}, exclude_none=True)
        return {"finetune": {"members": members, **training}, "predictor": {"text": "parallel"}}

    def _noise(self) -> Settings:
        usual = self._config.pseudo.masking.mask_rate
        changes: Settings = {
            f"rate-{rate:g}": {"pseudo": {"sources": None, "kind": "masking", "masking": {"mask_rate": rate}}}
            for rate in sorted({usual, *self._config.studies.noise_rates})
        }
        changes[f"random-{usual:g}"] = {
            "pseudo": {"sources": None, "kind": "masking", "top_k": _EVERY_SUBWORD, "draw": "uniform"}
        }
        return changes

    def compared(self, w: Any) -> dict[str, dict[str, Any]]:
        """The folders of each system. Only one study looks past a system's first member."""
        systems = {}
        for name in STUDIES[w.study] or self._noise():
            plan = self._variants[name]
            folders = plan.model(w).members()
            members = [
                {"folder": a, "backbone": b} for a, b in zip(folders["members"], folders["backbones"], strict=True)
            ]
            start = plan.model(w).pretrained(plan.members[0].backbone)
            systems[name] = {
                "members": members if w.study == "systems" else members[:1],
                "start": start and members[0] | {"folder": start},
            }
        return systems

    def inputs(self, w: Any) -> list[str]:
        stored = [
            detector for system in self.compared(w).values() for detector in (*system["members"], system["start"])
        ]
        return list(dict.fromkeys(path for detector in stored if detector for path in detector.values()))

    def settings(self, w: Any) -> Settings:
        return settings("study", name=w.study, seed=self._config.seed)
