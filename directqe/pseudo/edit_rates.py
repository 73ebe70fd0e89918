"""How much real MT is edited and how, measured on the post-edits of the training split."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from directqe.config.settings import EDIT_KINDS, Edits
from directqe.example import Example
from directqe.text.labels import align

_FEWEST_SENTENCES = 50  # with errors


class _Edited(NamedTuple):
    """How one MT differs from its post-edit."""

    words_by_kind: Counter[str]  # of edit; empty if the MT is flawless
    is_edit: list[bool]  # for each step of the alignment
    length: int  # of the post-edit


def fit_edits(train: Iterable[Example], defaults: Edits) -> Edits:
    """The defaults stand if there are too few post-edits to go by."""
    sentences = [_edits(example.mt, example.ref) for example in train if example.ref]
    flawed = [sentence for sentence in sentences if sentence.words_by_kind]
    if len(flawed) < _FEWEST_SENTENCES:
        return defaults
    words_by_kind = sum((sentence.words_by_kind for sentence in flawed), Counter[str]())
    lengths = np.array([sentence.length for sentence in flawed])
    rates = np.minimum([sentence.words_by_kind.total() for sentence in flawed] / lengths, 1)
    rate, span = rates.mean().clip(0.01, 0.99), _span([sentence.is_edit for sentence in flawed])
    fixed_rate_spread = np.minimum((2 * span - 1) / lengths, 0.99).mean()  # from sampling alone
    seen_spread = rates.var() / (rate * (1 - rate))
    fitted = {
        "flawless": 1 - len(flawed) / len(sentences),
        "rate": rate,
        "spread": np.clip((seen_spread - fixed_rate_spread) / (1 - fixed_rate_spread), 0, 0.99),
        "span": span,
        **{kind: words_by_kind[kind] / words_by_kind.total() for kind in EDIT_KINDS},
    }
    return defaults.model_copy(update={name: round(float(value), 3) for name, value in fitted.items()})


def _span(sentences: list[list[bool]]) -> float:
    """Spans of n words make right and wrong alternate n times less often than in a shuffled sentence."""
    seen = sum(int(np.count_nonzero(np.diff(is_edit))) for is_edit in sentences)
    shuffled = sum(2 * sum(is_edit) * (1 - sum(is_edit) / len(is_edit)) for is_edit in sentences)
    return max(shuffled / max(seen, 1), 1)


def _edits(mt: list[str], ref: list[str]) -> _Edited:
    steps = [(None if i is None else mt[i], None if j is None else ref[j]) for i, j in align(mt, ref)]
    edits = [(said, meant) for said, meant in steps if said != meant]
    wrong_words = Counter(said for said, _ in edits if said)
    wanted_words = Counter(meant for _, meant in edits if meant)
    extra = sum(meant is None for _, meant in edits)
    missing = sum(said is None for said, _ in edits)
    moved = (wrong_words & wanted_words).total()  # wrong where it stands, and wanted elsewhere
    # A moved word shows as an extra word and a missing one, as far as there are both.
    paired = min(moved, extra, missing)
    words_by_kind = Counter(
        rewrite=wrong_words.total() - extra - moved + paired, insert=extra - paired, omit=missing - paired, move=moved
    )
    return _Edited(+words_by_kind, [said != meant for said, meant in steps], len(ref))
