"""The stages' settings, and the whole config. The defaults, and a comment on each key, are in config.yaml."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)
from pydantic import NonNegativeFloat as Weight

from directqe.config.base import Name, Rate, Settings, Share, Spread
from directqe.config.pairs import Pair

EDIT_KINDS = ("rewrite", "insert", "omit", "move")


class Prepare(Settings):
    max_pairs: PositiveInt | None
    max_words: PositiveInt
    max_length_ratio: Annotated[float, Field(ge=1)]
    held_out_pairs: PositiveInt
    dev_share: Rate


class Pretrained(Settings):
    kind: Literal["pretrained"]
    name: str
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


class Noise(Settings):
    kind: Literal["edits", "masking"]
    edits: Edits
    masking: Masking
    top_k: PositiveInt
    temperature: PositiveFloat
    draw: Literal["uniform", "weighted"]


class Pseudo(Noise):
    rounds: NonNegativeInt
    shards: PositiveInt

    @property
    def noise(self) -> Noise:
        return Noise(**self.model_dump(include=set(Noise.model_fields)))


class DetectorTraining(Training):
    score_weight: Weight
    gap_weight: Weight
    source_weight: Weight


class Member(Settings):
    backbone: Name
    seed: NonNegativeInt | None = None


class Finetune(DetectorTraining):
    epochs: PositiveInt
    failures: Share
    members: Annotated[list[Member], Field(min_length=1)]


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


class Config(Settings):
    results_dir: Annotated[str, Field(pattern=r"^[^{}]+$")]
    mirror: str | None
    seed: NonNegativeInt
    pairs: Annotated[list[Pair], Field(min_length=1)]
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
        members = [member.backbone for member in self.finetune.members]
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
    def _data_suffices(self) -> Self:
        if len({pair.name for pair in self.pairs}) < len(self.pairs):
            raise ValueError("two pairs have the same name")
        has_labels = all(pair.qe.train for pair in self.pairs)
        if not self.pseudo.rounds and not has_labels:
            raise ValueError("with pseudo.rounds: 0, every pair needs qe.train")
        if any(self.backbones[member.backbone].estimator for member in self.finetune.members) and not has_labels:
            raise ValueError("with a member that has an estimator, every pair needs qe.train")
        if not self.pseudo.rounds and self.predictor.text == "pseudo":
            raise ValueError("with pseudo.rounds: 0, predictor.text must be parallel")
        return self
