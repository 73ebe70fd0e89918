"""Where a reference is to be rewritten, added to, cut or reordered, before the generator supplies the words."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from directqe.config.settings import EDIT_KINDS, Edits
from directqe.example import Example
from directqe.models.generator import draw_rate

_MIX_CONCENTRATION = 8  # of the Dirichlet distribution that gives each sentence its own mix of edits
_FURTHEST_MOVE = 6  # spans


def draft(pair: Example, edits: Edits, random: np.random.Generator) -> Example:
    """The pair with an edited reference as its MT. Its tags mark the words that the generator is to replace."""
    ref = pair.ref or []
    rate = 0 if random.random() < edits.flawless else draw_rate(edits.rate, edits.spread, random)
    shares = np.array(edits.mix)
    mix = random.dirichlet(_MIX_CONCENTRATION * shares / shares.sum())
    placed: list[tuple[float, list[str], bool]] = []  # where each span goes, its words, and whether they are hidden
    for place, span in enumerate(_spans(ref, edits.span, random)):
        kind = EDIT_KINDS[random.choice(len(mix), p=mix)] if random.random() < rate else None
        if kind == "insert":  # any of the sentence's words shows how many subwords a word takes
            placed.append((place, [ref[i] for i in random.integers(len(ref), size=len(span))], True))
        shift = random.choice([-1, 1]) * (random.integers(_FURTHEST_MOVE) + 1.5) if kind == "move" else 0
        if kind != "omit":
            placed.append((place + shift, span, kind == "rewrite"))
    placed = sorted(placed, key=lambda entry: entry[0]) or [(0, ref, True)]  # an empty MT would teach nothing
    return replace(
        pair,
        mt=[word for _, span, _ in placed for word in span],
        tags=[hidden for _, span, hidden in placed for _ in span],
    )


def _spans(words: list[str], mean_length: float, random: np.random.Generator) -> list[list[str]]:
    cuts = [0, *(place for place in range(1, len(words)) if random.random() < 1 / mean_length), len(words)]
    return [words[start:stop] for start, stop in pairwise(cuts)]
