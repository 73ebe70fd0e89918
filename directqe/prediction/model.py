"""A trained model, as `directqe.load` and `directqe predict` use it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from directqe.data.example import Example
from directqe.formats.objects import records_of, side_by_side
from directqe.formats.record import Reading, Record
from directqe.metrics import Flat
from directqe.models.detector import Detector
from directqe.models.hardware import best_device
from directqe.prediction.calibrate import read_ranges
from directqe.prediction.ensemble import Ensemble
from directqe.prediction.locate import find_model
from directqe.prediction.result import Prediction, by_sentence, describe, relabel
from directqe.prediction.segments import check_first_records, languages_of
from directqe.streams import chunks
from directqe.text.languages import UNKNOWN, parse_pair
from directqe.text.words import canonical, checked_cut

_CHUNK = 2000  # sentences sorted by length together: more would save little padding


@dataclass
class Model:
    languages: tuple[str, str]
    members: list[Detector]
    ensemble: Ensemble
    parameters: int  # of all members together, frozen embeddings included

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        folder, manifest = find_model(path)
        members, parameters = [], 0
        for number, backbone in enumerate(manifest["member_backbones"]):
            own = folder / "members" / str(number)
            member = Detector.load(own, folder / "backbones" / str(backbone))
            parameters += member.parameter_count()
            members.append(member.for_prediction(best_device(), read_ranges(own)))
        ensemble = Ensemble(manifest["weights"], manifest["thresholds"])
        return cls(tuple(manifest["languages"]), members, ensemble, parameters)

    def predict(
        self,
        sources: Any,
        translations: Iterable[str] | None = None,
        *,
        tokenized: bool = False,
        pair: str | None = None,
    ) -> list[Prediction]:
        """One prediction for each pair, in order. With no `translations`, `sources` has rows as for `stream`.

        `tokenized` says that spaces already part the words. `pair` names other languages than the model's.
        """
        reading = self._reading(pair)
        records = records_of(sources if translations is None else side_by_side(sources, translations), reading)
        return list(self._predict(list(self._cut(records, reading, tokenized)), reading))

    def stream(self, pairs: Any, *, tokenized: bool = False, pair: str | None = None) -> Iterator[Prediction]:
        """As `predict`, for rows too many to hold in memory: (source, translation) pairs, dicts or a data frame."""
        reading = self._reading(pair)
        return self.predict_records(records_of(pairs, reading), reading, tokenized)

    def predict_records(self, records: Iterable[Record], reading: Reading, tokenized: bool) -> Iterator[Prediction]:
        return self._predict(self._cut(records, reading, tokenized), reading)

    def estimate(self, examples: Sequence[Example]) -> Flat:
        return self.ensemble.combine([member.detect(examples) for member in self.members])

    def _reading(self, pair: str | None) -> Reading:
        return Reading(languages=parse_pair(pair) if pair else UNKNOWN, model_languages=self.languages)

    def _cut(self, records: Iterable[Record], reading: Reading, tokenized: bool) -> Iterator[tuple[Record, Example]]:
        """Each record with its words, in their own characters."""
        for record in records:
            src, mt = (
                checked_cut(record.text(role), language, tokenized, record.where(role))
                for role, language in zip(("src", "mt"), languages_of(record, reading), strict=True)
            )
            yield record, Example(src=src, mt=mt)

    def _predict(self, inputs: Iterable[tuple[Record, Example]], reading: Reading) -> Iterator[Prediction]:
        for number, chunk in enumerate(chunks(inputs, _CHUNK)):
            records, examples = zip(*chunk, strict=True)
            if number == 0:
                check_first_records(records, reading)
            estimates = self.estimate([_canonical(example) for example in examples])
            labelled = relabel(examples, self.ensemble.decide(estimates))
            for record, example, values in zip(records, labelled, by_sentence(examples, estimates), strict=True):
                yield describe(record, example, values.get("words"))


def _canonical(example: Example) -> Example:
    return Example(src=list(map(canonical, example.src)), mt=list(map(canonical, example.mt)))
