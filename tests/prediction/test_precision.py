import json

import numpy as np
import pytest
import torch

import directqe
from directqe import DirectQEError
from directqe.models import hardware
from tests import toy
from tests.running import STORED_RUN

MODEL, PAIRS = STORED_RUN / "results/en-de/model", [(src, mt) for src, mt, _ in toy.triples(20, 5)]
CPU = torch.device("cpu")


def scores(precision):
    return np.array([row["score"] for row in directqe.load(MODEL, device="cpu", precision=precision).predict(PAIRS)])


def test_each_precision_that_the_cpu_has_gives_its_own_rounding_of_the_same_scores(monkeypatch):
    lower = ["bf16"] * hardware.has_native_bf16(CPU) + ["int8"] * hardware.has_fast_int8(CPU)
    exact = scores("fp32")
    for precision in lower:
        assert 0 < np.abs(scores(precision) - exact).max() < 0.02
    assert (scores("auto") == scores(["fp32", *lower][-1])).all()
    monkeypatch.setattr(hardware, "has_native_bf16", lambda device: False)
    monkeypatch.setattr(hardware, "has_fast_int8", lambda device: False)
    assert (scores("auto") == exact).all()


def test_the_commands_take_them_too(command):
    done = command("predict MODEL --device cpu --precision fp32", input="\n".join(map("\t".join, PAIRS)))
    assert [json.loads(line)["score"] for line in done.stdout.splitlines()] == scores("fp32").tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "gpu"}, "expected cpu, cuda"),
        ({"device": "cuda:99"}, "can't use the device cuda:99"),
        ({"precision": "fp8"}, "found 'fp8'"),
        ({"precision": "int8"}, "one that this model has"),
    ],
)
def test_what_the_machine_or_the_model_lacks_is_refused(options, message):
    with pytest.raises(DirectQEError, match=message):
        directqe.load(STORED_RUN.parent / "model", **options)
