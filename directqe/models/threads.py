"""As many threads as there are free CPUs: each operation waits for its slowest thread, so one more stalls them all."""

import os
import time
from collections.abc import Iterable, Iterator

import psutil
import torch

from directqe.machine import FIXED_THREADS, cpu_count, own_cpus

_WINDOW_SECONDS = 0.3  # the kernel counts in hundredths


class FreeCpus:
    """Our CPUs, less those that other processes have kept busy of late."""

    def __init__(self) -> None:
        self._count, self._last = cpu_count(), self._sample()

    def count(self) -> int:
        if time.monotonic() - self._last[0] >= _WINDOW_SECONDS:
            before, self._last = self._last, self._sample()
            seconds, busy, ours = (now - then for now, then in zip(self._last, before, strict=True))
            if ours >= 0:  # a forked process counts from zero again
                taken = round((busy - ours) / seconds)
                self._count = max(min(len(own_cpus()) - taken, cpu_count()), 1)
        return self._count

    @staticmethod
    def _sample() -> tuple[float, float, float]:
        """The clock, the time that our CPUs have worked, and this process's part in it."""
        times = psutil.cpu_times(percpu=True)
        busy = sum(times[cpu].user + times[cpu].nice + times[cpu].system for cpu in own_cpus() if cpu < len(times))
        return time.monotonic(), busy, time.process_time()


FREE_CPUS = FreeCpus()  # its first window is the time that the model takes to load


def on_free_cpus[T](batches: Iterable[T]) -> Iterator[T]:
    """The same batches, with torch's threads chosen anew for each, and put back at the end."""
    most = torch.get_num_threads()
    try:
        for batch in batches:
            if (
                not os.environ.get(FIXED_THREADS)
                and (threads := min(most, FREE_CPUS.count())) != torch.get_num_threads()
            ):
                torch.set_num_threads(threads)
            yield batch
    finally:
        if torch.get_num_threads() != most:
            torch.set_num_threads(most)
