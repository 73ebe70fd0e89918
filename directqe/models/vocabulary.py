"""The one mapping between words and a backbone's subwords."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from directqe.models.wordpiece import open_tokenizer
from directqe.streams import chunks
from directqe.text.words import UNSPACED

_WORD_MARK = "▁"
NO_MASK = -1  # in the layout of a tokenizer that has no mask token
MAX_WORD_SUBWORDS = 48  # a longer "word" is a URL or a hash, and is judged by its beginning
# Thai, Lao, Tibetan, Myanmar, Khmer and kana, in which one character means nothing to an encoder
_PHONETIC_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3041-\u30ff]+")
_LONGEST_RUN = 32  # words; WordPiece gives up on more than 100 characters


class Word(NamedTuple):
    subwords: tuple[int, ...]  # empty only if a subword of the word before spells it too
    altered: bool  # normalisation changed it, as it turns `，` into `,`


class Vocabulary:
    def __init__(self, folder: Path, layout: dict[str, Any]) -> None:
        """`layout` is what `describe_layout` gave for this tokenizer."""
        self._tokenizer = open_tokenizer(folder / "tokenizer.json")
        self.size: int = self._tokenizer.get_vocab_size()
        self.mask: int = layout["mask"]
        self.unknown: int = layout["unknown"]
        self.before, self.between, self.after = layout["before"], layout["between"], layout["after"]
        self.framing = len(self.before + self.between + self.after)  # special subwords in each row
        self.room: int = layout["max_pieces"] - self.framing
        self.special = {self.mask, self.unknown, *self.before, *self.between, *self.after, *layout["special"]}
        self._joins_unspaced: bool = layout.get("joins_unspaced", False)
        self.word = lru_cache(maxsize=200_000)(self._word)

    def words_in_context(self, texts: Sequence[str]) -> list[Word]:
        """As `word` for each, except that text in a script with no spaces is split as the encoder learned it."""
        if not self._joins_unspaced or not _PHONETIC_UNSPACED.search("".join(texts)):
            return list(map(self.word, texts))
        words: list[Word] = []
        for is_unspaced, run in groupby(texts, lambda text: bool(_PHONETIC_UNSPACED.fullmatch(text))):
            for part in chunks(run, _LONGEST_RUN):
                words += (is_unspaced and self._joined(part)) or map(self.word, part)
        return words

    def _joined(self, texts: list[str]) -> list[Word] | None:
        """Each subword goes to the word that it starts in. None, if the encoder can't spell the run."""
        encoding = self._tokenizer.encode("".join(texts), add_special_tokens=False)
        ends, by_word = list(accumulate(map(len, texts))), [list[int]() for _ in texts]
        for subword, token, (start, _) in zip(encoding.ids, encoding.tokens, encoding.offsets, strict=True):
            if token != _WORD_MARK:
                by_word[bisect_right(ends, start)].append(subword)
        if not by_word[0] or not self.special.isdisjoint(encoding.ids):
            return None
        return [Word(tuple(subwords[:MAX_WORD_SUBWORDS]), False) for subwords in by_word]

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
