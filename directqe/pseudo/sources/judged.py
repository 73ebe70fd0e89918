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
    """Its errors are real, and its labels are noisy. With the generator's edits, it is the other way round."""

    takes_restyled_pairs = False
    takes_unlabelled_pairs = True

    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        sampler, probabilities = Sampler(self.generator, self.noise, draw), [np.zeros(len(pair.mt)) for pair in pairs]
        for windows in sampler.batches(encode(pairs, sampler.vocabulary)):
            turns = [_turns(window, self.noise.judging_passes, draw) for window in windows]
            for window, of_words in zip(windows, _word_probabilities(windows, turns, sampler), strict=True):
                probabilities[window.index][window.span("words")] = of_words
        return list(map(_labelled_by_doubt, pairs, probabilities, strict=True))


def _turns(window: Window, passes: int, draw: Draw) -> np.ndarray:
    """The pass that hides each word. It hides one of each run of `passes` words, so most keep their neighbours."""
    random, places = np.random.default_rng([*draw, window.example.id, window.mt_start]), np.arange(len(window.mt))
    shifts = random.integers(passes, size=len(places))
    return np.asarray((places + shifts[places // passes]) % passes)


def _word_probabilities(windows: Sequence[Window], turns: Sequence[np.ndarray], sampler: Sampler) -> list[np.ndarray]:
    """A word's is the geometric mean of its subwords'. Their product would count against long words."""
    lengths = [np.array([len(word.subwords) for word in window.mt], int) for window in windows]
    subword_turns = list(map(np.repeat, turns, lengths, strict=True))
    all_turns, all_lengths = np.concatenate(subword_turns), np.concatenate(lengths)
    by_subword = np.zeros(len(all_turns))
    for turn in np.unique(all_turns):
        batch = collate_hidden(windows, sampler.vocabulary, [of_window == turn for of_window in subword_turns])
        by_subword[all_turns == turn] = sampler.log_probabilities(batch)
    by_word = np.add.reduceat(by_subword, all_lengths.cumsum() - all_lengths) / all_lengths
    return np.split(np.exp(by_word), np.cumsum([len(window.mt) for window in windows])[:-1])


def _labelled_by_doubt(pair: Example, probabilities: np.ndarray) -> Example:
    doubts = 1 - np.sqrt(probabilities)  # a right word shares its probability with its synonyms
    return replace(pair, score=float(doubts.mean()), tags=(doubts > 0.5).tolist())
