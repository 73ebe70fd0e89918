"""Work on long inputs a chunk at a time, so that memory does not grow with them."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from queue import Empty, Queue
from threading import Thread
from typing import NamedTuple

_PATIENCE_SECONDS = 0.02


class _End(NamedTuple):
    error: Exception | None


def chunks[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def as_they_come[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    """As `chunks`, but a chunk also ends where the next item keeps it waiting. Another thread reads ahead."""
    arrivals: Queue[T | _End] = Queue(size)

    def read() -> None:
        try:
            for item in items:
                arrivals.put(item)
            arrivals.put(_End(None))
        except Exception as error:
            arrivals.put(_End(error))

    Thread(target=read, daemon=True).start()
    chunk: list[T] = []
    while True:
        try:
            if isinstance(arrival := arrivals.get(timeout=_PATIENCE_SECONDS if chunk else None), _End):
                break
            chunk.append(arrival)
            is_due = len(chunk) == size
        except Empty:
            is_due = True
        if is_due:
            yield chunk
            chunk = []
    if arrival.error:
        raise arrival.error
    if chunk:
        yield chunk


def map_in_processes[T, R](function: Callable[[T], R], items: Iterable[T], processes: int) -> Iterator[R]:
    """`map`, in order, reading only a few items ahead. Short inputs never pay for starting processes."""
    rest = iter(items)
    first = list(islice(rest, 4))
    if processes == 1 or len(first) < 4:
        yield from map(function, chain(first, rest))
        return
    # Forked, because a spawned process would run the caller's Snakemake script again.
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork")) as pool:
        pending: deque[Future[R]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * processes:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
