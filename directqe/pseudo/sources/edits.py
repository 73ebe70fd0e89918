"""Spans of whole words are rewritten or inserted by the generator, omitted or moved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch

from directqe.example import Example
from directqe.models.batches import Window, encode
from directqe.models.generator import collate_hidden
from directqe.pseudo.drafts import draft
from directqe.pseudo.lexicon import Lexicon
from directqe.pseudo.sampler import Sampler
from directqe.pseudo.sources.source import Draw, ErrorSource


class GeneratorEdits(ErrorSource):
    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        sampler = Sampler(self.generator, self.noise, (*draw, pairs[0].id))
        drafts = [draft(pair, self.fitted.edits, np.random.default_rng([*draw, pair.id])) for pair in pairs]
        with_holes = (example for example in drafts if any(example.tags or []))
        for windows in sampler.batches(encode(with_holes, sampler.vocabulary)):
            self._fill_words(windows, sampler)
        return [self.labelled(replace(example, tags=None)) for example in drafts]

    @cached_property
    def _lexicon(self) -> Lexicon:
        assert self.generator
        return Lexicon(self.fitted.words, self.generator)

    def _fill_words(self, windows: list[Window], sampler: Sampler) -> None:
        """Replace each word that its draft's tags mark by a word of the lexicon with as many subwords."""
        tags = [np.array((window.example.tags or [])[window.span("words")], bool) for window in windows]
        lengths = [np.array([len(word.subwords) for word in window.mt], int) for window in windows]
        hidden_subwords = list(map(np.repeat, tags, lengths, strict=True))
        logits = sampler.logits(collate_hidden(windows, sampler.vocabulary, hidden_subwords))
        holes = [
            (window.example, window.mt_start + place)
            for window, is_hidden in zip(windows, tags, strict=True)
            for place in np.flatnonzero(is_hidden)
        ]
        sizes = np.concatenate(lengths)[np.concatenate(tags)]
        starts = sizes.cumsum() - sizes
        for size in sorted({*sizes.tolist()} & {*self._lexicon.words}):
            chosen = np.flatnonzero(sizes == size)
            hole_logits = logits[torch.from_numpy(starts[chosen, None] + np.arange(size))]  # [holes, size, C]
            hidden = [example.mt[place] for example, place in (holes[hole] for hole in chosen)]
            drawn = sampler.draw(self._lexicon.logits(hole_logits, hidden)).tolist()
            for hole, word in zip(chosen, drawn, strict=True):
                example, place = holes[hole]
                example.mt[place] = self._lexicon.words[size][word]
