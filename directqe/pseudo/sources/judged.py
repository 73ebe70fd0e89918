"""Unlabelled MT, labelled by how well the generator recovers each of its words (Zheng et al., 2021)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from directqe.example import Example
from directqe.models.batches import Window, encode
from directqe.models.generator import collate_hidden
from directqe.pseudo.sampler import Sampler
from directqe.pseudo.sources.source import Draw, ErrorSource


class JudgedMt(ErrorSource):
    """Its errors are real, and its labels are noisy. With the other sources, it is the other way round."""

    takes_restyled_pairs = False
    takes_unlabelled_pairs = True

    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        sampler, judging = Sampler(self.generator, self.noise, draw), self.noise.judged
        probabilities = [np.zeros(len(pair.mt)) for pair in pairs]
        for windows in sampler.batches(encode(pairs, sampler.vocabulary)):
            of_windows = _word_probabilities(windows, sampler, judging.passes + draw.round)
            for window, values in zip(windows, of_windows, strict=True):
                probabilities[window.index][window.span("words")] = values
        return [
            replace(pair, score=float(np.mean(1 - values**0.5)), tags=(values < judging.threshold).tolist())
            for pair, values in zip(pairs, probabilities, strict=True)
        ]


def _word_probabilities(windows: Sequence[Window], sampler: Sampler, passes: int) -> list[np.ndarray]:
    """Each pass hides every so-manyth word. A word's probability is the geometric mean of its subwords'."""
    lengths = [np.array([len(word.subwords) for word in window.mt]) for window in windows]
    turns = [np.repeat(np.arange(len(of_words)) % passes, of_words) for of_words in lengths]  # of each subword
    all_turns, all_lengths = np.concatenate(turns), np.concatenate(lengths)
    by_subword = np.zeros(len(all_turns))
    for turn in np.unique(all_turns):
        batch = collate_hidden(windows, sampler.vocabulary, [of_window == turn for of_window in turns])
        by_subword[all_turns == turn] = sampler.log_probabilities(batch)
    by_word = np.add.reduceat(by_subword, all_lengths.cumsum() - all_lengths) / all_lengths
    return np.split(np.exp(by_word), np.cumsum([len(window.mt) for window in windows])[:-1])
