"""One tool in a process of its own, timing whatever it is asked to. Needs only the standard library."""

import gc
import json
import os
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

Rows = list[dict[str, Any]]
Work = Callable[[], object]


def serve(tasks: dict[str, Callable[..., Work]]) -> None:
    """A task sets up and warms up, untimed, then gives the work to time, which may return a dict of figures.

    Requests and replies are JSON lines.
    """
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # libraries print
    for request in map(json.loads, sys.stdin):
        work = tasks[request.pop("task")](**request)
        start = time.perf_counter()
        result = work()
        reply = {"seconds": time.perf_counter() - start, "figures": result if isinstance(result, dict) else None}
        del work, result
        gc.collect()  # so that the next task can use its memory
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps(reply | {"peak_mb": round(peak)}), file=replies, flush=True)
