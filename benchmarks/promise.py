"""Whether the threshold command keeps its promise, over repeated splits of MLQE-PE's dev sets."""

from typing import Any

import numpy as np
import typer

import directqe
from benchmarks.machine import save
from benchmarks.mlqe_pe import PAIRS
from benchmarks.public import MLQE_PE, Public
from directqe.prediction.result import badness
from directqe.prediction.risk_control import USUAL_MAX_HTER, loosest_threshold

RISKS, SPLITS = (0.1, 0.2), 1000


def over_splits(scores: np.ndarray, is_unacceptable: np.ndarray, risk: float) -> dict[str, float]:
    """One half of the rows chooses the threshold, and the other judges it. With no threshold, none passes."""
    random, kept, shares = np.random.default_rng(0), 0, []
    for _ in range(SPLITS):
        chosen_on, judged_on = np.array_split(random.permutation(len(scores)), 2)
        threshold = loosest_threshold(scores[chosen_on], is_unacceptable[chosen_on], risk)
        passed = judged_on[scores[judged_on] <= (-1 if threshold is None else threshold)]
        kept += is_unacceptable[passed].sum() <= risk * len(passed)
        shares += [] if threshold is None else [len(passed) / len(judged_on)]
    return {
        "promise_kept": int(kept) / SPLITS,
        "has_threshold": len(shares) / SPLITS,
        "share_passed": round(float(np.mean(shares or [0])), 3),
    }


def over_samples(scores: np.ndarray, is_unacceptable: np.ndarray, risk: float) -> dict[str, float]:
    """The rows stand for all of a user's text. Samples are drawn from them, so a threshold's true risk is known."""
    random, kept = np.random.default_rng(0), 0
    for _ in range(SPLITS):
        sample = random.integers(len(scores), size=len(scores) // 2)
        threshold = loosest_threshold(scores[sample], is_unacceptable[sample], risk)
        kept += threshold is None or is_unacceptable[scores <= threshold].mean() <= risk
    return {"true_risk_kept": int(kept) / SPLITS}


def main(model: str = directqe.DEFAULT_MODEL, mirror: str | None = None) -> None:
    loaded, public, figures = directqe.load(model), Public(mirror), dict[str, Any]()
    for pair in PAIRS:
        archive = f"{MLQE_PE}/post-editing/dev/{pair}-dev.tar.gz"
        src, mt, hter = (public.lines(archive, f"{pair}-dev/dev.{ending}") for ending in ("src", "mt", "hter"))
        scores = np.array(list(map(badness, loaded.predict(src, mt, pair=pair, tokenized=True))))
        is_unacceptable = np.array(hter, float) > USUAL_MAX_HTER
        figures[pair] = {"unacceptable": float(is_unacceptable.mean())}
        for risk in RISKS:
            rows = scores, is_unacceptable
            figures[pair][f"risk {risk}"] = over_splits(*rows, risk) | over_samples(*rows, risk)
    save("promise", figures)


if __name__ == "__main__":
    typer.run(main)
