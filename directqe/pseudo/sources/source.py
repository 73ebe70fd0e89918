"""What every source of errors has to work with, and has to do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from directqe.config.settings import Noise
from directqe.data.labelled import label_from_post_edit
from directqe.example import Example
from directqe.models.generator import Generator
from directqe.pseudo.chance import Random
from directqe.pseudo.fit import Fitted
from directqe.pseudo.styles import restyle
from directqe.targets import SEVERITY
from directqe.text.words import sentence_key


class Draw(NamedTuple):
    """With the ids of the pairs, all that a source's random choices may depend on."""

    seed: int
    round: int
    shard: int


@dataclass
class ErrorSource(ABC):
    noise: Noise
    fitted: Fitted
    generator: Generator | None  # there is one if the config has a source that needs it
    takes_restyled_pairs: ClassVar[bool] = True
    takes_unlabelled_pairs: ClassVar[bool] = False  # in place of parallel ones

    @abstractmethod
    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        """Labelled examples from each pair that it can use, with that pair's id."""

    def restyled(self, pair: Example, random: Random) -> Example:
        return restyle(pair, random) if self.noise.restyle else pair

    def labelled(self, example: Example) -> Example:
        """With the labels that WMT's rules give its MT against its reference."""
        return self.fitted.aligner.with_source_tags(label_from_post_edit(example))


def says_otherwise(changed: list[str], words: list[str]) -> bool:
    """A copy of a name, or a change of punctuation alone, does not."""
    return sentence_key(changed) != sentence_key(words)


def with_verdict(example: Example, critical: bool) -> Example:
    """An example whose errors all change the meaning, or all leave it."""
    severity = SEVERITY.class_values["critical" if critical else "minor"]
    example.critical, example.severity = critical, [severity if is_bad else None for is_bad in example.tags or []]
    return example
