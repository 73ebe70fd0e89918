"""The import stage: from a Hugging Face encoder to a backbone's folder. No other file needs transformers."""

from pathlib import Path
from typing import Any

import transformers
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer, PreTrainedModel

from directqe.errors import DirectQEError, unexpected
from directqe.models.backbone import INITIAL_WEIGHTS, write_weights
from directqe.models.bert import FIRST_POSITIONS
from directqe.models.vocabulary import describe_layout
from directqe.storage import atomic, write_manifest


def _without_ends(encoder: PreTrainedModel) -> PreTrainedModel:
    """Drop the word embeddings, which are stored apart, and the pooler, which no head reads."""
    encoder.set_input_embeddings(nn.Identity())
    encoder.pooler = None  # type: ignore[assignment]
    return encoder


def import_encoder(*, name: str, out: Path) -> None:
    """Store an encoder, given by name or folder, so that no later stage needs the network."""
    model, tokenizer = _download(name)
    pieces = tokenizer.backend_tokenizer
    pieces.no_truncation()
    pieces.no_padding()
    max_pieces = min(tokenizer.model_max_length, model.config.max_position_embeddings - 2)  # XLM-R skips two
    layout = describe_layout(
        pieces, mask=tokenizer.mask_token_id, unknown=tokenizer.unk_token_id, max_pieces=max_pieces
    )
    config = {key: value for key, value in model.config.to_dict().items() if not key.startswith("_")}
    with atomic(out) as draft:
        draft.mkdir()
        (draft / "tokenizer.json").write_text(pieces.to_str(), "utf-8")
        write_weights(draft / "embeddings.safetensors", {"words": model.get_input_embeddings().weight.half()})
        head = _masked_word_head(model)
        encoder = _without_ends(model.base_model).state_dict(prefix="encoder.")
        write_weights(draft / INITIAL_WEIGHTS, encoder | head)
        write_manifest(draft, "backbone", {"layout": layout, "encoder": config})


def _download(name: str) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        _check_architecture(name, AutoConfig.from_pretrained(name, trust_remote_code=False).to_dict())
        return AutoModelForMaskedLM.from_pretrained(name, dtype="float32"), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise DirectQEError(
            f"The encoder {name} could not be downloaded or opened: {str(error).splitlines()[0]}\n"
            "To run with no download, use --configfile configs/offline.yaml, or name a local folder."
        ) from error


def _check_architecture(name: str, config: dict[str, Any]) -> None:
    found = config["model_type"], config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    if found[0] not in FIRST_POSITIONS or found[1:] != ("gelu", "absolute"):
        wanted = f"a model of type {' or '.join(FIRST_POSITIONS)}, with GELU and absolute positions"
        raise unexpected(f"The encoder {name}", wanted, "type {} with {} and {} positions".format(*found))


def _masked_word_head(model: Any) -> dict[str, Tensor]:
    """The dense layer, the norm and the bias that BERT-like models put between encoder and vocabulary."""
    output = model.get_output_embeddings()
    outside = [module for module in model.modules() if module not in {*model.base_model.modules(), output}]
    dense, norm = (next(each for each in outside if isinstance(each, kind)) for kind in (nn.Linear, nn.LayerNorm))
    return dense.state_dict(prefix="head.0.") | norm.state_dict(prefix="head.2.") | {"bias.all": output.bias}
