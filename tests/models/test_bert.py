import numpy as np
import pytest
import torch
import transformers

from directqe.assembly import calibrate as calibration
from directqe.assembly.calibrate import calibrate
from directqe.data.prepared import Prepared
from directqe.errors import DirectQEError
from directqe.models import hardware
from directqe.models.detector import Detector
from directqe.models.fast.bert import FIRST_POSITIONS, Bert
from directqe.models.fast.int8 import read_ranges, write_ranges
from directqe.models.fast.int8_gradients import project
from directqe.models.importing import import_encoder

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(not hardware.has_fast_int8(CPU), reason="this CPU has no VNNI")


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
    assert torch.allclose(ours(subwords[attention_mask], types[attention_mask], attention_mask), expected, atol=1e-4)


def test_another_architecture_is_refused_by_name(tmp_path):
    transformers.DistilBertConfig().save_pretrained(tmp_path)
    with pytest.raises(DirectQEError, match=r"type bert or .* found type distilbert"):
        import_encoder(name=str(tmp_path), out=tmp_path / "out")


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
    assert together["sentence"] == pytest.approx([rounded.detect([each])["sentence"][0] for each in test], abs=1e-5)


def test_a_model_gets_int8_from_any_machine_and_a_small_dev(pretrained, load, monkeypatch):
    monkeypatch.setattr(hardware, "has_fast_int8", lambda device: False)
    examples = calibration.calibration_examples(
        Prepared(pretrained.data).examples("dev")[:2], Prepared(pretrained.data)
    )
    assert len(examples) == 320 and calibrate(load(), examples, CPU)
    assert calibrate(load(), examples[:20], CPU)


@pytest.mark.parametrize("has_int8", {False, hardware.has_fast_int8(CPU)})
def test_int8_is_left_off_when_it_disagrees(pretrained, load, monkeypatch, has_int8):
    monkeypatch.setattr(hardware, "has_fast_int8", lambda device: has_int8)
    dev = Prepared(pretrained.data).examples("dev")
    too_narrow = {name: each / 50 for name, each in calibrate(load(), dev, CPU).items()}
    monkeypatch.setattr(calibration, "measure_ranges", lambda *_: too_narrow)
    assert calibrate(load(), dev, CPU) is None


@pytest.mark.skipif(not hardware.trains_faster_in_int8(), reason="this CPU trains in floats")
@pytest.mark.parametrize("count", [1, 3])
def test_int8_gradients_are_close_to_exact_ones_whatever_the_size_of_a_subword_or_channel(count):
    torch.manual_seed(0)
    layers, inputs = [torch.nn.Linear(32, 48) for _ in range(count)], torch.randn(64, 32)
    inputs[:, 0] *= 100
    upstream = [torch.randn(64, 48) * torch.logspace(-6, 0, 64)[:, None] for _ in layers]
    upstream[0][1] = 0  # as for the filler

    def gradients(outputs):
        of_inputs, *of_weights = torch.autograd.grad(
            outputs, [inputs, *torch.nn.ModuleList(layers).parameters()], upstream
        )
        return [*of_inputs[2:], *(column for each in of_weights for column in torch.atleast_2d(each.t()))]

    inputs.requires_grad_()
    with hardware.mixed_precision(CPU):
        rounded, in_bf16 = project(inputs, *layers), [layer(inputs) for layer in layers]
    assert all(torch.allclose(*pair, rtol=0.01) for pair in zip(rounded, in_bf16, strict=True))
    assert "Linears" in str((rounded[0].grad_fn, rounded[0].grad_fn.next_functions))
    for ours, exact in zip(gradients(rounded), gradients([layer(inputs) for layer in layers]), strict=True):
        assert (ours - exact).norm() < 0.03 * exact.norm()
