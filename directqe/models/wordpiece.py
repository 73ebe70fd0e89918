"""BERT's tokenizer, opened without building its model: for LaBSE's 500,000 entries that takes most of a second."""

import json
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

from pydantic_core import from_json
from tokenizers import Encoding, Tokenizer
from tokenizers.models import WordPiece

_SIGN_OF_WORDPIECE = b'"model":{"type":"WordPiece"'  # as the import stage writes it
_MOST_SPARSE_TEXTS = 5000  # by then, building a model for each has taken as long as building the whole one


def open_tokenizer(file: Path) -> Tokenizer | SparseWordPiece:
    if _SIGN_OF_WORDPIECE in (content := file.read_bytes()):
        description = from_json(content, cache_strings=False)
        if _is_like_berts(description):
            return SparseWordPiece(content, description)
    return whole_tokenizer(content)


def whole_tokenizer(content: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(content)
    tokenizer.encode_special_tokens = True  # "<mask>" in a user's sentence is text
    return tokenizer


def _is_like_berts(description: dict[str, Any]) -> bool:
    """Whether text meets a normaliser, a pre-tokenizer and the model's own entries, and nothing else."""
    entries, added = description["model"]["vocab"], description["added_tokens"]
    adds_nothing = all(token["special"] and token["content"] in entries for token in added)
    return adds_nothing and bool(description["normalizer"] and description["pre_tokenizer"])


class SparseWordPiece:
    """It answers as the whole `Tokenizer` does. For each of its first texts, it builds one of the entries that fit."""

    def __init__(self, content: bytes, description: dict[str, Any]) -> None:
        model = description["model"]
        self._content, self._ids, self._texts = content, model["vocab"], 0
        self._settings = {key: value for key, value in model.items() if key not in ("type", "vocab")}
        empty = Tokenizer.from_str(json.dumps(description | {"model": model | {"vocab": {}}, "added_tokens": []}))
        self.normalizer, self._pre_tokenizer = empty.normalizer, empty.pre_tokenizer

    def get_vocab_size(self) -> int:
        return len(self._ids)

    def token_to_id(self, token: str) -> Any:
        return self._ids.get(token)

    def encode(self, text: str, *, add_special_tokens: Literal[False]) -> Encoding:
        self._texts += 1
        tokenizer = self._just_for(text) if self._texts <= _MOST_SPARSE_TEXTS else self._whole
        return tokenizer.encode(text, add_special_tokens=add_special_tokens)

    def _just_for(self, text: str) -> Tokenizer:
        entries = {entry: self._ids[entry] for entry in self._candidates(text) if entry in self._ids}
        tokenizer = Tokenizer(WordPiece(entries, **self._settings))
        tokenizer.normalizer, tokenizer.pre_tokenizer = self.normalizer, self._pre_tokenizer
        return tokenizer

    def _candidates(self, text: str) -> Iterator[str]:
        yield self._settings["unk_token"]
        for word, _ in self._pre_tokenizer.pre_tokenize_str(self.normalizer.normalize_str(text)):
            if word in self._ids:  # the longest match wins
                yield word
            elif len(word) <= self._settings["max_input_chars_per_word"]:
                for start, stop in combinations(range(len(word) + 1), 2):
                    yield (self._settings["continuing_subword_prefix"] if start else "") + word[start:stop]

    def decode(self, ids: list[int]) -> Any:
        return self._whole.decode(ids)

    @cached_property
    def _whole(self) -> Tokenizer:
        return whole_tokenizer(self._content)
