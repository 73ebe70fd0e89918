"""A trained model, as `directqe.load` and `directqe predict` use it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from directqe.checks import find_issues
from directqe.checks.glossary import Glossary
from directqe.errors import unexpected
from directqe.example import Example
from directqe.formats.objects import records_of, side_by_side
from directqe.formats.record import Reading, Record
from directqe.models import hardware
from directqe.models.detector import Detector
from directqe.models.fast.int8 import Ranges, read_ranges
from directqe.prediction.encoder_cache import ready_backbone
from directqe.prediction.ensemble import Ensemble
from directqe.prediction.locate import find_model, stored_members
from directqe.prediction.result import Prediction, describe
from directqe.prediction.segments import check_first_records, languages_of
from directqe.streams import chunks
from directqe.targets import Flat, by_sentence, relabel
from directqe.text.languages import UNKNOWN, Languages, parse_pair
from directqe.text.words import canonical, checked_tokenize

_CHUNK = 2000  # sentences sorted by length together: more would save little padding

Terms = str | Path | Mapping[str, str]


@dataclass
class Model:
    languages: Languages  # unknown for a model of several pairs
    members: list[Detector]
    ensemble: Ensemble
    main_score: str | None  # the target that a prediction's `score` repeats
    parameters: int  # of all members together, frozen embeddings included

    @classmethod
    def load(
        cls, path: str | Path, device: str | None = None, precision: str = "auto", backbones: Sequence[Path] = ()
    ) -> "Model":
        """`backbones` may have a folder for each member, in place of the model's own."""
        folder, manifest = find_model(path)
        chosen = hardware.named_device(device) if device else hardware.best_device()
        members, parameters = [], 0
        for number, stored in enumerate(stored_members(folder)):
            member = Detector.load(stored.folder, backbones[number] if backbones else ready_backbone(stored))
            parameters += member.parameter_count()
            members.append(_in_precision(member, chosen, precision, read_ranges(stored.folder)))
        ensemble = Ensemble(manifest["weights"], manifest["thresholds"])
        return cls(tuple(manifest["languages"]), members, ensemble, manifest["main_score"], parameters)

    def predict(
        self,
        sources: Any,
        translations: Iterable[str] | None = None,
        *,
        tokenized: bool = False,
        pair: str | None = None,
        glossary: Terms | None = None,
    ) -> list[Prediction]:
        """One prediction for each pair, in order. With no `translations`, `sources` has rows as for `stream`.

        `tokenized` says that spaces already part the words. `pair` names other languages than the model's.
        `glossary` is a file of terms, or a dict from each term to its translation.
        """
        reading = self._reading(pair)
        records = records_of(sources if translations is None else side_by_side(sources, translations), reading)
        return list(
            self._predict(list(self._tokenize(records, reading, tokenized)), reading, _glossary(glossary, reading))
        )

    def stream(
        self, pairs: Any, *, tokenized: bool = False, pair: str | None = None, glossary: Terms | None = None
    ) -> Iterator[Prediction]:
        """As `predict`, for rows too many to hold in memory: (source, translation) pairs, dicts or a data frame."""
        reading = self._reading(pair)
        return self.predict_records(records_of(pairs, reading), reading, tokenized, _glossary(glossary, reading))

    def predict_records(
        self, records: Iterable[Record], reading: Reading, tokenized: bool, glossary: Glossary | None = None
    ) -> Iterator[Prediction]:
        return self._predict(self._tokenize(records, reading, tokenized), reading, glossary)

    def estimate(self, examples: Sequence[Example]) -> Flat:
        return self.ensemble.combine([member.detect(examples) for member in self.members])

    def _reading(self, pair: str | None) -> Reading:
        return Reading(languages=parse_pair(pair) if pair else UNKNOWN, model_languages=self.languages)

    def _tokenize(
        self, records: Iterable[Record], reading: Reading, tokenized: bool
    ) -> Iterator[tuple[Record, Example]]:
        """Each record with its words, in their own characters."""
        for record in records:
            src, mt = (
                checked_tokenize(record.text(role), language, tokenized, record.where(role))
                for role, language in zip(("src", "mt"), languages_of(record, reading), strict=True)
            )
            yield record, Example(src=src, mt=mt)

    def _predict(
        self, inputs: Iterable[tuple[Record, Example]], reading: Reading, glossary: Glossary | None
    ) -> Iterator[Prediction]:
        for number, chunk in enumerate(chunks(inputs, _CHUNK)):
            records, examples = zip(*chunk, strict=True)
            if number == 0:
                check_first_records(records, reading)
            estimates = self.estimate([_canonical(example) for example in examples])
            labelled = relabel(examples, self.ensemble.decide(estimates))
            for record, example, values in zip(records, labelled, by_sentence(examples, estimates), strict=True):
                is_plural_form = record.other.get("plural_form") is not None
                issues = find_issues(record.text("src"), record.text("mt"), glossary, is_plural_form=is_plural_form)
                yield describe(record, example, values, self.main_score, issues)


def _glossary(terms: Terms | None, reading: Reading) -> Glossary | None:
    if terms is None:
        return None
    return Glossary(terms.items()) if isinstance(terms, Mapping) else Glossary.read(Path(terms), reading)


def _in_precision(member: Detector, device: torch.device, precision: str, ranges: Ranges | None) -> Detector:
    is_possible = {
        "auto": True,
        "int8": bool(ranges) and hardware.has_fast_int8(device),
        "bf16": hardware.has_native_bf16(device),
        "fp32": True,
    }
    if not is_possible.get(precision):
        choices = ", ".join(name for name in is_possible if is_possible[name])
        raise unexpected("precision", f"one that this model has on {device} ({choices})", repr(str(precision)))
    member.allows_bf16 = precision != "fp32"
    return member.for_prediction(device, ranges if precision in ("auto", "int8") else None)


def _canonical(example: Example) -> Example:
    return Example(src=list(map(canonical, example.src)), mt=list(map(canonical, example.mt)))
