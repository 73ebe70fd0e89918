"""A trained model, as `directqe.load` and `directqe predict` use it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from directqe.data.example import Example
from directqe.errors import unexpected
from directqe.metrics import Flat
from directqe.models.detector import Detector
from directqe.models.hardware import best_device
from directqe.prediction.calibrate import read_ranges
from directqe.prediction.ensemble import Ensemble
from directqe.prediction.locate import find_model
from directqe.prediction.result import Prediction, by_sentence, describe, relabel
from directqe.streams import chunks
from directqe.text.words import cut, within_limit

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
        self, sources: Sequence[str], translations: Sequence[str], *, tokenized: bool = False
    ) -> list[Prediction]:
        """One prediction for each pair, in order. `tokenized` says that spaces already part the words."""
        if isinstance(sources, str) or isinstance(translations, str):
            raise unexpected("predict", "a list of sources and a list of translations", "a single string")
        if len(sources) != len(translations):
            raise unexpected("predict", f"{len(sources)} translations, one for each source", len(translations))
        return list(self._predict(list(self._cut(zip(sources, translations, strict=True), tokenized))))

    def stream(self, pairs: Iterable[tuple[str, str]], *, tokenized: bool = False) -> Iterator[Prediction]:
        """As `predict`, for (source, translation) pairs too many to hold in memory."""
        return self._predict(self._cut(pairs, tokenized))

    def estimate(self, examples: Sequence[Example]) -> Flat:
        return self.ensemble.combine([member.detect(examples) for member in self.members])

    def _cut(self, pairs: Iterable[tuple[str, str]], tokenized: bool) -> Iterator[tuple[Example, tuple[str, str]]]:
        for number, pair in enumerate(pairs, start=1):
            if not all(isinstance(text, str) for text in pair):
                raise unexpected(f"pair {number}", "two strings", pair)
            src, mt = (
                within_limit(cut(text, language, tokenized), f"pair {number}")
                for text, language in zip(pair, self.languages, strict=True)
            )
            yield Example(src=src, mt=mt), pair

    def _predict(self, inputs: Iterable[tuple[Example, tuple[str, str]]]) -> Iterator[Prediction]:
        for chunk in chunks(inputs, _CHUNK):
            examples, pairs = zip(*chunk, strict=True)
            estimates = self.estimate(examples)
            labelled = relabel(examples, self.ensemble.decide(estimates))
            for example, own, pair in zip(labelled, by_sentence(examples, estimates), pairs, strict=True):
                yield describe(example, own.get("words"), *pair)
