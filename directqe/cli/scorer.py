"""The model, as the commands that score users' files share it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from directqe.checks.glossary import Glossary
from directqe.formats.record import Reading, Record
from directqe.prediction.locate import find_model
from directqe.prediction.options import Options
from directqe.prediction.result import Prediction
from directqe.progress import Progress

if TYPE_CHECKING:
    from directqe.prediction.model import Model


class Scorer:
    """Reads the model's manifest at once, and its weights only when all else has been checked."""

    def __init__(
        self,
        name: str,
        reading: Reading,
        tokenized: bool,
        device: str | None,
        precision: str,
        glossary: Path | None = None,
        threshold: float | None = None,
    ) -> None:
        self._device, self._precision = device, precision
        self.folder, manifest = find_model(name)
        self.reading, self.tokenized = replace(reading, model_languages=tuple(manifest["languages"])), tokenized
        terms, self.threshold = Glossary.read(glossary, self.reading) if glossary else None, threshold
        self._options = Options(self.reading, tokenized, terms, threshold)
        self.files = [self.folder, *filter(None, [glossary])]  # that no output may replace

    @cached_property
    def model(self) -> Model:
        from directqe.models.hardware import keep_freed_memory
        from directqe.prediction.model import Model

        keep_freed_memory()
        return Model.load(self.folder, self._device, self._precision)

    def predict(self, records: Iterable[Record], total: int = 0) -> Iterator[Prediction]:
        return (prediction for _, prediction in self.results(records, total))

    def results(
        self, records: Iterable[Record], total: int = 0, at_once: bool = False
    ) -> Iterator[tuple[Record, Prediction]]:
        """With the `total` known, a long run logs its progress."""
        results, progress = self.model.results(records, self._options, at_once), Progress("scoring")
        for count, result in enumerate(results, start=1):
            if count < total:
                progress.advance(1, count / total)
            yield result
