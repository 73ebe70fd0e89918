"""The user's own MT of the parallel sources, labelled against the references."""

from collections.abc import Sequence
from dataclasses import replace

from directqe.example import Example
from directqe.pseudo.sources.source import Draw, ErrorSource


class OwnMt(ErrorSource):
    """It would be the same in every round, so it is in the first alone."""

    takes_restyled_pairs = False

    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        return [self.labelled(replace(pair)) for pair in pairs if pair.mt and draw.round == 0]
