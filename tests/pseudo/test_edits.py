from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from directqe.config.loading import load_config
from directqe.example import Example
from directqe.pseudo.drafts import draft
from directqe.pseudo.edit_rates import fit_edits
from directqe.pseudo.sources.failures import fail, with_failures
from directqe.text.labels import tag

DEFAULTS = load_config({}).pseudo.edits
NO_KIND = dict.fromkeys(("rewrite", "insert", "omit", "move"), 0)
REFERENCE = [f"w{i}" for i in range(30)]


def drafts(count=300, **changes):
    """With `?` for each word that the generator would supply."""
    edits, random = DEFAULTS.model_copy(update=changes), np.random.default_rng(0)
    drafted = [draft(Example(src=["s"], mt=[], ref=REFERENCE), edits, random) for _ in range(count)]
    return [
        replace(e, mt=["?" if hidden else word for word, hidden in zip(e.mt, e.tags, strict=True)]) for e in drafted
    ]


@pytest.mark.parametrize(
    ("kind", "holds"),
    [
        ("rewrite", lambda mt: all(word in ("?", meant) for word, meant in zip(mt, REFERENCE, strict=True))),
        ("insert", lambda mt: [word for word in mt if word != "?"] == REFERENCE),
        ("omit", lambda mt: mt == [word for word in REFERENCE if word in mt]),
        ("move", lambda mt: sorted(mt) == sorted(REFERENCE)),
    ],
)
def test_each_kind_of_edit_does_what_it_says_and_no_more(kind, holds):
    translations = [each.mt for each in drafts(50, **NO_KIND | {kind: 1}, flawless=0, rate=0.3, spread=0)]
    assert all(map(holds, translations)) and translations.count(REFERENCE) < 5


@pytest.mark.parametrize(
    "truth",
    [
        {"flawless": 0.5, "rate": 0.2, "spread": 0.1, "span": 1.0, **NO_KIND, "rewrite": 0.7, "omit": 0.3},
        {"flawless": 0.0, "rate": 0.5, "spread": 0.1, "span": 2.0, **NO_KIND, "rewrite": 0.8, "insert": 0.2},
    ],
)
def test_fitting_recovers_the_edits_that_made_the_data(truth):
    fitted = fit_edits(drafts(**truth), DEFAULTS)
    assert fitted.model_dump(include=set(truth)) == pytest.approx(truth, abs=0.08, rel=0.15)


def test_a_moved_word_is_one_edit():
    moved = Example(src=["s"], mt=["b", "c", "d", "a"], ref=["a", "b", "c", "d"])
    fitted = fit_edits([moved] * 50, DEFAULTS)
    assert (fitted.move, fitted.rate) == (1, 0.25)


def test_the_defaults_stand_with_few_post_edits_or_none():
    assert (
        fit_edits(drafts(49), DEFAULTS) == fit_edits([Example(src=["s"], mt=["t"], score=1)] * 99, DEFAULTS) == DEFAULTS
    )


def test_every_kind_of_failure_is_replayed_with_a_worse_score():
    rows = [Example(id=i, src=[f"s{i}"], mt=[f"{i}-{word}" for word in REFERENCE], score=0.3) for i in range(1000)]
    rows[::2] = [replace(row, ref=row.mt) for row in rows[::2]]
    replayed, kinds = with_failures(rows, 0.2, np.random.default_rng(1)), Counter()
    assert replayed[:1000] == rows and replayed == with_failures(rows, 0.2, np.random.default_rng(1))
    for failure in replayed[1000:]:
        mt = rows[failure.id].mt
        kinds["copy" if failure.mt == failure.src else "other" if failure.mt[0] != mt[0] else None] += 1
        kinds["cut"] += failure.mt == mt[: len(failure.mt)]
        kinds["loop"] += len(set(failure.mt)) < len(failure.mt)
        assert 0.3 < failure.score <= 1
        assert (failure.tags, failure.gap_tags) == (tag(failure.mt, mt) if failure.ref else (None, None))
    assert [kinds[kind] for kind in ("copy", "other", "loop", "cut")] == pytest.approx([25, 75, 25, 75], rel=0.35)


def unrelated(example, others):
    random = np.random.default_rng(0)
    failures = [fail(example, others, random) for _ in range(400)]
    return [words for words in failures if words[0] not in (*example.src, *example.mt)]


def test_length_does_not_give_an_unrelated_sentence_away():
    rows = [Example(src=[f"s{length}"], mt=[f"t{length}"] * length) for length in range(1, 42)]
    assert np.mean([abs(len(words) - 21) for words in unrelated(rows[20], rows)]) < 4  # it is 10 for any other row


def test_another_translation_of_the_same_source_is_not_unrelated():
    example, same, other = (Example(src=[src], mt=[mt] * 5) for src, mt in ("sa", "sb", "rc"))
    assert {words[0] for words in unrelated(example, [example, same, other])} == {"c"}
    assert not unrelated(example, [example, same])
