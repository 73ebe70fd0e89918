"""One model for many threads, whose segments share its batches."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

import numpy as np

from directqe.example import Example
from directqe.prediction.model import Model
from directqe.targets import TARGETS, Flat

_PATIENCE_SECONDS = 0.004  # clients that were answered together come back together
_ENOUGH_SEGMENTS = 256  # more would only keep the first waiting


class _Request(NamedTuple):
    examples: Sequence[Example]
    answer: Future[Flat]


class SharedModel(Model):
    """Callers tokenise and describe in their own threads, and one more thread runs the detectors."""

    def __init__(self, model: Model) -> None:
        super().__init__(**vars(model))
        self._requests: SimpleQueue[_Request] = SimpleQueue()
        Thread(target=self._answer_forever, daemon=True).start()

    def estimate(self, examples: Sequence[Example]) -> Flat:
        self._requests.put(request := _Request(examples, Future()))
        return request.answer.result()

    def _answer_forever(self) -> None:
        while True:
            requests = self._gather()
            try:
                self._answer(requests)
            except Exception as error:
                for request in requests:
                    request.answer.set_exception(error)

    def _gather(self) -> list[_Request]:
        requests = [self._requests.get()]
        with suppress(Empty):
            while sum(len(request.examples) for request in requests) < _ENOUGH_SEGMENTS:
                requests.append(self._requests.get(timeout=_PATIENCE_SECONDS))
        return requests

    def _answer(self, requests: Sequence[_Request]) -> None:
        examples = [example for request in requests for example in request.examples]
        ends = np.cumsum([len(request.examples) for request in requests])
        estimates = super().estimate(examples)
        parts = {name: np.split(values, TARGETS[name].starts(examples)[ends]) for name, values in estimates.items()}
        for number, request in enumerate(requests):
            request.answer.set_result({name: parts[name][number] for name in parts})
