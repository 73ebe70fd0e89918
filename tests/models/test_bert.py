import numpy as np
import pytest
import torch
import transformers

from directqe.assembly.assemble import calibration_examples
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.models import calibration, hardware
from directqe.models.calibration import calibrate
from directqe.models.detector import Detector
from directqe.models.fast.bert import FIRST_POSITIONS, Bert, Layer
from directqe.models.fast.int8 import Weights
from directqe.models.fast.quantization import read_ranges, write_ranges

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(not hardware.has_fast_int8(CPU), reason="this CPU has no AVX2")


@pytest.mark.parametrize("kind", FIRST_POSITIONS)
def test_rows_without_padding_give_what_transformers_gives(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=9, initializer_range=0.5, **sizes)
    theirs, ours = transformers.AutoModel.from_config(config).eval(), Bert(config.to_dict(), 0)
    assert not ours.load_state_dict(theirs.state_dict(), strict=False).missing_keys
    subwords, types = torch.randn(5, 7, 16), torch.randint(2, (5, 7))
    attention_mask = torch.arange(7) < torch.tensor([[3], [3], [7], [1], [3]])
    expected = theirs(inputs_embeds=subwords, token_type_ids=types, attention_mask=attention_mask)[0][attention_mask]
    assert torch.allclose(ours(subwords, types, attention_mask)[attention_mask], expected, atol=1e-4)


@pytest.fixture(scope="module")
def load(pretrained, tmp_path_factory):
    member = pretrained.finetune(tmp_path_factory.mktemp("int8") / "member", epochs=6)
    return lambda: Detector.load(member, pretrained.backbone)


@needs_int8
def test_int8_stays_close_to_floats_and_ignores_batch_mates(pretrained, load, tmp_path):
    write_ranges(tmp_path, calibrate(load(), Prepared(pretrained.data).examples("dev"), CPU))
    test, rounded = Prepared(pretrained.data).examples("test"), load().for_prediction(CPU, read_ranges(tmp_path))
    exact, together = load().detect(test), rounded.detect(test)
    assert not any(isinstance(each, torch.nn.Linear) for each in rounded.backbone.modules())
    assert 0 < np.abs(together["words"] - exact["words"]).mean() < 0.01
    assert together["hter"] == pytest.approx([rounded.detect([each])["hter"][0] for each in test], abs=1e-5)


def test_a_model_gets_int8_from_any_machine_and_a_small_dev(pretrained, load, monkeypatch):
    monkeypatch.setattr(hardware, "has_fast_int8", lambda device: False)
    examples = calibration_examples(Prepared(pretrained.data).examples("dev")[:2], Prepared(pretrained.data))
    assert len(examples) == 320 and calibrate(load(), examples, CPU)
    assert calibrate(load(), examples[:20], CPU)


@pytest.mark.parametrize("has_int8", {False, hardware.has_fast_int8(CPU)})
def test_int8_is_left_off_when_it_disagrees(pretrained, load, monkeypatch, has_int8):
    monkeypatch.setattr(hardware, "has_fast_int8", lambda device: has_int8)
    dev = Prepared(pretrained.data).examples("dev")
    too_narrow = {name: each / 50 for name, each in calibrate(load(), dev, CPU).items()}
    monkeypatch.setattr(calibration, "measure_ranges", lambda *_: too_narrow)
    assert calibrate(load(), dev, CPU) is None


def test_without_torchs_private_operators_a_model_predicts_in_floats(pretrained, load, monkeypatch):
    dev = Prepared(pretrained.data).examples("dev")
    ranges, exact = calibrate(load(), dev, CPU), load().detect(dev)
    monkeypatch.setattr(torch.ops, "onednn", object())
    plain = load().for_prediction(CPU, ranges)
    assert isinstance(plain.backbone.encoder.layers[0], Layer)
    assert plain.detect(dev)["hter"] == pytest.approx(exact["hter"], abs=0.03)


@needs_int8
def test_the_largest_bytes_overflow_no_sum():
    weights = torch.full((16, 64), hardware.largest_int8_weight(), dtype=torch.int8)
    inputs = torch.full((4, 64), 255, dtype=torch.uint8)
    outputs = Weights(weights, torch.ones(16)).times(inputs, 0, None, torch.float32, "none")
    assert torch.allclose(outputs, inputs.float() @ weights.float().T)


@needs_int8
@pytest.mark.usefixtures("on_cpu")
def test_a_large_shard_is_generated_in_int8_with_much_the_same_draws(pretrained, tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "directqe")
    generator = pretrained.generator(tmp_path / "generator")
    exact = list(ExampleFile(pretrained.generate(generator, tmp_path / "floats.parquet")))
    assert "int8" not in caplog.text
    monkeypatch.setattr("directqe.pseudo.generate._FEWEST_PAIRS_FOR_INT8", 100)
    rounded = ExampleFile(pretrained.generate(generator, tmp_path / "int8.parquet"))
    assert "int8 is on" in caplog.text
    assert 0.8 < np.mean([one.mt == other.mt for one, other in zip(exact, rounded, strict=True)]) < 1
