import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.lib_ter import translation_edit_rate

from directqe.text.labels import hter, tag


@pytest.mark.parametrize(
    ("mt", "pe", "words", "gaps", "score"),
    [
        ("a b c", "a b c", "000", "0000", 0),
        ("a x c", "a b c", "010", "0000", 1 / 3),
        ("a c", "a b c", "00", "010", 1 / 3),
        ("a x b", "a b", "010", "0000", 1 / 2),
        ("A b", "a b", "10", "000", 0),
        ("c a b", "a b c", "100", "0001", 1 / 3),
        ("x", "a b", "1", "10", 1),
        ("x y z", "a", "111", "0000", 1),
        ("", "a", "", "1", 1),
        ("a", "", "1", "00", 1),
        ("", "", "", "0", 0),
    ],
)
def test_labels_follow_the_official_rules(mt, pe, words, gaps, score):
    assert tag(mt.split(), pe.split()) == ([bit == "1" for bit in words], [bit == "1" for bit in gaps])
    assert hter(mt.split(), pe.split()) == pytest.approx(score)


@pytest.mark.parametrize("kept", [80, 70, 60, 5])
def test_a_long_omission_costs_its_words_and_no_more(kept):
    pe = [f"w{number}" for number in range(100)]
    assert hter(pe[:kept], pe) == hter(pe[-kept:], pe) == pytest.approx(1 - kept / 100)


WORDS = st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=12)


@given(WORDS, WORDS)
def test_hter_of_sentences_is_sacrebleus(mt, pe):
    edits, length = translation_edit_rate(mt, pe)
    assert hter(mt, pe) == min(edits / length, 1)


@pytest.mark.parametrize(("lengths", "vocabulary"), [((2000, 2000), 5), ((40, 300), 50), ((300, 200), 500)])
def test_hter_never_exceeds_the_plain_edit_distance(lengths, vocabulary):
    chance = random.Random(1)
    mt, pe = ([str(chance.randrange(vocabulary)) for _ in range(length)] for length in lengths)
    assert 0 < hter(mt, pe) <= Levenshtein.distance(mt, pe) / len(pe)
