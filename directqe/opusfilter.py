"""A filter for OpusFilter's pipelines, which name it with `module: directqe.opusfilter`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, tee
from operator import not_
from pathlib import Path
from typing import Any

from opusfilter import CLEAN_LOW, FilterABC

import directqe
from directqe.errors import unexpected
from directqe.prediction.result import badness
from directqe.prediction.segments import length_fault
from directqe.streams import chunks
from directqe.text.languages import UNKNOWN, first_known, parse_pair

Pair = Sequence[str]
_UNUSABLE = 3.0  # the worst `badness`
_CHUNK = 2000


class DirectQEFilter(FilterABC):  # type: ignore[misc]
    """Accepts a pair that scores at most `threshold`, and is not critical. A critical pair's score has 2 added."""

    score_direction = CLEAN_LOW
    accept_threshold, reject_threshold = _UNUSABLE, -1

    def __init__(
        self,
        model: str = directqe.DEFAULT_MODEL,
        threshold: float = 0.5,
        pair: str | None = None,
        device: str | None = None,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        self.threshold, self._pair, in_workdir = threshold, pair, Path(self.workdir, model)
        self._model = directqe.load(in_workdir if in_workdir.is_dir() else model, device=device)
        self._languages = first_known(parse_pair(pair) if pair else UNKNOWN, self._model.languages)

    def score(self, pairs: Iterable[Pair]) -> Iterator[float]:
        for chunk in chunks(pairs, _CHUNK):
            are_usable = list(map(self._is_usable, chunk))
            predictions = iter(self._model.predict(list(compress(chunk, are_usable)), pair=self._pair))
            yield from (badness(next(predictions)) if is_usable else _UNUSABLE for is_usable in are_usable)

    def accept(self, score: float) -> bool:
        return score <= self.threshold

    def filter(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """In batches, where OpusFilter's own would score one pair at a time."""
        pairs, scored = tee(pairs)
        return compress(pairs, self.decisions(scored))

    def filterfalse(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        pairs, scored = tee(pairs)
        return compress(pairs, map(not_, self.decisions(scored)))

    def _is_usable(self, pair: Pair) -> bool:
        """A blank or over-long side rejects its pair, and does not stop the corpus."""
        if len(pair) != 2:
            raise unexpected("DirectQEFilter", "two input files", len(pair))
        return all(
            text.strip() and not length_fault(text, language, False, "")
            for text, language in zip(pair, self._languages, strict=True)
        )
