"""The one mapping between words and a backbone's subwords."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from directqe.text.words import UNSPACED

_WORD_MARK = "▁"
NO_MASK = -1  # in the layout of a tokenizer that has no mask token
MAX_WORD_SUBWORDS = 48  # a longer "word" is a URL or a hash, and is judged by its beginning


class Word(NamedTuple):
    subwords: tuple[int, ...]  # never empty
    altered: bool  # normalisation changed it, as it turns `，` into `,`


class Vocabulary:
    def __init__(self, folder: Path, layout: dict[str, Any]) -> None:
        """`layout` is what `describe_layout` gave for this tokenizer."""
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "<mask>" in a user's sentence is text
        self.size: int = self._tokenizer.get_vocab_size()
        self.mask: int = layout["mask"]
        self.unknown: int = layout["unknown"]
        self.before, self.between, self.after = layout["before"], layout["between"], layout["after"]
        self.framing = len(self.before + self.between + self.after)  # special subwords in each row
        self.room: int = layout["max_pieces"] - self.framing
        self.special = {self.mask, self.unknown, *self.before, *self.between, *self.after, *layout["special"]}
        self.word = lru_cache(maxsize=200_000)(self._word)

    def _word(self, text: str) -> Word:
        encoding = self._tokenizer.encode(" " + text, add_special_tokens=False)
        subwords = [self.unknown if subword in self.special else subword for subword in encoding.ids]
        # Encoders saw no space before Chinese words or commas, and a bare word mark costs a subword for nothing.
        if subwords and encoding.tokens[0] == _WORD_MARK:
            del subwords[0]
        elif subwords and UNSPACED.match(text):
            subwords[0] = self._tokenizer.token_to_id(encoding.tokens[0].removeprefix(_WORD_MARK)) or subwords[0]
        normalizer = self._tokenizer.normalizer
        altered = normalizer is not None and normalizer.normalize_str(text).replace(" ", "") != text
        return Word(tuple(subwords[:MAX_WORD_SUBWORDS]) or (self.unknown,), altered)

    def text(self, subwords: Sequence[int]) -> str:
        """The one word that the subwords spell."""
        return "".join(self._tokenizer.decode(list(subwords)).split())


def describe_layout(tokenizer: Tokenizer, *, mask: int, unknown: int, max_subwords: int) -> dict[str, Any]:
    """The special subwords, and where the tokenizer puts them around a source and its translation."""
    pair = tokenizer.encode("a", "b")
    source, target = ([i for i, side in enumerate(pair.sequence_ids) if side == wanted] for wanted in (0, 1))
    return {
        "mask": mask,
        "unknown": unknown,
        "special": [subword for subword, token in tokenizer.get_added_tokens_decoder().items() if token.special],
        "before": pair.ids[: source[0]],
        "between": list(dict.fromkeys(pair.ids[source[-1] + 1 : target[0]])),  # XLM-R's second </s> only costs time
        "after": pair.ids[target[-1] + 1 :],
        "mt_type": pair.type_ids[target[0]],
        "max_pieces": max_subwords,
    }
