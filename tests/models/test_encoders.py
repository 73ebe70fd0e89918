"""Architectures that the fast path does not have, run by transformers."""

import shutil
from dataclasses import replace

import pytest
import torch
import transformers

from directqe import DirectQEError
from directqe.data.prepared import Prepared
from directqe.models.importing import import_encoder
from directqe.models.transformers_encoder import TransformersEncoder
from directqe.prediction.model import Model
from directqe.storage import CURVES, read_json

SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
CONFIGS = {
    "bert": SIZES | {"hidden_act": "relu"},
    "distilbert": {"dim": 32, "hidden_dim": 48, "n_layers": 2, "n_heads": 4},
    "electra": SIZES | {"embedding_size": 16},
    "albert": SIZES | {"embedding_size": 16},
    "deberta-v2": SIZES | {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]},
    "mpnet": SIZES,
    "modernbert": SIZES
    | dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"), 0),
    "mt5": {"d_model": 32, "d_ff": 48, "d_kv": 8, "num_layers": 2, "num_heads": 4},
}


@pytest.fixture
def imported(pretrained, tmp_path):
    def imported(kind, sizes):
        folder = shutil.copytree(
            pretrained.folder, tmp_path / "run", ignore=shutil.ignore_patterns("model.*", "backbone")
        )
        config = transformers.AutoConfig.for_model(kind, vocab_size=30, **sizes)
        has_head = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
        torch.manual_seed(0)
        model = (transformers.AutoModelForMaskedLM if has_head else transformers.AutoModel).from_config(config)
        model.save_pretrained(folder / "encoder")
        import_encoder(name=str(folder / "encoder"), out=folder / "backbone")
        return replace(pretrained, folder=folder)

    return imported


@pytest.mark.parametrize("kind", CONFIGS)
def test_any_encoder_trains_and_predicts_whatever_its_batch_mates(imported, tmp_path, kind):
    stages = imported(kind, CONFIGS[kind])
    stages.generator(tmp_path / "generator", max_steps=1)
    member = stages.finetune(tmp_path / "member", max_steps=12, validations=2)
    first, last = read_json(member / CURVES)["curves"]
    assert last["train_loss"] < first["train_loss"]
    model = Model.load(stages.assemble([member], tmp_path / "model"), precision="fp32")
    assert isinstance(model.members[0].backbone.encoder, TransformersEncoder)
    test = Prepared(stages.data).examples("test")[:10]
    assert model.estimate(test)["hter"] == pytest.approx([model.estimate([row])["hter"][0] for row in test], abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "sizes", "message"),
    [
        ("gpt2", {"n_embd": 32, "n_layer": 1, "n_head": 4}, "attention in both directions"),
        ("bart", {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1}, "has no decoder, found BartModel"),
    ],
)
def test_a_decoder_is_refused(imported, kind, sizes, message):
    with pytest.raises(DirectQEError, match=message):
        imported(kind, sizes)
