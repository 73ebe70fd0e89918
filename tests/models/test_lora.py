import pytest
import torch
from torch import nn

from directqe.data.prepared import Prepared
from directqe.models import hardware
from directqe.models.backbone import read_weights
from directqe.models.detector import Detector
from directqe.models.lora import LoraLinear, is_adapter
from directqe.prediction.model import Model
from directqe.storage import WEIGHTS

CPU = torch.device("cpu")


def test_a_new_adapter_changes_nothing_and_a_merged_one_gives_what_it_gave():
    torch.manual_seed(0)
    linear, inputs = nn.Linear(6, 4), torch.randn(2, 3, 6)
    adapted = LoraLinear(linear, rank=2)
    assert torch.allclose(adapted(inputs), linear(inputs))
    nn.init.normal_(adapted.lora_b)
    assert not torch.allclose(adapted(inputs), linear(inputs), atol=0.1)
    assert torch.allclose(adapted.merged()(inputs), adapted(inputs), atol=1e-5)


@pytest.mark.skipif(not hardware.has_native_bf16(CPU), reason="this CPU trains in fp32")
def test_gradients_in_mixed_precision_are_close_to_exact_ones_whatever_the_size_of_a_subword_or_channel():
    torch.manual_seed(0)
    linear, inputs = nn.Linear(32, 48).requires_grad_(False), torch.randn(64, 32, requires_grad=True)
    linear.weight[:, 0] *= 100
    layer, upstream = LoraLinear(linear, rank=4), torch.randn(64, 48) * torch.logspace(-6, 0, 64)[:, None]
    nn.init.normal_(layer.lora_b, std=0.01)
    upstream[1] = 0  # as for the filler
    with hardware.mixed_precision(CPU):
        outputs = layer(inputs)
    rounded, exact = (
        torch.autograd.grad(result, [inputs, layer.lora_a, layer.lora_b], upstream)
        for result in (outputs, layer(inputs))
    )
    for ours, theirs in zip([*rounded[0][:, 1:], *rounded[1:]], [*exact[0][:, 1:], *exact[1:]], strict=True):
        assert (ours - theirs).norm() <= 0.03 * theirs.norm()


@pytest.mark.parametrize("rank", [4, None])
def test_members_with_adapters_share_one_encoder_on_disk_and_others_have_their_own(pretrained, tmp_path, rank):
    members = [pretrained.finetune(tmp_path / str(n), max_steps=n, backbone={"adapter_rank": rank}) for n in (5, 6)]
    model, dev = pretrained.assemble(members, tmp_path / "model"), Prepared(pretrained.data).examples("dev")
    in_encoder = [name for name in read_weights(model / "members/0" / WEIGHTS) if name.startswith("backbone.encoder")]
    assert {is_adapter(name) for name in in_encoder} == {bool(rank)}
    assert len(list(model.glob("backbones/*/initial.safetensors"))) == bool(rank)
    trained, loaded = Detector.load(members[1], pretrained.backbone), Model.load(model, precision="fp32").members[1]
    assert not any(isinstance(layer, LoraLinear) for layer in loaded.modules())
    trained.allows_bf16 = False
    assert loaded.detect(dev)["words"] == pytest.approx(trained.detect(dev)["words"], abs=1e-4)
