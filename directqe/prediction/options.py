"""How one call wants its records scored."""

from dataclasses import dataclass

from directqe.checks.glossary import Glossary
from directqe.errors import unexpected
from directqe.formats.record import Reading


@dataclass(frozen=True)
class Options:
    reading: Reading
    tokenized: bool = False  # spaces already part the words
    glossary: Glossary | None = None
    threshold: float | None = None  # the highest score that passes

    def __post_init__(self) -> None:
        if self.threshold is not None and not (isinstance(self.threshold, int | float) and 0 <= self.threshold <= 1):
            raise unexpected("threshold", "a score from 0 to 1", repr(self.threshold))
