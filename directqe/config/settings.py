"""The stages' settings, and the whole config. The defaults, and a comment on each key, are in config.yaml."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    model_validator,
)
from pydantic import NonNegativeFloat as Weight

from directqe.config.base import Name, Rate, Settings, Share, Spread
from directqe.config.pairs import Pair
from directqe.targets import SCORES, TARGETS

EDIT_KINDS = ("rewrite", "insert", "omit", "move")


class Prepare(Settings):
    max_pairs: PositiveInt | None
    max_labelled: PositiveInt | None
    max_words: PositiveInt
    max_length_ratio: Annotated[float, Field(ge=1)]
    held_out_pairs: PositiveInt
    dev_share: Rate


class Pretrained(Settings):
    kind: Literal["pretrained"]
    name: str
    revision: str | None = None
    adapter_rank: PositiveInt | None = 32
    dropout: Share = 0
    learning_rate: PositiveFloat
    estimator: PositiveInt | None = None


class Scratch(Settings):
    kind: Literal["scratch"]
    width: PositiveInt
    feed_forward: PositiveInt
    layers: PositiveInt
    heads: PositiveInt
    dropout: Share = 0
    learning_rate: PositiveFloat
    estimator: PositiveInt | None = None

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


BackboneSettings = Annotated[Pretrained | Scratch, Field(discriminator="kind")]


def parse_backbone(stored: dict[str, Any]) -> BackboneSettings:
    return TypeAdapter[BackboneSettings](BackboneSettings).validate_python(stored)


class Training(Settings):
    epochs: PositiveInt | None
    max_steps: NonNegativeInt | None
    batch_pieces: PositiveInt
    learning_rate: PositiveFloat | None
    warmup: Share
    decay: Literal["linear", "inverse_sqrt"]
    validations: PositiveInt
    patience: PositiveInt | None


class Masking(Settings):
    unit: Literal["word", "piece"]
    mask_rate: Rate
    mask_spread: Spread


class GeneratorTraining(Training, Masking):
    backbone: Name
    epochs: PositiveInt


class Edits(Settings):
    fit: bool
    flawless: Share
    rate: Rate
    spread: Spread
    span: Annotated[float, Field(ge=1)]
    rewrite: Weight
    insert: Weight
    omit: Weight
    move: Weight
    failures: Share

    @property
    def mix(self) -> list[float]:
        return [getattr(self, kind) for kind in EDIT_KINDS]

    @model_validator(mode="after")
    def _has_a_kind(self) -> Self:
        if not any(self.mix):
            raise ValueError("one of rewrite, insert, omit and move must be above 0")
        return self


class WeightedSource(Settings):
    kind: Literal["edits", "masking", "failures", "mt"]
    weight: Share = 1  # the share of the parallel pairs that it makes a row of


class Noise(Settings):
    """What the generate stage needs, beside the fitted edits."""

    sources: list[WeightedSource]
    masking: Masking
    top_k: PositiveInt
    temperature: PositiveFloat
    draw: Literal["uniform", "weighted"]


class Pseudo(Noise):
    rounds: NonNegativeInt
    shards: PositiveInt
    sources: list[WeightedSource] | None  # type: ignore[assignment]
    kind: Literal["edits", "masking"]
    edits: Edits

    @property
    def noise(self) -> Noise:
        failures = self.edits.failures if self.kind == "edits" else 0
        usual = {self.kind: 1 - failures, "failures": failures, "mt": 1}
        sources = self.sources or [WeightedSource(kind=kind, weight=weight) for kind, weight in usual.items()]
        used = [source for source in sources if source.weight]
        return Noise(sources=used, **self.model_dump(include=set(Noise.model_fields) - {"sources"}))

    @property
    def needs_generator(self) -> bool:
        return any(source.kind in ("edits", "masking") for source in self.noise.sources)

    @model_validator(mode="after")
    def _has_sources(self) -> Self:
        kinds = [source.kind for source in self.noise.sources]
        if not kinds or len(set(kinds)) < len(kinds):
            raise ValueError("sources must have a weight above 0, and each kind at most once")
        if kinds == ["mt"] and self.rounds > 1:
            raise ValueError("your own MT is the same in every round: with no other source, set rounds: 1")
        return self


class DetectorTraining(Training):
    score_weight: Weight
    gap_weight: Weight
    source_weight: Weight
    loss_weights: dict[str, Weight]

    def loss_weight(self, target: str) -> float:
        usual = dict.fromkeys(SCORES, self.score_weight) | {"gaps": self.gap_weight, "source": self.source_weight}
        return (usual | self.loss_weights).get(target, 1.0)

    @model_validator(mode="after")
    def _names_targets(self) -> Self:
        if unknown := self.loss_weights.keys() - TARGETS.keys():
            raise ValueError(f"expected loss_weights for any of {', '.join(TARGETS)}, found {min(unknown)!r}")
        return self


class Member(Settings):
    backbone: Name | None = None
    seed: NonNegativeInt | None = None


class Finetune(DetectorTraining):
    epochs: PositiveInt
    failures: Share
    backbone: Name
    members: Annotated[list[Member], Field(min_length=1)] | None


class Distill(DetectorTraining):
    enabled: bool
    backbone: Name
    max_shards: PositiveInt | None
    epochs: PositiveInt


class PredictorTraining(Training):
    text: Literal["parallel", "pseudo"]
    epochs: PositiveInt


class Baseline(Settings):
    backbone: Name
    epochs: PositiveInt | None
    learning_rate: PositiveFloat | None


class Studies(Settings):
    nmt: Baseline
    plm: Baseline
    noise_rates: Annotated[frozenset[Rate], Field(min_length=3)]


class Runtime(Settings):
    """How a job runs. Changing these reruns nothing."""

    gpus: NonNegativeInt = 1
    cpu_threads: PositiveInt | None = None
    checkpoint_minutes: Weight = 5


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
    distill: Distill
    predictor: PredictorTraining
    studies: Studies
    runtime: Runtime

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        members = [
            self.finetune.backbone,
            *(member.backbone for member in self.finetune.members or [] if member.backbone),
        ]
        plain, nmt, plm = (self.generator.backbone, self.distill.backbone), self.studies.nmt, self.studies.plm
        for name in (*plain, *members, nmt.backbone, plm.backbone):
            if name not in self.backbones:
                raise ValueError(f"expected a backbone among {', '.join(self.backbones)}, found {name!r}")
        if any(self.backbones[name].estimator for name in plain):
            raise ValueError("the backbones of generator and distill can't have an estimator")
        for key, name, kind in (("nmt", nmt.backbone, "scratch"), ("plm", plm.backbone, "pretrained")):
            if self.backbones[name].kind != kind or not self.backbones[name].estimator:
                raise ValueError(f"studies.{key}.backbone must be a {kind} backbone with an estimator, found {name!r}")
        return self

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        names = [pair.name for pair in self.pairs] + [model.name for model in self.models]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two pairs or models have the same name, {twice[0]}")
        for model in self.models:
            known = [pair.name for pair in self.pairs]
            if len(set(model.pairs) & set(known)) < len(model.pairs):
                raise ValueError(f"the model {model.name} must list pairs among {', '.join(known)}, each once")
            if unknown := model.weights.keys() - set(model.pairs):
                raise ValueError(
                    f"the model {model.name} has a weight for {min(unknown)}, which is not one of its pairs"
                )
        return self

    @model_validator(mode="after")
    def _data_suffices(self) -> Self:
        for model in self.default_models():
            if fault := self._lack(model):
                raise ValueError(f"{model.name}: {fault}")
        return self

    def _lack(self, model: ModelSettings) -> str | None:
        has_labels, has_pseudo = any(pair.qe.train for pair in self.trained_pairs(model)), self.pseudo_pairs(model)
        backbones = [member.backbone or self.finetune.backbone for member in self.finetune.members or [Member()]]
        if not has_labels and not has_pseudo:
            return "a model needs qe.train, or else parallel text to make pseudo data from, with pseudo.rounds above 0"
        if not has_labels and any(self.backbones[name].estimator for name in backbones):
            return "a member that has an estimator needs qe.train"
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
