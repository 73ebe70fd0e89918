"""The stages' settings. The defaults, and a comment on each key, are in config.yaml."""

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
from directqe.targets import SCORES, TARGETS

EDIT_KINDS = ("rewrite", "insert", "omit", "move")
USUAL_BACKBONE = "xlmr"  # of a member that names none, and has no trained model to start from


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
    layers: PositiveInt | None = None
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
    kind: Literal["edits", "masking", "failures", "meaning", "fragments", "mt", "judged"]
    weight: Share = 1  # the share of the pairs that it makes rows of


class Drawing(Settings):
    """How the sources of errors draw their choices."""

    masking: Masking
    judging_passes: PositiveInt
    top_k: PositiveInt
    temperature: PositiveFloat
    draw: Literal["uniform", "weighted"]
    restyle: bool
    reversed: Share


class Noise(Drawing):
    """What the generate stage needs, beside the fitted edits."""

    sources: list[WeightedSource]

    @property
    def teaches_risk(self) -> bool:
        """Whether there are right examples to set beside the critical ones."""
        return any(source.kind in ("meaning", "fragments") for source in self.sources)


class Pseudo(Drawing):
    rounds: NonNegativeInt
    shards: PositiveInt
    sources: list[WeightedSource] | None
    kind: Literal["edits", "masking"]
    edits: Edits
    meaning: Share
    fragments: Share

    @property
    def noise(self) -> Noise:
        failures = self.edits.failures
        by_rule = {"meaning": self.meaning, "fragments": self.fragments}  # beside the rows of the generator
        usual = {"edits": 1 - failures, "failures": failures, **by_rule} if self.kind == "edits" else {"masking": 1}
        usual |= {"mt": 1, "judged": 1}
        sources = self.sources or [WeightedSource(kind=kind, weight=weight) for kind, weight in usual.items()]
        used = [source for source in sources if source.weight]
        return Noise(sources=used, **self.model_dump(include=set(Drawing.model_fields)))

    @property
    def needs_generator(self) -> bool:
        return any(source.kind in ("edits", "masking", "judged") for source in self.noise.sources)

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


class Augmentation(Settings):
    """What fine-tuning adds to the real examples. By default, nothing."""

    failures: Share = 0
    replay: Weight = 0
    unstopped: Share = 0
    paragraphs: Share = 0
    critical_repeats: PositiveInt = 1
    critical_from_da: tuple[Share, Share] | None = None

    @model_validator(mode="after")
    def _da_limits_rise(self) -> Self:
        if self.critical_from_da and self.critical_from_da[0] >= self.critical_from_da[1]:
            raise ValueError("the first limit of critical_from_da must be below the second")
        return self


class Finetune(DetectorTraining, Augmentation):
    epochs: PositiveInt
    backbone: Name | None
    members: Annotated[list[Member], Field(min_length=1)] | None

    @property
    def backbones(self) -> list[str]:
        """Of the members, were there no start_from."""
        return [member.backbone or self.backbone or USUAL_BACKBONE for member in self.members or [Member()]]


class Distill(DetectorTraining):
    enabled: bool
    teacher: Literal["final", "start_from"]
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
