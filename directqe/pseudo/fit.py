"""How much real MT is edited and how, measured on the post-edits of the training split."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from directqe.config import EDIT_KINDS, Edits
from directqe.data.example import Example
from directqe.text.labels import align

_FEWEST_SENTENCES = 50  # with errors


def fit_edits(train: Iterable[Example], defaults: Edits) -> Edits:
    """The defaults stand if there are too few post-edits to go by."""
    edited = [(*_edits(each.mt, each.ref), len(each.ref)) for each in train if each.ref]
    flawed = [(counts, wrong, length) for counts, wrong, length in edited if counts]
    if len(flawed) < _FEWEST_SENTENCES:
        return defaults
    kinds, span = sum((counts for counts, _, _ in flawed), Counter[str]()), _span([wrong for _, wrong, _ in flawed])
    rates, lengths = np.array([(min(counts.total() / length, 1), length) for counts, _, length in flawed]).T
    rate = rates.mean().clip(0.01, 0.99)
    by_chance = np.minimum((2 * span - 1) / lengths, 0.99).mean()  # the spread that one fixed rate would show
    fitted = {
        "flawless": 1 - len(flawed) / len(edited),
        "rate": rate,
        "spread": np.clip((rates.var() / (rate * (1 - rate)) - by_chance) / (1 - by_chance), 0, 0.99),
        "span": span,
        **{kind: kinds[kind] / kinds.total() for kind in EDIT_KINDS},
    }
    return defaults.model_copy(update={name: round(float(value), 3) for name, value in fitted.items()})


def _span(sentences: list[list[bool]]) -> float:
    """Spans of n words make right and wrong alternate n times less often than in a shuffled sentence."""
    seen = sum(int(np.count_nonzero(np.diff(wrong))) for wrong in sentences)
    shuffled = sum(2 * sum(wrong) * (1 - sum(wrong) / len(wrong)) for wrong in sentences)
    return max(shuffled / max(seen, 1), 1)


def _edits(mt: list[str], ref: list[str]) -> tuple[Counter[str], list[bool]]:
    """The words in each kind of edit, and whether each step of the alignment is one."""
    steps = [(None if i is None else mt[i], None if j is None else ref[j]) for i, j in align(mt, ref)]
    said, meant = (Counter(step[side] for step in steps if step[0] != step[1] and step[side]) for side in (0, 1))
    moved = (said & meant).total()  # wrong where it stands, and wanted elsewhere
    extra, missing = (sum(step[side] is None for step in steps) for side in (1, 0))
    # A moved word shows as an extra word and a missing one, as far as there are both.
    paired = min(moved, extra, missing)
    counts = Counter(rewrite=said.total() - extra - moved + paired, insert=extra - paired, omit=missing - paired)
    return +counts + Counter(move=moved), [ours != theirs for ours, theirs in steps]
