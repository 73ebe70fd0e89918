"""Text that is no sentence: a short phrase, or something to be copied. Each comes right, and misaligned."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from directqe.example import Example
from directqe.pseudo.chance import Random, pick
from directqe.pseudo.meaning.side import stems
from directqe.pseudo.phrases import phrases
from directqe.pseudo.sources.source import Draw, ErrorSource, with_verdict
from directqe.pseudo.styles import untranslatable
from directqe.text.words import capitalised

_COPIES = 0.15
_NAMES = 0.2  # of the phrases that are the same on both sides, which are the easiest to align
_MISALIGNED = 0.7  # of the fragments, so that shortness says nothing of the label


class Fragments(ErrorSource):
    takes_restyled_pairs = False  # it restyles what it cuts from them

    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        random = np.random.default_rng([*draw, pairs[0].id, 3])
        fragments = [fragment for pair in pairs if (fragment := self._fragment(pair, random))]
        examples = []
        for fragment in fragments:
            ref, other = fragment.ref or [], pick(fragments, random).ref or []
            examples.append(with_verdict(self.labelled(replace(fragment, mt=ref)), False))
            if random.random() < _MISALIGNED and stems(ref).isdisjoint(stems(other)):
                examples.append(with_verdict(self.labelled(replace(fragment, mt=other)), True))
        return examples

    def _fragment(self, pair: Example, random: Random) -> Example | None:
        if random.random() < _COPIES:
            copy = untranslatable([*pair.src, *(pair.ref or [])], random)
            return replace(pair, src=copy, ref=copy)
        src_side, ref_side = self.fitted.sides
        found = [
            (src, ref)
            for src, ref in phrases(pair, self.fitted.aligner)
            if src_side.content_spans(src) and ref_side.content_spans(ref)
        ]
        found = [(src, ref) for src, ref in found if src != ref or random.random() < _NAMES]
        if not found:
            return None
        src, ref = max(pick(found, random), pick(found, random), key=lambda sides: len(sides[1]))  # most are one word
        if random.random() < 0.7:
            src, ref = capitalised(src), capitalised(ref)
        return self.restyled(replace(pair, src=src, ref=ref), random)
