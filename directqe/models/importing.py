"""The import stage: from a Hugging Face encoder to a backbone's folder. No other file needs transformers."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer, PreTrainedModel

from directqe.errors import DirectQEError, unexpected
from directqe.models.backbone import INITIAL_WEIGHTS, read_weights, write_weights
from directqe.models.fast.bert import FIRST_POSITIONS
from directqe.models.vocabulary import MAX_WORD_SUBWORDS, describe_layout
from directqe.storage import MANIFEST, atomic, fingerprint, read_json, write_manifest

_FEWEST_POSITIONS = 2 * MAX_WORD_SUBWORDS + 8  # a window holds at least a word of each side, and the special subwords
_USED_EMBEDDINGS = 0.5  # a table may be padded, but a tokenizer that uses less of it is another model's


def _without_ends(encoder: PreTrainedModel) -> PreTrainedModel:
    """Drop the word embeddings, which are stored apart, and the pooler, which no head reads."""
    encoder.set_input_embeddings(nn.Identity())
    encoder.pooler = None  # type: ignore[assignment]
    return encoder


def import_encoder(*, name: str, out: Path) -> None:
    """Store an encoder, given by name or folder, so that no later stage needs the network."""
    folder = Path(name).expanduser()
    model, has_head, tokenizer = _download(str(folder) if folder.is_dir() else name)
    layout = _layout(f"The encoder {name}", model.config, tokenizer)
    config = {key: value for key, value in model.config.to_dict().items() if not key.startswith("_")}
    revision = f"sha256:{fingerprint(folder)}" if folder.is_dir() else _hub_revision(name)
    with atomic(out) as draft:
        draft.mkdir()
        (draft / "tokenizer.json").write_text(tokenizer.backend_tokenizer.to_str(), "utf-8")
        write_weights(draft / "embeddings.safetensors", {"words": model.get_input_embeddings().weight.half()})
        head = _masked_word_head(model) if has_head else {}
        encoder = _without_ends(model.base_model).state_dict(prefix="encoder.")
        write_weights(draft / INITIAL_WEIGHTS, encoder | head)
        write_manifest(draft, "backbone", {"layout": layout, "encoder": config, "revision": revision})


def is_same_encoder(imported: Path, other: Path) -> bool:
    """Whether the backbone's folder `other` has all the weights, and the vocabulary, of a newly `imported` one."""
    for name in ("embeddings.safetensors", INITIAL_WEIGHTS):
        ours, theirs = read_weights(imported / name), read_weights(other / name)
        if not all(key in theirs and torch.equal(weights, theirs[key]) for key, weights in ours.items()):
            return False
    return _description(imported) == _description(other)


def _description(folder: Path) -> list[object]:
    manifest, tokenizer = read_json(folder / MANIFEST), read_json(folder / "tokenizer.json")
    sizes = [manifest["encoder"][key] for key in ("model_type", "num_attention_heads", "layer_norm_eps")]
    return [sizes, manifest["layout"], tokenizer["model"], tokenizer["normalizer"]]


def _download(name: str) -> tuple[Any, bool, Any]:
    """The model, whether it came with its masked-word head, and its tokenizer."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        _check_architecture(name, AutoConfig.from_pretrained(name, trust_remote_code=False).to_dict())
        model, loading = AutoModelForMaskedLM.from_pretrained(
            name, dtype="float32", output_loading_info=True, ignore_mismatched_sizes=True
        )
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError, SafetensorError) as error:
        raise DirectQEError(
            f"The encoder {name} could not be downloaded or opened: {str(error).splitlines()[0]}\n"
            "To run with no download, use --configfile configs/offline.yaml, or name a local folder."
        ) from error
    random = sorted([*loading["missing_keys"], *(key for key, *_ in loading["mismatched_keys"])])
    if in_encoder := [key for key in random if key.startswith(model.base_model_prefix) and ".pooler." not in key]:
        found = f"{len(in_encoder)} missing or of another shape, such as {in_encoder[0]}"
        raise unexpected(f"The encoder {name}", "all the weights that its config.json describes", found)
    return model, not random, tokenizer


def _hub_revision(name: str) -> str | None:
    """The commit that was just downloaded, which names its folder in the cache."""
    config = try_to_load_from_cache(name, "config.json")
    return Path(config).parent.name if isinstance(config, str) else None


def _check_architecture(name: str, config: dict[str, Any]) -> None:
    found = config["model_type"], config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    if found[0] not in FIRST_POSITIONS or found[1:] != ("gelu", "absolute"):
        wanted = f"a model of type {' or '.join(FIRST_POSITIONS)}, with GELU and absolute positions"
        raise unexpected(f"The encoder {name}", wanted, "type {} with {} and {} positions".format(*found))
    if config.get("is_decoder"):
        raise unexpected(f"The encoder {name}", "attention in both directions", "is_decoder: true")
    if (first := FIRST_POSITIONS[found[0]]) and config["pad_token_id"] != first - 1:
        expected = f"positions that start at {first}, after pad_token_id {first - 1}"
        raise unexpected(f"The encoder {name}", expected, f"pad_token_id {config['pad_token_id']}")


def _layout(where: str, config: Any, tokenizer: Any) -> dict[str, Any]:
    """That of the tokenizer, once it is known to fit the model."""
    subwords = getattr(tokenizer, "backend_tokenizer", None)
    if subwords is None or None in (tokenizer.mask_token_id, tokenizer.unk_token_id):
        raise unexpected(where, "a tokenizer.json with a mask token and an unknown token", "none")
    if not _USED_EMBEDDINGS * config.vocab_size <= (size := subwords.get_vocab_size()) <= config.vocab_size:
        raise unexpected(where, f"a tokenizer for its {config.vocab_size:,} embeddings", f"one of {size:,} tokens")
    max_subwords = min(tokenizer.model_max_length, config.max_position_embeddings - 2)  # XLM-R skips two
    if max_subwords < _FEWEST_POSITIONS:
        raise unexpected(where, f"at least {_FEWEST_POSITIONS} positions", max_subwords)
    subwords.no_truncation()
    subwords.no_padding()
    mask, unknown = tokenizer.mask_token_id, tokenizer.unk_token_id
    layout = describe_layout(subwords, mask=mask, unknown=unknown, max_subwords=max_subwords)
    return layout | {"mt_type": min(layout["mt_type"], config.type_vocab_size - 1)}


def _masked_word_head(model: Any) -> dict[str, Tensor]:
    """The dense layer, the norm and the bias that BERT-like models put between encoder and vocabulary."""
    output = model.get_output_embeddings()
    outside = [module for module in model.modules() if module not in {*model.base_model.modules(), output}]
    dense, norm = (next(module for module in outside if isinstance(module, kind)) for kind in (nn.Linear, nn.LayerNorm))
    return dense.state_dict(prefix="head.0.") | norm.state_dict(prefix="head.2.") | {"bias.all": output.bias}
