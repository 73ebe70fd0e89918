"""What all of a run's pairs and models share: the config, the results folder, and what each member is built on."""

from collections.abc import Mapping
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from directqe.config.loading import load_config
from directqe.config.settings import USUAL_BACKBONE, BackboneSettings, Member
from directqe.errors import DirectQEError
from directqe.prediction.locate import StoredMember, find_model, stored_members
from directqe.workflow.settings import Settings, portable_backbone

_USUAL_MEMBERS = 2
_UNCOMPARED = {"learning_rate", "dropout", "adapter_rank", "revision"}  # a member of start_from keeps its own


class ResolvedMember(NamedTuple):
    backbone: str  # a name among `Layout.backbones`
    seed: int | None


class Layout:
    def __init__(self, overrides: Mapping[str, Any]) -> None:
        self.config = config = load_config(overrides)
        self.results = Path(config.results_dir).expanduser().as_posix()
        self.downloads = f"{self.results}/_downloads"
        self.pairs = {pair.name: pair for pair in config.pairs}
        self.start_from = find_model(config.start_from)[0] if config.start_from else None
        self.start_members = self._start_members()
        self.members = self._members()
        if self.start_members.keys().isdisjoint(member.backbone for member in self.members):
            self._do_without_start()
        if config.distill.teacher == "start_from" and not self.start_from:
            raise DirectQEError(
                "distill.teacher is start_from, but that is null, or finetune names another backbone for each member."
            )
        # The members of start_from are chosen by name, as the config's backbones are.
        self.backbones = config.backbones | {name: member.settings for name, member in self.start_members.items()}
        used = {member.backbone: self.backbones[member.backbone] for member in self.members}  # each is pretrained once
        self.detector_backbones = [name for name, backbone in used.items() if not backbone.estimator]
        self.predictor_backbones = [
            name
            for name, backbone in used.items()
            if backbone.estimator and backbone.kind == "scratch" and name not in self.start_members
        ]

    def path(self, owner: str, path: str) -> str:
        """Of a result in the folder of a pair or a model."""
        return f"{self.results}/{owner}/{path}"

    def backbone_folder(self, owner: str, name: str) -> str:
        if name in self.start_members and not self.start_members[name].is_shipped:
            return str(self.start_members[name].backbone_folder)
        is_scratch = self.backbones[name].kind == "scratch"
        return self.path(owner, "vocabulary") if is_scratch else f"{self.results}/_encoders/{name}"

    def backbone(self, name: str) -> Settings:
        return portable_backbone(self.backbones[name])

    def _start_members(self) -> dict[str, StoredMember]:
        if not self.start_from:
            return {}
        for owner in (*self.pairs, *(model.name for model in self.config.models)):
            if self.start_from.resolve().is_relative_to(Path(self.results, owner).resolve()):
                raise DirectQEError(
                    f"start_from is in {self.results}/{owner}, which this run would replace. "
                    "Choose another results_dir, or copy the model elsewhere."
                )
        return {f"start_from.{number}": member for number, member in enumerate(stored_members(self.start_from))}

    def _members(self) -> list[ResolvedMember]:
        """One that names no backbone, or the encoder of a member of start_from, goes on from such a member."""
        finetune, starts = self.config.finetune, self.start_members
        trained_by_user = [start for start in starts.values() if not start.is_shipped]
        given = finetune.members or [Member()] * (len(trained_by_user) or _USUAL_MEMBERS)
        members = []
        for number, member in enumerate(given):
            named = member.backbone or finetune.backbone
            wanted = self.config.backbones[named] if named else None
            fitting = [name for name in starts if not wanted or _is_same_network(starts[name].settings, wanted)]
            backbone = next(islice(cycle(fitting), number, None), named or USUAL_BACKBONE)
            members.append(ResolvedMember(backbone, member.seed))
        return members

    def _do_without_start(self) -> None:
        """The shipped model is only a default, which naming another backbone sets aside."""
        if not all(start.is_shipped for start in self.start_members.values()):
            raise DirectQEError(
                "start_from would not be used, as finetune names another backbone for each member. "
                "Set `members: null` and `backbone: null`, or leave out a member's backbone."
            )
        self.start_from, self.start_members = None, {}

    def all_settings(self, distilled: bool = False) -> Settings:
        """The config's sections that can shape a model, with the backbones that they choose."""
        config, names = self.config, [self.config.generator.backbone, *(member.backbone for member in self.members)]
        used = config.model_dump(include={"prepare", "vocabulary_size", "generator", "pseudo", "pretrain"})
        used["finetune"] = config.finetune.model_dump(exclude={"backbone"})
        used["finetune"]["members"] = [member._asdict() for member in self.members]
        if self.start_from:
            used["start_from"] = find_model(self.start_from)[1]["name"]
        if self.predictor_backbones:
            used["predictor"] = config.predictor.model_dump()
        if distilled:
            used["distill"] = config.distill.model_dump(exclude={"enabled"})
            names.append(config.distill.backbone)
        return used | {"backbones": {name: self.backbone(name) for name in names}}


def _is_same_network(first: BackboneSettings, second: BackboneSettings) -> bool:
    one, other = portable_backbone(first), portable_backbone(second)
    return all(one[key] == other.get(key) for key in one.keys() - _UNCOMPARED)
