"""Each pair twice: as it is, and with one change that makes its meaning seriously wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from directqe.data.labelled import label_from_post_edit
from directqe.example import Example
from directqe.pseudo.chance import Random, in_drawn_order
from directqe.pseudo.meaning.changes import CHANGES, Sentence, untranslated
from directqe.pseudo.meaning.side import Side, Words
from directqe.pseudo.meaning.slips import slip
from directqe.pseudo.sources.source import Draw, ErrorSource, says_otherwise, with_verdict

# A changed source leaves the translation fluent, and lets one language's word lists serve any other.
_IN_SOURCE = 0.2
_SLIPS = 0.15  # of the twins that keep their meaning
_IN_DIGITS = 0.2  # of the numerals in translations


class MeaningChanges(ErrorSource):
    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        return [twin for pair in pairs for twin in self._twins(pair, np.random.default_rng([*draw, pair.id, 2]))]

    def _twins(self, pair: Example, random: Random) -> Iterator[Example]:
        src, ref, (src_side, ref_side) = pair.src, pair.ref or [], self.fitted.sides
        if is_reversed := random.random() < self.noise.reversed:
            src, ref, src_side, ref_side = ref, src, ref_side, src_side
        ref = [_perhaps_in_digits(word, ref_side, random) for word in ref]
        right = replace(pair, src=src, mt=ref, ref=ref)
        label = label_from_post_edit if is_reversed else self.labelled  # the aligner knows one direction
        yield with_verdict(label(replace(right, mt=slip(ref, random) if random.random() < _SLIPS else ref)), False)
        if random.random() < _IN_SOURCE:
            if changed := _changed(Sentence(src, ref, src_side, random), is_source=True):
                yield replace(right, src=changed, ref=None, critical=True)
        elif changed := _changed(Sentence(ref, src, ref_side, random), is_source=False):
            yield with_verdict(label(replace(right, mt=changed)), True)


def _perhaps_in_digits(word: str, side: Side, random: Random) -> str:
    return side.lists.numerals[word] if word in side.lists.numerals and random.random() < _IN_DIGITS else word


def _changed(sentence: Sentence, *, is_source: bool) -> Words | None:
    for change in in_drawn_order(CHANGES, sentence.random):
        words = None if is_source and change is untranslated else change(sentence)
        if words and says_otherwise(words, sentence.words):
            return words
    return None
