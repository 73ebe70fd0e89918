"""The whole config, and which pairs each of its models is made from."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator
from pydantic import NonNegativeFloat as Weight

from directqe.config.base import Name, Settings, Share
from directqe.config.pairs import Pair
from directqe.config.settings import (
    BackboneSettings,
    DetectorTraining,
    Distill,
    Finetune,
    GeneratorTraining,
    PredictorTraining,
    Prepare,
    Pseudo,
    Runtime,
    Studies,
)
from directqe.targets import TARGETS


class ModelSettings(Settings):
    """A model, and the pairs that it is trained and tested on."""

    name: Name
    pairs: Annotated[list[Name], Field(min_length=1)]
    weights: dict[Name, Weight] = Field(default_factory=dict)  # how often each example of a pair is seen in a pass
    description: str = ""


class Config(Settings):
    results_dir: Annotated[str, Field(pattern=r"^[^{}]+$")]
    mirror: str | None
    seed: NonNegativeInt
    pairs: Annotated[list[Pair], Field(min_length=1)]
    models: list[ModelSettings]
    start_from: str | None
    prepare: Prepare
    vocabulary_size: PositiveInt
    backbones: dict[Name, BackboneSettings]
    generator: GeneratorTraining
    pseudo: Pseudo
    pretrain: DetectorTraining
    finetune: Finetune
    thresholds: dict[str, Share]
    pooled_gap_threshold: bool
    distill: Distill
    predictor: PredictorTraining
    studies: Studies
    runtime: Runtime

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        plain, nmt, plm = (self.generator.backbone, self.distill.backbone), self.studies.nmt, self.studies.plm
        for name in (
            *plain,
            *filter(None, [self.finetune.backbone]),
            *self.finetune.backbones,
            nmt.backbone,
            plm.backbone,
        ):
            if name not in self.backbones:
                raise ValueError(f"expected a backbone among {', '.join(self.backbones)}, found {name!r}")
        if any(self.backbones[name].estimator for name in plain):
            raise ValueError("the backbones of generator and distill can't have an estimator")
        for key, name, kind in (("nmt", nmt.backbone, "scratch"), ("plm", plm.backbone, "pretrained")):
            if self.backbones[name].kind != kind or not self.backbones[name].estimator:
                raise ValueError(f"studies.{key}.backbone must be a {kind} backbone with an estimator, found {name!r}")
        return self

    @model_validator(mode="after")
    def _thresholds_exist(self) -> Self:
        known = [cut for target in TARGETS.values() if target.classes for cut in target.cuts]
        if unknown := self.thresholds.keys() - set(known):
            raise ValueError(f"expected thresholds for any of {', '.join(known)}, found {min(unknown)!r}")
        return self

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        known = [pair.name for pair in self.pairs]
        names = known + [model.name for model in self.models]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two pairs or models have the same name, {twice[0]}")
        for model in self.models:
            if len(set(model.pairs) & set(known)) < len(model.pairs):
                raise ValueError(f"the model {model.name} must list pairs among {', '.join(known)}, each once")
            if unknown := model.weights.keys() - set(model.pairs):
                raise ValueError(f"the model {model.name} has a weight for {min(unknown)}, which it does not list")
        return self

    @model_validator(mode="after")
    def _data_suffices(self) -> Self:
        for model in self.default_models():
            if fault := self._lack(model):
                raise ValueError(f"{model.name}: {fault}")
        return self

    def _lack(self, model: ModelSettings) -> str | None:
        """Why the model can't be trained, if it can't."""
        has_labels, has_pseudo = any(pair.qe.train for pair in self.trained_pairs(model)), self.pseudo_pairs(model)
        if not has_labels and not has_pseudo:
            return "a model needs qe.train, or else parallel text to make pseudo data from, with pseudo.rounds above 0"
        if not has_labels and any(self.backbones[name].estimator for name in self.finetune.backbones):
            return "a member that has an estimator needs qe.train"
        only_judges = [source.kind for source in self.pseudo.noise.sources] == ["judged"]
        if only_judges and (idle := [pair.name for pair in self.pseudo_pairs(model) if not pair.unlabelled]):
            return f"judged is the only source of errors, so the pair {idle[0]} needs `unlabelled`, or `pseudo: false`"
        if not has_pseudo and self.predictor.text == "pseudo":
            return "with no pseudo data, predictor.text must be parallel"
        return None

    def default_models(self) -> list[ModelSettings]:
        """What `all` builds: those of `models`, and one for each pair that none of them uses."""
        used = {pair for model in self.models for pair in model.pairs}
        return self.models + [_alone(pair) for pair in self.pairs if pair.name not in used]

    def possible_models(self) -> list[ModelSettings]:
        """With one for each pair that could do alone."""
        return self.models + [model for model in map(_alone, self.pairs) if not self._lack(model)]

    def trained_pairs(self, model: ModelSettings) -> list[Pair]:
        """The model's other pairs only test it."""
        pairs = {pair.name: pair for pair in self.pairs}
        return [pairs[name] for name in model.pairs if model.weights.get(name, 1) and pairs[name].training_locations]

    def pseudo_pairs(self, model: ModelSettings) -> list[Pair]:
        return [pair for pair in self.trained_pairs(model) if self.pseudo.rounds and pair.gives_pseudo_data]


def _alone(pair: Pair) -> ModelSettings:
    return ModelSettings(name=pair.name, pairs=[pair.name], description=pair.description)
