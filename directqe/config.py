"""The one config model. The default values, and a comment on each key, are in config.yaml."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urldefrag

import yaml
from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    Tag,
    ValidationError,
    model_validator,
)
from pydantic import NonNegativeFloat as Weight

from directqe.errors import DirectQEError, unexpected, without_secrets
from directqe.formats.columns import parse_columns
from directqe.text.languages import base_language, parse_pair, require_tag

_PACKAGE = Path(__file__).parent
# A wheel keeps the Snakefile, the presets and the sample inside the package; a checkout, beside it.
WORKFLOW_DIR = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

_NAME = r"^[A-Za-z0-9][A-Za-z0-9._-]*$"
Name = Annotated[str, Field(pattern=_NAME)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, lt=1)]
Spread = Annotated[float, Field(ge=0, lt=1)]

EDIT_KINDS = ("rewrite", "insert", "omit", "move")


def _column_choice(given: object) -> object:
    try:
        return parse_columns(given) if isinstance(given, str | dict) else given
    except DirectQEError as error:
        raise ValueError(str(error).removeprefix("columns: ")) from None


ColumnChoice = Annotated[dict[str, str | int], BeforeValidator(_column_choice)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Location(Settings):
    """A path or URL. Written as a plain string, it may end in `#sha256=...&member=...`."""

    url: str = Field(validation_alias=AliasChoices("url", "file"))
    sha256: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")] | None = None
    member: str | None = None  # a file or WMT prefix inside the archive
    columns: ColumnChoice = {}

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if not re.search("#(sha256|member)=", value):
            return {"url": value}
        url, fragment = urldefrag(value)
        return {"url": url, **dict(parse_qsl(fragment))}

    @property
    def is_remote(self) -> bool:
        return self.url.startswith(("http://", "https://", "ftp://"))

    @property
    def name(self) -> str:
        """For provenance and messages: no folder of the user's machine shows in it."""
        name = without_secrets(self.url) if self.is_remote else Path(self.url).name
        return name + (f"#{self.member}" if self.member else "")


class Corpus(Settings):
    src: Location | None = None
    tgt: Location | None = None
    mt: Location | None = None  # the user's own system's translations of `src`
    table: Location | None = Field(None, validation_alias=AliasChoices("table", "tsv"))  # any format with both sides
    columns: ColumnChoice = {}
    tokenized: bool = False
    encoding: str = "utf-8"

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (bool(self.src), bool(self.tgt), bool(self.table)) not in {
            (True, True, False),
            (False, False, True),
        }:
            raise ValueError("give either src and tgt, or table")
        if self.mt and self.table:
            raise ValueError("mt goes with src and tgt, not with table")
        return self

    @property
    def locations(self) -> list[Location]:
        return [location for location in (self.src, self.tgt, self.mt, self.table) if location]


class ScoreScale(Settings):
    """Where a table keeps its sentence scores, and which values stand for a perfect and a useless MT."""

    column: str | None = None
    best: float | Literal["high", "low"] | None = None  # a word, for scores with no fixed range
    worst: float | None = None

    @model_validator(mode="after")
    def _has_a_direction(self) -> Self:
        if isinstance(self.best, str) and self.worst is not None:
            raise ValueError(f"with best: {self.best}, leave worst out")
        if len(set(self.ends)) == 1:
            raise ValueError("best and worst must differ")
        return self

    @property
    def ends(self) -> tuple[float, float]:
        """The best and the worst score, which are HTER's unless stated."""
        return self.best if isinstance(self.best, float) else 0.0, 1.0 if self.worst is None else self.worst

    @property
    def is_stated(self) -> bool:
        return self.best is not None or self.worst is not None

    @property
    def is_hter(self) -> bool:
        return self.ends == (0, 1) and (self.column or "hter").lower() == "hter"

    def described(self) -> dict[str, Any]:
        return dict(zip(("column", "best", "worst"), (self.column, *self.ends), strict=True))


class NamedFiles(Settings):
    """Line-aligned files that share no prefix."""

    src: Location
    mt: Location
    pe: Location | None = None
    ref: Location | None = None
    score: Location | None = None
    tags: Location | None = None
    gap_tags: Location | None = None
    source_tags: Location | None = None
    spans: Location | None = None

    @property
    def by_role(self) -> dict[str, Location]:
        return {role: location for role, location in self if location}


def _split_form(value: Any) -> str:
    is_named = isinstance(value, NamedFiles) or (isinstance(value, Mapping) and ("src" in value or "mt" in value))
    return "files" if is_named else "file"


SplitFiles = Annotated[
    Annotated[Location, Tag("file")] | Annotated[NamedFiles, Tag("files")], Discriminator(_split_form)
]


class QEData(Settings):
    train: SplitFiles | None = None
    dev: SplitFiles | None = None
    test: SplitFiles | None = None
    columns: ColumnChoice = {}
    tokenized: bool = False
    encoding: str = "utf-8"
    score: ScoreScale = ScoreScale()

    @property
    def splits(self) -> dict[str, Location | NamedFiles]:
        given = {"train": self.train, "dev": self.dev, "test": self.test}
        return {split: files for split, files in given.items() if files}

    def locations(self, *splits: str) -> list[Location]:
        locations: list[Location] = []
        for files in filter(None, map(self.splits.get, splits)):
            locations += files.by_role.values() if isinstance(files, NamedFiles) else [files]
        return locations


class Pair(Settings):
    name: Name
    languages: tuple[str, str]  # such as zh
    locales: tuple[str, str]  # the same as they were given, such as zh-Hant-TW: they choose among a file's languages
    description: str = ""
    parallel: list[Corpus] = []
    qe: QEData = QEData()

    @model_validator(mode="before")
    @classmethod
    def _standard_languages(cls, value: Any) -> Any:
        if not isinstance(value, Mapping) or not re.match(_NAME, str(value.get("name", ""))):
            return value
        given = value.get("locales") or value.get("languages")
        if given is not None and not (isinstance(given, list | tuple) and len(given) == 2):
            raise ValueError(f"expected two languages, as in `languages: [en, zh]`, found {given!r}")
        try:
            codes = ["no" if code is False else str(code) for code in given or ()]  # YAML takes Norwegian for false
            locales = [require_tag(code, "languages") for code in codes] or parse_pair(str(value["name"]))
        except DirectQEError as error:
            raise ValueError(f"{error}" + ("" if given else ". Or add `languages: [en, zh]`.")) from None
        return {**value, "languages": list(map(base_language, locales)), "locales": locales}

    @property
    def training_locations(self) -> list[Location]:
        return [*(file for corpus in self.parallel for file in corpus.locations), *self.qe.locations("train", "dev")]

    @property
    def locations(self) -> list[Location]:
        return self.training_locations + self.qe.locations("test")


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


def load_config(overrides: Mapping[str, Any]) -> Config:
    """config.yaml, then any preset that `overrides` extends, then `overrides`."""
    merged = merge(read_yaml(WORKFLOW_DIR / "config.yaml"), _with_preset(overrides))
    try:
        return Config.model_validate(merged)
    except ValidationError as error:
        raise DirectQEError("\n".join(_explain(problem) for problem in error.errors())) from None


def _with_preset(overrides: Mapping[str, Any]) -> dict[str, Any]:
    changes = {key: value for key, value in overrides.items() if key != "extends"}
    if "extends" not in overrides:
        return changes
    presets = {path.stem: path for path in sorted((WORKFLOW_DIR / "configs").glob("*.yaml"))}
    if str(overrides["extends"]) not in presets:
        raise unexpected("config key extends", f"one of {', '.join(presets)}", repr(overrides["extends"]))
    return merge(_with_preset(read_yaml(presets[overrides["extends"]])), changes)


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML lets the last of two equal keys win, and drops the other's settings without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, lines = super().compose_mapping_node(anchor), dict[str, int]()
        for key, _ in node.value:
            line = key.start_mark.line + 1
            if isinstance(key.value, str) and key.value in lines:
                where = f"{key.start_mark.name}, line {line}"
                raise unexpected(where, "each key once", f"{key.value} again, as on line {lines[key.value]}")
            lines[str(key.value)] = line
        return node


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = yaml.load(file, _UniqueKeyLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise unexpected(path, "YAML", " ".join(str(error).split())) from None
    if not isinstance(content, dict):
        raise unexpected(path, "keys with values, as in config.yaml", "none")
    return content


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As Snakemake merges config files: mappings key by key, and all else whole."""
    merged = dict(base)
    for key, value in changes.items():
        both_mappings = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        is_null = value in ("null", "None")  # nested --config values arrive as text
        merged[key] = merge(base[key], value) if both_mappings else None if is_null else value
    return merged


def _explain(problem: Mapping[str, Any]) -> str:
    where = "config key " + ".".join(map(str, problem["loc"])) if problem["loc"] else "config"
    match problem["type"]:
        case "extra_forbidden":
            return f"{where}: unknown key. config.yaml lists the keys that exist."
        case "missing":
            return f"{where}: missing"
        case "value_error":
            return f"{where}: {problem['ctx']['error']}"
        case _:
            return f"{where}: {problem['msg']}, found {problem['input']!r}"
