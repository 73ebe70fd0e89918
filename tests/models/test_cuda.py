"""What only a GPU runs. Where there is one, the other tests use it too."""

import pytest
import torch
import transformers

from directqe.data.prepared import Prepared
from directqe.models import hardware
from directqe.models.fast.bert import Bert
from directqe.models.lora import add_adapters
from directqe.prediction.model import Model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize("width", [32, 24], ids=["flash attention", "heads too narrow for it"])
def test_outputs_and_gradients_in_bf16_are_close_to_those_of_a_cpu_in_fp32(width):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        hidden_size=width, intermediate_size=48, num_hidden_layers=2, num_attention_heads=2
    )
    encoder = Bert(config.to_dict(), 0)
    add_adapters(encoder, 4)
    subwords, upstream = torch.randn(2, 5, 7, width)
    types, attention_mask = torch.randint(2, (5, 7)), torch.arange(7) < torch.tensor([[3], [3], [7], [1], [3]])

    def run(device, in_bf16):
        inputs = subwords.to(device).requires_grad_()
        with hardware.mixed_precision(torch.device(device), in_bf16):
            outputs = encoder.to(device)(inputs, types.to(device), attention_mask.to(device))
        weights = [weight for name, weight in encoder.named_parameters() if name.endswith("value.lora_b")]
        gradients = torch.autograd.grad(outputs, [inputs, *weights], upstream.to(device))
        return [tensor.cpu() for tensor in (outputs, *gradients)]

    for exact, rounded in zip(run("cpu", False), run("cuda", True), strict=True):
        assert (rounded - exact).norm() <= 0.02 * exact.norm()


def test_a_model_that_was_trained_on_a_gpu_predicts_alike_on_a_cpu(stages, tmp_path):
    model = stages.assemble([stages.finetune(tmp_path / "member", epochs=6)], tmp_path / "model")
    test = Prepared(stages.data).examples("test")
    on_gpu, on_cpu = Model.load(model).estimate(test), Model.load(model, "cpu", "fp32").estimate(test)
    assert on_cpu["hter"].std() > 0.02
    assert on_gpu["hter"] == pytest.approx(on_cpu["hter"], abs=0.02)
