"""Short phrases with their translations, cut from sentences where the word aligner is sure."""

from collections.abc import Iterator

import numpy as np

from directqe.example import Example
from directqe.pseudo.alignment import Aligner

_MOST_WORDS = 5
_SURE = 0.25  # with the aligner's prior, it takes two words that met at least four times


def phrases(pair: Example, aligner: Aligner) -> Iterator[tuple[list[str], list[str]]]:
    """Runs of words on the two sides that translate each other and nothing else."""
    src, ref = pair.src, pair.ref or []
    is_copy = np.array(ref)[:, None] == np.array(src)
    links = (aligner.link_probabilities(pair) >= _SURE) | is_copy  # [reference words, source words]
    for start in range(len(ref)):
        for stop in range(start + 1, min(start + _MOST_WORDS, len(ref)) + 1):
            if not links[stop - 1].any() or not ref[stop - 1].isalnum():
                break
            sources = np.flatnonzero(links[start:stop].any(0))
            is_run = sources[-1] - sources[0] + 1 == len(sources) <= _MOST_WORDS
            if is_run and links[:, sources].sum() == links[start:stop].sum():
                yield src[sources[0] : sources[-1] + 1], ref[start:stop]
