"""The import stage: from a Hugging Face encoder to a backbone's folder."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.utils.tqdm import enable_progress_bars
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoConfig, AutoModelForMaskedLM, AutoTokenizer

from directqe.errors import DirectQEError, unexpected
from directqe.models.backbone import EMBEDDINGS, INITIAL_WEIGHTS, read_weights, write_weights
from directqe.models.pretrained import new_encoder
from directqe.models.transformers_encoder import model_class, takes, without_ends
from directqe.models.vocabulary import MAX_WORD_SUBWORDS, NO_MASK, describe_layout
from directqe.storage import MANIFEST, atomic, fingerprint, read_json, write_manifest

_FEWEST_POSITIONS = 2 * MAX_WORD_SUBWORDS + 8  # a window holds at least a word of each side, and the special subwords
_MOST_POSITIONS = 512  # attention over more costs much, and few segments need it
_USED_EMBEDDINGS = 0.5  # a table may be padded, but a tokenizer that uses less of it is another model's


@torch.no_grad()
def import_encoder(*, name: str, revision: str | None = None, out: Path) -> None:
    """Store an encoder, given by name or folder, so that no later stage needs the network."""
    folder, where = Path(name).expanduser(), f"The encoder {name}"
    model, is_whole, tokenizer = _download(str(folder) if folder.is_dir() else name, revision)
    layout = _layout(where, model.config, tokenizer)
    config = {key: value for key, value in model.config.to_dict().items() if not key.startswith("_")}
    embeddings, head = model.get_input_embeddings().weight, _masked_word_head(model) if is_whole else {}
    ids, expected = _probe(where, model.base_model, layout)
    weights = without_ends(model.base_model).state_dict()
    _check_outputs(where, config, weights, embeddings[ids], expected)
    commit = f"sha256:{fingerprint(folder)}" if folder.is_dir() else _hub_commit(name, revision)
    with atomic(out) as draft:
        draft.mkdir()
        (draft / "tokenizer.json").write_text(tokenizer.backend_tokenizer.to_str(), "utf-8")
        write_weights(draft / EMBEDDINGS, {"words": embeddings.half()})
        write_weights(draft / INITIAL_WEIGHTS, {f"encoder.{key}": tensor for key, tensor in weights.items()} | head)
        about = {"layout": layout, "encoder": config, "output_width": expected.shape[-1], "revision": commit}
        write_manifest(draft, "backbone", about)


def is_same_encoder(imported: Path, other: Path) -> bool:
    """Whether the backbone's folder `other` has all the weights, and the vocabulary, of a newly `imported` one."""
    for name in (EMBEDDINGS, INITIAL_WEIGHTS):
        ours, theirs = read_weights(imported / name), read_weights(other / name)
        if not all(key in theirs and torch.equal(weights, theirs[key]) for key, weights in ours.items()):
            return False
    return _description(imported) == _description(other)


def _description(folder: Path) -> list[object]:
    manifest, tokenizer = read_json(folder / MANIFEST), read_json(folder / "tokenizer.json")
    sizes = [manifest["encoder"][key] for key in ("model_type", "num_attention_heads", "layer_norm_eps")]
    return [sizes, manifest["layout"] | {"joins_unspaced": None}, tokenizer["model"], tokenizer["normalizer"]]


def _download(name: str, revision: str | None) -> tuple[Any, bool, Any]:
    """The model, whether all of its weights loaded, any masked-word head's among them, and its tokenizer."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    enable_progress_bars()  # of downloads alone
    origin: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(name, **origin)
        has_head = type(config) in MODEL_FOR_MASKED_LM_MAPPING
        model, loading = (AutoModelForMaskedLM if has_head else model_class(config)).from_pretrained(
            name, dtype="float32", output_loading_info=True, ignore_mismatched_sizes=True, **origin
        )
        tokenizer = AutoTokenizer.from_pretrained(name, **origin)
    except (OSError, ValueError, SafetensorError) as error:
        raise DirectQEError(
            f"The encoder {name} could not be downloaded or opened: {str(error).splitlines()[0]}\n"
            "To train with no download, use --configfile configs/offline.yaml, or name a local folder."
        ) from error
    random = sorted([*loading["missing_keys"], *(key for key, *_ in loading["mismatched_keys"])])
    prefix = model.base_model_prefix if has_head else ""
    if in_encoder := [key for key in random if key.startswith(prefix) and "pooler" not in key]:
        found = f"{len(in_encoder)} missing or of another shape, such as {in_encoder[0]}"
        raise unexpected(f"The encoder {name}", "all the weights that its config.json describes", found)
    return model.eval(), has_head and not random, tokenizer


def _hub_commit(name: str, revision: str | None) -> str | None:
    """The one that was just downloaded, which names its folder in the cache."""
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else None


def _probe(where: str, encoder: Any, layout: dict[str, Any]) -> tuple[Tensor, Tensor]:
    """Two rows of subwords that differ in their last alone, and what the whole model makes of them."""
    if not takes(encoder, "inputs_embeds") or takes(encoder, "decoder_input_ids"):
        raise unexpected(where, "an encoder that takes embeddings, and has no decoder", type(encoder).__name__)
    *start, one, other = [subword for subword in range(5, 300) if subword not in layout["special"]][:8]
    ids = torch.tensor([[*start, one], [*start, other]])
    outputs: Tensor = encoder(input_ids=ids)[0]
    if torch.equal(outputs[0, 0], outputs[1, 0]):
        raise unexpected(where, "attention in both directions", "a model that reads from left to right")
    return ids, outputs


def _check_outputs(
    where: str, config: dict[str, Any], weights: dict[str, Tensor], embedded: Tensor, expected: Tensor
) -> None:
    """The encoder, built as later stages will build it, must give what the whole model gave."""
    encoder: Any = new_encoder(config, dropout=0).eval()
    encoder.load_pretrained(weights)
    attention_mask = torch.ones(embedded.shape[:2], dtype=torch.bool)
    outputs = encoder(embedded, torch.zeros_like(attention_mask, dtype=torch.long), attention_mask)
    if not torch.allclose(outputs, expected, rtol=1e-2, atol=1e-3):
        raise unexpected(where, "the same output from embeddings as from subwords", "another")


def _layout(where: str, config: Any, tokenizer: Any) -> dict[str, Any]:
    """That of the tokenizer, once it is known to fit the model."""
    subwords = getattr(tokenizer, "backend_tokenizer", None)
    if subwords is None or tokenizer.unk_token_id is None:
        raise unexpected(where, "a tokenizer.json with an unknown token", "none")
    if not _USED_EMBEDDINGS * config.vocab_size <= (size := subwords.get_vocab_size()) <= config.vocab_size:
        raise unexpected(where, f"a tokenizer for its {config.vocab_size:,} embeddings", f"one of {size:,} tokens")
    positions = getattr(config, "max_position_embeddings", _MOST_POSITIONS) - 2  # XLM-R skips two
    if (max_subwords := min(tokenizer.model_max_length, positions, _MOST_POSITIONS)) < _FEWEST_POSITIONS:
        raise unexpected(where, f"at least {_FEWEST_POSITIONS} positions", max_subwords)
    subwords.no_truncation()
    subwords.no_padding()
    mask = NO_MASK if tokenizer.mask_token_id is None else tokenizer.mask_token_id
    layout = describe_layout(subwords, mask=mask, unknown=tokenizer.unk_token_id, max_subwords=max_subwords)
    if not layout["after"]:  # the last gap is judged by that subword
        raise unexpected(where, "a tokenizer that ends a pair of sentences with a special token", "none")
    mt_type = min(layout["mt_type"], max(getattr(config, "type_vocab_size", 0) - 1, 0))
    return layout | {"mt_type": mt_type, "joins_unspaced": True}


def _masked_word_head(model: Any) -> dict[str, Tensor]:
    """The dense layer, the norm and the bias between encoder and vocabulary, if the head is shaped as BERT's is."""
    output = model.get_output_embeddings()
    outside = [module for module in model.modules() if module not in {*model.base_model.modules(), output}]
    dense, norm = ([module for module in outside if isinstance(module, kind)] for kind in (nn.Linear, nn.LayerNorm))
    is_tied = output is not None and output.weight is model.get_input_embeddings().weight
    if not is_tied or len(dense) != 1 or len(norm) != 1 or any(part.bias is None for part in (*dense, *norm, output)):
        return {}
    return dense[0].state_dict(prefix="head.0.") | norm[0].state_dict(prefix="head.2.") | {"bias.all": output.bias}
