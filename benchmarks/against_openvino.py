"""The shipped models from raw text to finished predictions, beside OpenVINO in int8 on the full encoder."""

import sys
from typing import Any

from benchmarks.mlqe_pe import raw_pairs
from benchmarks.tools import Tool, medians

FULL, FAST = "multilingual", "multilingual-fast"
SENTENCES, TURNS = 512, 5
BATCH_SIZES = (4, 8, 16, 32)


def race_openvino(mirror: str | None, python: str) -> dict[str, Any]:
    rows = [{"src": src, "mt": mt} for src, mt in raw_pairs(mirror, "en-zh")[:SENTENCES]]
    peer = Tool(python, "time_openvino", FULL, mirror or "")
    us = Tool(sys.executable, "time_shipped", mirror or "")
    by_batch = {size: peer.speed("predict", rows, batch=size) for size in BATCH_SIZES}
    batch = max(by_batch, key=lambda size: by_batch[size])
    for model in (FULL, FAST):  # the warm-up that the search has just given OpenVINO
        us.speed("predict", rows, name=model)
    turns = []
    for _ in range(TURNS):
        theirs = peer.speed("predict", rows, batch=batch)
        turns.append({"openvino": theirs} | {model: us.speed("predict", rows, name=model) for model in (FULL, FAST)})
    speeds = medians(turns)
    accuracy = {
        "fp32": us.ask("accuracy", name=FULL, precision="fp32")["figures"],
        "directqe": us.ask("accuracy", name=FULL, precision="auto")["figures"],
        "openvino": peer.ask("accuracy")["figures"],
    }
    return {
        "ratio": round(speeds[FULL] / speeds["openvino"], 2),
        "fast_ratio": round(speeds[FAST] / speeds["openvino"], 2),
        "sentences_per_second": speeds,
        "turns": turns,
        "openvino_by_batch_size": by_batch,
        "directqe_in_fp32": us.speed("predict", rows, name=FULL, precision="fp32"),
        "accuracy": accuracy,
        "sentences": len(rows),
    }
