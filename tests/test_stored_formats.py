"""What an earlier version stored must open in this one. `stored/<version>` has a toy run's files; never edit them."""

import json
import shutil
from pathlib import Path

import pytest

import directqe
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.models import hardware
from directqe.models.fast.bert import Layer
from directqe.storage import FORMAT_VERSION, MANIFEST, read_json, write_json
from tests.running import STORED_RUN


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request):
    return Path(__file__).with_name("stored") / str(request.param)


def test_a_stored_model_predicts_as_it_did(stored):
    expected = json.loads((stored / "predictions.json").read_text())
    predictions = directqe.load(stored / "model", precision="fp32").predict(
        *([each[side] for each in expected] for side in ("src", "mt"))
    )
    for ours, theirs in zip(predictions, expected, strict=True):
        assert [ours["score"], *ours["probs"]] == pytest.approx([theirs["score"], *theirs["probs"]], abs=0.03)
        scores = theirs.get("scores", {"hter": theirs["score"], "da": None, "mqm": None})
        assert [*ours["scores"].values(), ours["risk"]] == pytest.approx(
            [*scores.values(), theirs.get("risk")], abs=0.03
        )


def test_stored_shards_and_prepared_data_open_whole(stored):
    counts = Prepared(stored / "data").manifest()
    assert len(Prepared(stored / "data").examples("train")) == counts["qe"]["train"]
    references = {pair.id: pair.ref for pair in Prepared(stored / "data").examples("parallel")}
    shard = list(ExampleFile(stored / "shard-0.parquet"))
    assert len(shard) == counts["parallel"]["kept"] // 2
    assert all(each.tags == [a != b for a, b in zip(each.mt, references[each.id], strict=True)] for each in shard)


@pytest.mark.parametrize("int8", [True, False])
def test_a_fully_fine_tuned_model_of_format_1_predicts_as_it_did(monkeypatch, int8):
    if not int8:
        monkeypatch.setattr(hardware, "has_fast_int8", lambda device: False)
    model = directqe.load(STORED_RUN / "results/en-de/model")
    expected = json.loads((STORED_RUN / "predictions.json").read_text())
    predictions = model.stream((pair["src"], pair["mt"]) for pair in expected)
    for ours, theirs in zip(predictions, expected, strict=True):
        assert ours["score"] == pytest.approx(theirs["score"], abs=0.02)
        assert ours["probs"] == pytest.approx(theirs["probs"], abs=0.03)
        assert ours["tags"] == theirs["tags"]
    is_quantised = not isinstance(model.members[0].backbone.encoder.layers[0], Layer)
    assert is_quantised == hardware.has_fast_int8(hardware.best_device())


def test_the_one_score_of_format_1_is_named_for_what_it_was_trained_on(tmp_path):
    model = shutil.copytree(STORED_RUN.with_name("model"), tmp_path / "model")
    (hter,) = directqe.load(model).predict(["X one two"], ["X eins elf"])
    meaning = "The score estimates the training data's z_mean column, rescaled so that 0 is good (2) and 1 is bad (-3)."
    write_json(model / MANIFEST, read_json(model / MANIFEST) | {"score_meaning": meaning})
    (assessed,) = directqe.load(model).predict(["X one two"], ["X eins elf"])
    assert assessed["scores"] == {"hter": None, "da": hter["score"], "mqm": None} and assessed["score"] == hter["score"]
