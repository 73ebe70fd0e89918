"""Whether a model flags what is seriously wrong and passes what is right, on text that its generators did not make."""

import csv
import random
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import typer

import directqe
from benchmarks.machine import save
from benchmarks.public import Public
from directqe.data.catalogues import read_catalogues
from directqe.data.fetch import MIRRORED_SITE
from directqe.errors import DirectQEError
from directqe.metrics import auc
from directqe.models import hardware
from directqe.prediction.model import Model

TRAINED_ON = ("pip:Django==5.2.9", "pip:wagtail==7.0", "pip:horizon==27.0.0")
CATALOGUES = {"dev": "pip:django-allauth==65.24.0", "test": "pip:django-oscar==4.2.1"}
LANGUAGES = ("ar", "de", "el", "es", "fi", "he", "ja", "ko", "nl", "ru", "uk", "zh-Hans", "zh-CN")
NEWS = f"{MIRRORED_SITE}Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets"
NEWS_YEARS = {"dev": 2018, "test": 2019}
NEWS_LANGUAGES = {"de": "deu", "ru": "rus", "zh": "zho"}
STRINGS, SENTENCES = 50, 150  # of each language, in each measure
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd]\b|\{\w+\}")


class Row(NamedTuple):
    pair: str
    src: str
    mt: str


def field(model: Model, rows: Sequence[Row], name: str) -> np.ndarray:
    predictions: list[Any] = []
    for pair, run in groupby(rows, lambda row: row.pair):
        predictions += model.predict([row[1:] for row in run], pair=pair)
    return np.array([prediction[name] for prediction in predictions], float)


def share_critical(model: Model, rows: Sequence[Row]) -> dict[str, float]:
    return {"share": round(float(field(model, rows, "critical").mean()), 4), "rows": len(rows)}


def meaning_changes(model: Model, split: str) -> dict[str, Any]:
    """AUC between the wrong translations of a kind and the right ones of all kinds, so that no twin helps."""
    with (Path(__file__).with_name("meaning") / f"{split}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    twins = {side: [Row(row["pair"], row["source"], row[side]) for row in rows] for side in ("right", "wrong")}
    right, wrong = (field(model, twins[side], "risk") for side in ("right", "wrong"))
    kinds = np.array([row["kind"] for row in rows])

    def area(risks: np.ndarray) -> float:
        return round(auc(np.repeat([0, 1], [len(right), len(risks)]), np.concatenate([right, risks])) or 0, 4)

    flagged = {f"{side}_critical": share_critical(model, twins[side]) for side in twins}
    return {
        "auc": area(wrong),
        "auc_by_kind": {kind: area(wrong[kinds == kind]) for kind in sorted({*kinds})},
    } | flagged


def catalogue_strings(public: Public, split: str) -> Iterator[list[Row]]:
    """Of each language that the program has, without the messages that training could have seen."""
    seen = {message.lower() for url in TRAINED_ON for message, _ in read_catalogues(public.path(url), ("en", "de"))}
    found = set[str]()
    for language in LANGUAGES:
        try:
            messages = read_catalogues(public.path(CATALOGUES[split]), ("en", language))
        except DirectQEError:
            continue
        if language[:2] not in found:
            found.add(language[:2])
            yield shuffled([Row(f"en-{language}", *message) for message in messages if message[0].lower() not in seen])


def news_sentences(public: Public, split: str) -> Iterator[list[Row]]:
    """Half of each language's go into English."""
    for language, code in NEWS_LANGUAGES.items():
        english, other = (public.lines(f"{NEWS}/eng-{code}/newstest{NEWS_YEARS[split]}.{end}") for end in ("eng", code))
        pairs = shuffled(list(zip(english, other, strict=True)))
        yield [Row(f"en-{language}", *pair) for pair in pairs[::2]]
        yield [Row(f"{language}-en", *pair[::-1]) for pair in pairs[1::2]]


def shuffled(items: list[Any]) -> list[Any]:
    return random.Random(1).sample(items, len(items))


def misaligned(rows: list[Row]) -> Iterator[Row]:
    short = [row for row in rows if len(row.src.split()) <= 5 and not re.search(r"[%{<\d]", row.src)]
    for row, other in pairwise(short):
        if row.mt.lower() != other.mt.lower():
            yield row._replace(mt=other.mt)


def wrong_digits(rows: list[Row]) -> Iterator[Row]:
    chance = random.Random(1)
    for row in rows:
        if shared := [found for found in re.finditer("[0-9]+", row.mt) if found[0] in re.findall("[0-9]+", row.src)]:
            place = chance.randrange(*chance.choice(shared).span())
            digit = chance.choice("123456789".replace(row.mt[place], ""))
            yield row._replace(mt=row.mt[:place] + digit + row.mt[place + 1 :])


def broken_placeholders(rows: list[Row]) -> Iterator[Row]:
    """Lost, cut short, parted by a space, or with another name."""
    chance = random.Random(1)
    for row in rows:
        if (found := PLACEHOLDER.search(row.mt)) and found[0] in row.src:
            whole = found[0]
            broken = chance.choice(["", whole[:-1], f"{whole[0]} {whole[1:]}", f"{whole[:-1]}x{whole[-1]}"])
            yield row._replace(mt=row.mt.replace(whole, broken, 1))


def change_without_stops(model: Model, rows: list[Row]) -> dict[str, float]:
    stopped = [row for row in rows if all(re.search(r"\w[.。]$", text) for text in row[1:])]
    bare = [Row(row.pair, row.src[:-1], row.mt[:-1]) for row in stopped]
    change = field(model, bare, "score").mean() - field(model, stopped, "score").mean()
    return {"change": round(float(change), 4), "rows": len(stopped)}


def main(model: str = directqe.DEFAULT_MODEL, split: str = "test", mirror: str | None = None, name: str = "") -> None:
    """The figures go to benchmarks/results/NAME.json, which is by default judgement-SPLIT."""
    hardware.keep_freed_memory()
    loaded, public = directqe.load(model), Public(mirror)
    strings, news = list(catalogue_strings(public, split)), list(news_sentences(public, split))

    def first(count: int, groups: Any) -> list[Row]:
        return [row for rows in groups for row in list(rows)[:count]]

    right = {"strings": first(STRINGS, strings), "news": first(SENTENCES // 2, news)}
    wrong = {
        "misaligned": first(STRINGS, map(misaligned, strings)),
        "wrong_digits": first(SENTENCES // 3, map(wrong_digits, news)),
        "broken_placeholders": first(STRINGS // 2, map(broken_placeholders, strings)),
    }
    figures = {
        "meaning": meaning_changes(loaded, split),
        "right_but_critical": {kind: share_critical(loaded, rows) for kind, rows in right.items()},
        "wrong_and_critical": {kind: share_critical(loaded, rows) for kind, rows in wrong.items()},
        "without_final_stops": change_without_stops(loaded, [*right["strings"], *right["news"]]),
    }
    save(name or f"judgement-{split}", figures)


if __name__ == "__main__":
    typer.run(main)
