"""The part of the config that names a pair's languages and files."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urldefrag

from pydantic import (
    AliasChoices,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from directqe.config.base import NAME_PATTERN, Name, Settings
from directqe.errors import DirectQEError, without_secrets
from directqe.formats.columns import parse_columns
from directqe.text.languages import base_language, parse_pair, require_tag

PACKAGE_SCHEME = "pip:"  # as in pip:Django==5.2.9, for a wheel from the index that pip is set to


def _column_choice(given: object) -> object:
    try:
        return parse_columns(given) if isinstance(given, str | dict) else given
    except DirectQEError as error:
        raise ValueError(str(error).removeprefix("columns: ")) from None


ColumnChoice = Annotated[dict[str, str | int], BeforeValidator(_column_choice)]


class Location(Settings):
    """A path or URL. Written as a plain string, it may end in `#sha256=...&member=...`."""

    url: str = Field(validation_alias=AliasChoices("url", "file"))
    sha256: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")] | None = None
    member: str | None = None  # a file or WMT prefix inside the archive
    columns: ColumnChoice = Field(default_factory=dict)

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
        return self.url.startswith(("http://", "https://", "ftp://", PACKAGE_SCHEME))

    @property
    def name(self) -> str:
        """For provenance and messages: no folder of the user's machine shows in it."""
        name = without_secrets(self.url) if self.is_remote else Path(self.url).name
        return name + (f"#{self.member}" if self.member else "")


class Texts(Settings):
    """Sentences with no labels: line-aligned files, or one table. What `parallel` and `unlabelled` share."""

    src: Location | None = None
    mt: Location | None = None  # the user's own system's translations of `src`
    table: Location | None = Field(None, validation_alias=AliasChoices("table", "tsv"))  # any format with both sides
    columns: ColumnChoice = Field(default_factory=dict)
    tokenized: bool = False
    encoding: str = "utf-8"

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"table": value} if isinstance(value, str) else value

    @property
    def locations(self) -> list[Location]:
        return [location for location in (self.src, self.mt, self.table) if location]


class Unlabelled(Texts):
    """Sources and their MT."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.src) != bool(self.mt) or bool(self.src) == bool(self.table):
            raise ValueError("give either src and mt, or table")
        return self


class Corpus(Texts):
    """Sources and their good translations."""

    tgt: Location | None = None
    catalogues: Location | None = None  # a folder or a zip archive, with PO files in many languages

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.src) != bool(self.tgt) or sum(map(bool, (self.src, self.table, self.catalogues))) != 1:
            raise ValueError("give either src and tgt, or table, or catalogues")
        if self.mt and not self.src:
            raise ValueError("mt goes with src and tgt, not with table")
        return self

    @property
    def locations(self) -> list[Location]:
        return [location for location in (self.src, self.tgt, self.mt, self.table, self.catalogues) if location]


def score_target(name: str) -> str:
    """What scores that are not plain HTER measure, by the name of their column or file."""
    words = re.findall("[a-z]+", name.lower())
    return "mqm" if "mqm" in words else "hter" if {"hter", "ter"} & set(words) else "da"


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


class MainScale(ScoreScale):
    """That of the `score` column, which may hold any kind of score."""

    target: Literal["hter", "da", "mqm"] | None = None  # by default HTER, or else as `score_target` says


class NamedFiles(Settings):
    """Line-aligned files that share no prefix."""

    src: Location
    mt: Location
    pe: Location | None = None
    ref: Location | None = None
    score: Location | None = None
    da: Location | None = None
    mqm: Location | None = None
    critical: Location | None = None
    tags: Location | None = None
    gap_tags: Location | None = None
    source_tags: Location | None = None
    spans: Location | None = None

    @property
    def by_role(self) -> dict[str, Location]:
        return {role: location for role, location in self if location}


def _file_form(value: Any) -> str:
    is_named = isinstance(value, NamedFiles) or (isinstance(value, Mapping) and ("src" in value or "mt" in value))
    return "files" if is_named else "file"


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [] if value is None else [value]


def _as_test_sets(value: Any) -> Any:
    """A test set with no name goes under the empty one."""
    names_sets = isinstance(value, Mapping) and value.keys().isdisjoint(("url", "file", "src", "mt"))
    return {str(name): files for name, files in value.items()} if names_sets else {"": value} if value else {}


Part = Annotated[Annotated[Location, Tag("file")] | Annotated[NamedFiles, Tag("files")], Discriminator(_file_form)]
Parts = Annotated[list[Part], BeforeValidator(_as_list)]  # of one split: tables, WMT prefixes, or named files


class QEData(Settings):
    train: Parts = Field(default_factory=list)
    dev: Parts = Field(default_factory=list)
    test: Annotated[dict[Name | Literal[""], Parts], BeforeValidator(_as_test_sets)] = Field(default_factory=dict)
    columns: ColumnChoice = Field(default_factory=dict)
    tokenized: bool = False
    encoding: str = "utf-8"
    score: MainScale = MainScale()
    da: ScoreScale = ScoreScale()
    mqm: ScoreScale = ScoreScale()

    @property
    def scales(self) -> dict[str, ScoreScale]:
        """By the role of their columns."""
        return {"score": self.score, "da": self.da, "mqm": self.mqm}

    @property
    def splits(self) -> dict[str, list[Location | NamedFiles]]:
        """Those that are given: train, dev, and test or each `test-<name>`."""
        tests = {f"test-{name}" if name else "test": parts for name, parts in self.test.items()}
        return {split: parts for split, parts in ({"train": self.train, "dev": self.dev} | tests).items() if parts}

    @property
    def test_sets(self) -> list[str]:
        return [split for split in self.splits if split.startswith("test")]

    def locations(self, *splits: str) -> list[Location]:
        locations: list[Location] = []
        for part in (part for split in splits for part in self.splits.get(split, [])):
            locations += part.by_role.values() if isinstance(part, NamedFiles) else [part]
        return locations


class Pair(Settings):
    name: Name
    languages: tuple[str, str]  # such as zh
    locales: tuple[str, str]  # the same as they were given, such as zh-Hant-TW: they choose among a file's languages
    description: str = ""
    parallel: list[Corpus] = Field(default_factory=list)
    unlabelled: list[Unlabelled] = Field(default_factory=list)
    qe: QEData = QEData()
    pseudo: bool = True  # whether pseudo data is made from it

    @model_validator(mode="before")
    @classmethod
    def _standard_languages(cls, value: Any) -> Any:
        if not isinstance(value, Mapping) or not re.match(NAME_PATTERN, str(value.get("name", ""))):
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
    def gives_pseudo_data(self) -> bool:
        return self.pseudo and bool(self.parallel or self.qe.train)

    @property
    def training_locations(self) -> list[Location]:
        texts = [*self.parallel, *self.unlabelled]
        return [*(file for text in texts for file in text.locations), *self.qe.locations("train", "dev")]

    @property
    def locations(self) -> list[Location]:
        return self.training_locations + self.qe.locations(*self.qe.test_sets)
