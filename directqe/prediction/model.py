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
from directqe.models.fast.quantization import read_ranges
from directqe.prediction.encoder_cache import quantizer, ready_backbone
from directqe.prediction.ensemble import Ensemble
from directqe.prediction.locate import StoredMember, find_model, stored_members
from directqe.prediction.options import Options
from directqe.prediction.repeats import WithoutRepeats
from directqe.prediction.result import Prediction, describe, with_verdict
from directqe.prediction.segments import check_first_records, languages_of
from directqe.streams import as_they_come, chunks
from directqe.targets import Flat, by_sentence, relabel
from directqe.text.languages import UNKNOWN, Languages, parse_pair
from directqe.text.words import canonical_forms, checked_tokenize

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
    ) -> Model:
        """`backbones` may have a folder for each member, in place of the model's own."""
        folder, manifest = find_model(path)
        chosen = hardware.named_device(device) if device else hardware.prediction_device()
        members, parameters = [], 0
        for number, stored in enumerate(stored_members(folder)):
            member = Detector.load(stored.folder, backbones[number] if backbones else ready_backbone(stored))
            parameters += member.parameter_count()
            members.append(_in_precision(member, stored, chosen, precision))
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
        threshold: float | None = None,
    ) -> list[Prediction]:
        """One prediction for each pair, in order. With no `translations`, `sources` has rows as for `stream`.

        `tokenized` says that spaces already part the words. `pair` names other languages than the model's.
        `glossary` is a file of terms, or a dict from each term to its translation. `threshold` gives each a `verdict`.
        """
        options = self._options(pair, tokenized, glossary, threshold)
        records = records_of(sources if translations is None else side_by_side(sources, translations), options.reading)
        inputs = list(_tokenize(records, options))  # so that a fault shows before any work is done
        return [prediction for _, prediction in self._results(chunks(inputs, _CHUNK), options)]

    def stream(
        self,
        pairs: Any,
        *,
        tokenized: bool = False,
        pair: str | None = None,
        glossary: Terms | None = None,
        threshold: float | None = None,
    ) -> Iterator[Prediction]:
        """As `predict`, for rows too many to hold in memory: (source, translation) pairs, dicts or a data frame."""
        options = self._options(pair, tokenized, glossary, threshold)
        return (prediction for _, prediction in self.results(records_of(pairs, options.reading), options))

    def results(
        self, records: Iterable[Record], options: Options, at_once: bool = False
    ) -> Iterator[tuple[Record, Prediction]]:
        """`at_once` answers the records that have come, and does not wait for a whole chunk."""
        return self._results((as_they_come if at_once else chunks)(_tokenize(records, options), _CHUNK), options)

    def estimate(self, examples: Sequence[Example]) -> Flat:
        return self.ensemble.combine([member.detect(examples) for member in self.members])

    def _options(self, pair: str | None, tokenized: bool, terms: Terms | None, threshold: float | None) -> Options:
        reading = Reading(languages=parse_pair(pair) if pair else UNKNOWN, model_languages=self.languages)
        return Options(reading, tokenized, _glossary(terms, reading), threshold)

    def _results(
        self, inputs: Iterable[list[tuple[Record, Example]]], options: Options
    ) -> Iterator[tuple[Record, Prediction]]:
        estimate = WithoutRepeats(self.estimate)
        for number, chunk in enumerate(inputs):
            records, examples = zip(*chunk, strict=True)
            if number == 0:
                check_first_records(records, options.reading)
            estimates = estimate([_canonical(example) for example in examples])
            labelled = relabel(examples, self.ensemble.decide(estimates))
            for record, example, values in zip(records, labelled, by_sentence(examples, estimates), strict=True):
                src, mt = record.text("src"), record.text("mt")
                is_plural_form = record.other.get("plural_form") is not None
                issues = find_issues(src, mt, options.glossary, is_plural_form=is_plural_form)
                prediction = describe(record, example, values, self.main_score, issues)
                yield record, with_verdict(prediction, options.threshold)


def _tokenize(records: Iterable[Record], options: Options) -> Iterator[tuple[Record, Example]]:
    """Each record with its words, in their own characters."""
    for record in records:
        src, mt = (
            checked_tokenize(record.text(role), language, options.tokenized, record.where(role))
            for role, language in zip(("src", "mt"), languages_of(record, options.reading), strict=True)
        )
        yield record, Example(src=src, mt=mt)


def _glossary(terms: Terms | None, reading: Reading) -> Glossary | None:
    if terms is None:
        return None
    return Glossary(terms.items()) if isinstance(terms, Mapping) else Glossary.read(Path(terms), reading)


def _in_precision(member: Detector, stored: StoredMember, device: torch.device, precision: str) -> Detector:
    ranges = read_ranges(stored.folder)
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
    return member.for_prediction(device, ranges if precision in ("auto", "int8") else None, quantizer(stored))


def _canonical(example: Example) -> Example:
    return Example(src=canonical_forms(example.src), mt=canonical_forms(example.mt))
