from dataclasses import replace

import pytest

from directqe.example import Example
from directqe.pseudo.alignment import Aligner
from tests.toy import triples

CORPUS = [Example(src=src.split()[1:], mt=[], ref=sorted(pe.split()[1:])) for src, _, pe in triples(500, 0)]
PAIR = Example(src=["One", "two", "three"], mt=[], ref=["drei", "zwei", "eins"])


@pytest.mark.parametrize(
    ("mt", "bad"),
    [
        ("drei zwei eins", ""),
        ("drei zwei vier", "One"),
        ("zwei eins", "three"),
        ("drei vier zwei eins", ""),
        ("drei zwei", "One"),
    ],
)
def test_the_source_words_of_replaced_or_missing_words_are_bad_in_any_word_order(mt, bad):
    tags = Aligner.train(CORPUS).with_source_tags(replace(PAIR, mt=mt.split())).source_tags
    assert tags == [word in bad.split() for word in PAIR.src]


@pytest.mark.parametrize("corpus", [[], CORPUS])
def test_words_never_seen_are_aligned_by_their_place(corpus):
    assert Aligner.train(corpus).sources(Example(src=["a", "b"], mt=[], ref=["c", "d", "e", "f"])).tolist() == [
        0,
        0,
        1,
        1,
    ]
