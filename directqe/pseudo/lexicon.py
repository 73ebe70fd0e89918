"""The words of a corpus's target side, which the generator chooses among. Subwords drawn one by one spell no word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from directqe.models.generator import Generator


class Lexicon:
    def __init__(self, target_words: Iterable[str], generator: Generator) -> None:
        columns = {subword: column for column, subword in enumerate(generator.candidates.tolist())}
        spelled: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for word in target_words:
            subwords = generator.backbone.vocabulary.word(word).subwords
            if all(subword in columns for subword in subwords):
                spelled[len(subwords)][word] = [columns[subword] for subword in subwords]
        self.words = {length: list(words) for length, words in spelled.items()}  # by their number of subwords
        self._places = {word: place for words in spelled.values() for place, word in enumerate(words)}
        device = generator.bias.device
        self._columns = {length: torch.tensor([*words.values()], device=device).T for length, words in spelled.items()}

    def logits(self, subword_logits: Tensor, hidden: Sequence[str]) -> Tensor:
        """[holes, words of n subwords], from the generator's [holes, n, C] for the `hidden` words of n subwords.

        A hidden word is no likelier to come back than its best rival, or a good generator would make no errors.
        """
        columns = self._columns[subword_logits.shape[1]]  # [n, words]
        logits = subword_logits.gather(2, columns.expand(len(hidden), -1, -1)).sum(1)
        places = torch.tensor([self._places.get(word, -1) for word in hidden], device=logits.device)
        is_hidden = torch.arange(logits.shape[1], device=logits.device) == places[:, None]
        rival = logits.masked_fill(is_hidden, -1e6).amax(1, keepdim=True)
        return logits.minimum(rival)
