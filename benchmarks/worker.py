"""One tool in a process of its own, timing whatever it is asked to. Needs only the standard library."""

import gc
import json
import os
import resource
import sys
import time
from collections.abc import Callable

Work = Callable[[], object]


def serve(tasks: dict[str, Callable[..., Work]]) -> None:
    """A task sets up and warms up, untimed, then gives the work to time. Requests and replies are JSON lines."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # libraries print
    for request in map(json.loads, sys.stdin):
        work = tasks[request.pop("task")](**request)
        start = time.perf_counter()
        work()
        seconds = time.perf_counter() - start
        del work
        gc.collect()  # so that the next task can use its memory
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps({"seconds": seconds, "peak_mb": round(peak)}), file=replies, flush=True)
