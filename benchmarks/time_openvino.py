"""OpenVINO's side of the speed benchmark, in its own venv: a model's encoder, exported and quantised by NNCF."""

import sys
from functools import cache
from typing import Any

import nncf
import openvino
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

import directqe
from benchmarks.mlqe_pe import dev_accuracy, dev_examples
from benchmarks.worker import Rows, Work, serve
from directqe.machine import cpu_count
from directqe.models.calibration import MEASURED
from directqe.prediction.model import Model
from directqe.storage import MANIFEST, read_json
from directqe.streams import chunks


class Exported(nn.Module):
    """transformers' model of the encoder, taking what directqe's encoders take."""

    def __init__(self, config: dict[str, Any], weights: dict[str, Tensor]) -> None:
        super().__init__()
        config = config | {"vocab_size": 2}  # the word embeddings are looked up outside it
        self.model = AutoModel.from_config(AutoConfig.for_model(**config), add_pooling_layer=False)
        self.model.load_state_dict(self.model.state_dict() | weights)

    def forward(self, embedded: Tensor, types: Tensor, attention_mask: Tensor) -> Any:
        return self.model(inputs_embeds=embedded, token_type_ids=types, attention_mask=attention_mask)[0]


class Compiled(nn.Module):
    def __init__(self, exported: Exported, calibration: list[tuple[Tensor, ...]]) -> None:
        super().__init__()
        any_size = [dict.fromkeys((0, 1), torch.export.Dim.AUTO)] * 3
        converted = openvino.convert_model(
            torch.export.export(exported.eval(), calibration[0], dynamic_shapes=any_size)
        )
        inputs = nncf.Dataset([[tensor.numpy() for tensor in batch] for batch in calibration])
        quantised = nncf.quantize(
            converted, inputs, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(calibration)
        )
        self._run = openvino.compile_model(quantised, "CPU", {"INFERENCE_NUM_THREADS": cpu_count()})

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.from_numpy(self._run([tensor.numpy() for tensor in inputs], share_inputs=True)[0])


@cache
def _model() -> Model:
    """The model, with OpenVINO in place of its encoder."""
    model, calibration = directqe.load(sys.argv[1], precision="fp32"), []
    backbone = model.members[0].backbone
    backbone.encoder.register_forward_pre_hook(lambda _, inputs: calibration.append(inputs))
    for batch in chunks(dev_examples(sys.argv[2] or None)[:MEASURED], 4):
        model.estimate(batch)
    exported = Exported(read_json(backbone.folder / MANIFEST)["encoder"], backbone.encoder.state_dict())
    backbone.encoder = Compiled(exported, calibration)
    return model


def predict(rows: Rows, batch: int) -> Work:
    """From raw text to the encoder's vectors, in batches of like length. It has no heads, words or checks to do."""
    backbone = _model().members[0].backbone
    tokenizer = Tokenizer.from_file(str(backbone.folder / "tokenizer.json"))

    def encode(rows: Rows) -> None:
        encodings = sorted(tokenizer.encode_batch([(row["src"], row["mt"]) for row in rows]), key=len)
        for part in chunks(encodings, batch):
            for encoding in part:
                encoding.pad(len(part[-1]))
            ids, types, attention_mask = (
                torch.tensor([getattr(encoding, name) for encoding in part])
                for name in ("ids", "type_ids", "attention_mask")
            )
            embedded = torch.from_numpy(backbone.embeddings.numpy()[ids.numpy()].astype("float32"))
            backbone.encoder(embedded, types, attention_mask.bool())

    encode(rows[:2])
    return lambda: encode(rows)


def accuracy() -> Work:
    return lambda: dev_accuracy(_model(), sys.argv[2] or None)


if __name__ == "__main__":
    serve({"predict": predict, "accuracy": accuracy})
