"""Any Hugging Face encoder, run by transformers' own model. It is imported only where the fast path does not fit."""

from inspect import signature
from typing import Any

from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoModelForTextEncoding, PreTrainedConfig, PreTrainedModel


class TransformersEncoder(nn.Module):
    """It is called as `fast.bert.Bert` is, and its weights have the same names: transformers' own."""

    def __init__(self, config: dict[str, Any], dropout: float) -> None:
        super().__init__()
        dropout_keys = [key for key, value in config.items() if "dropout" in key and isinstance(value, float)]
        changed: dict[str, Any] = config | dict.fromkeys(dropout_keys, dropout)
        settings = AutoConfig.for_model(**changed)
        self.model = without_ends(model_class(settings).from_config(settings))
        self._takes_types = bool(config.get("type_vocab_size")) and takes(self.model, "token_type_ids")

    def forward(self, embedded: Tensor, types: Tensor, attention_mask: Tensor) -> Tensor:
        """[B, T, width] from `embedded` [B, T, embedding width]; `types` and `attention_mask` are [B, T]."""
        optional = {"token_type_ids": types} if self._takes_types else {}
        vectors: Tensor = self.model(inputs_embeds=embedded, attention_mask=attention_mask.long(), **optional)[0]
        return vectors

    def load_pretrained(self, weights: dict[str, Tensor]) -> None:
        self.model.load_state_dict(weights)


def model_class(config: PreTrainedConfig) -> Any:
    """Of an encoder-decoder such as mT5, the encoder alone."""
    return AutoModelForTextEncoding if config.model_type.endswith("t5") else AutoModel


def takes(model: nn.Module, argument: str) -> bool:
    return argument in signature(model.forward).parameters


def without_ends(model: PreTrainedModel) -> PreTrainedModel:
    """Drop the word embeddings, which are stored apart, and the pooler, which no head reads."""
    model.set_input_embeddings(nn.Identity())
    if hasattr(model, "pooler"):
        model.pooler = None  # type: ignore[assignment]
    return model
