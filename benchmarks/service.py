"""The service under 16 clients that each send one segment at a time, against the same segments in one call."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from urllib.request import Request, urlopen

import typer

import directqe
from benchmarks.machine import save
from benchmarks.public import MLQE_PE, Public
from directqe.models import hardware

CLIENTS, TURNS, SEGMENTS = 16, 3, 500


def ask(address: str, src: str, mt: str) -> Any:
    body = json.dumps({"sources": [src], "translations": [mt], "pair": "ro-en"}).encode()
    with urlopen(Request(address, body, {"content-type": "application/json"})) as answer:
        return json.load(answer)["predictions"][0]


def main(mirror: str | None = None) -> None:
    """Medians of alternating turns. The clients share the cores with the service, and loading is not timed."""
    hardware.keep_freed_memory()
    archive, model = f"{MLQE_PE}/post-editing/dev/ro-en-dev.tar.gz", directqe.load()
    src, mt = (Public(mirror).lines(archive, f"ro-en-dev/dev.{side}")[:SEGMENTS] for side in ("src", "mt"))
    command, turns = [str(Path(sys.executable).with_name("directqe")), "serve", "--port", "0"], []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(CLIENTS) as clients:
        try:
            address = next(found[0] for line in server.stderr or () if (found := re.search(r"http\S+/predict", line)))
            for _ in range(TURNS):
                start = time.perf_counter()
                direct = model.predict(src, mt, pair="ro-en")
                middle = time.perf_counter()
                served = list(clients.map(partial(ask, address), src, mt))
                turns.append((SEGMENTS / (middle - start), SEGMENTS / (time.perf_counter() - middle)))
        finally:
            server.terminate()
    difference = max(abs(ours["score"] - theirs["score"]) for ours, theirs in zip(served, direct, strict=True))
    speeds = {"in_one_call": median(turn[0] for turn in turns), "served": median(turn[1] for turn in turns)}
    ratio = median(served_speed / direct_speed for direct_speed, served_speed in turns)
    rounded = {name: round(speed, 1) for name, speed in speeds.items()}
    save(
        "service",
        {"segments_per_second": rounded, "ratio": round(ratio, 3), "largest_difference": round(difference, 6)},
    )


if __name__ == "__main__":
    typer.run(main)
