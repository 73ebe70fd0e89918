from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from directqe.config.loading import WORKFLOW_DIR, load_config
from directqe.example import Example
from directqe.metrics import auc
from directqe.pseudo import styles
from directqe.pseudo.alignment import Aligner
from directqe.pseudo.fit import Fitted
from directqe.pseudo.generate import Rewriter
from directqe.pseudo.meaning import changes
from directqe.pseudo.meaning.side import Side
from directqe.pseudo.phrases import phrases
from directqe.pseudo.sources.source import Draw
from directqe.targets import TARGETS
from directqe.text.words import canonical_words, sentence_key
from tests import toy


@pytest.fixture(scope="module")
def fitted():
    files = sorted((WORKFLOW_DIR / "sample/parallel").glob("*.tsv"))
    lines = [line.split("\t") for file in files for line in file.read_text("utf-8").splitlines()]
    pairs = [
        Example(id=row, src=canonical_words(src, "en"), mt=[], ref=canonical_words(ref, "zh"))
        for row, (src, ref) in enumerate(lines)
    ]
    return Fitted(load_config({}).pseudo.edits, [], Aligner.train(pairs), ["en", "zh"], pairs)


@pytest.fixture(scope="module")
def rows(fitted):
    sources = [{"kind": "meaning"}, {"kind": "fragments"}, {"kind": "failures", "weight": 0.1}]
    return Rewriter(load_config({"pseudo": {"sources": sources}}).pseudo.noise, fitted, None)(
        fitted.sample, Draw(1, 0, 0)
    )


def outcomes(change, language, text, corpus=()):
    words = canonical_words(text, language)
    side = Side(language, [canonical_words(line, language) for line in corpus] or [words])
    made = (change(changes.Sentence(words, ["x"] * 9, side, np.random.default_rng(seed))) for seed in range(40))
    return {sentence_key(words) if words else None for words in made}


@pytest.mark.parametrize(
    ("change", "language", "text", "expected"),
    [
        (changes.negation_dropped, "en", "It isn't safe.", ["It is safe."]),
        (changes.negation_dropped, "de", "Das ist kein Problem.", ["Das ist ein Problem."]),
        (changes.negation_dropped, "fr", "Ce n'est pas vrai.", ["Ce est vrai."]),
        (changes.negation_dropped, "zh", "我不喜欢这首歌。", ["我喜欢这首歌。"]),
        (changes.negation_added, "ja", "保存しました。", ["保存しませんでした。"]),
        (changes.negation_added, "en", "They walked home.", ["They never walked home."]),
        (changes.negation_added, "en", "He is not here.", [None]),
        (changes.negation_added, "sw", "Yeye ni mwalimu.", [None]),
        (changes.antonym, "en", "Prices rose.", ["Prices fell."]),
        (changes.date_or_unit, "de", "Zehn Euro", None),
    ],
)
def test_word_lists_change_the_meaning_and_nothing_else(change, language, text, expected):
    made = outcomes(change, language, text)
    if expected is None:
        assert {"zehndollar", "dreieuro"} & made and "zehneuro" not in made
    else:
        assert made == {text and sentence_key([text]) for text in expected}


def test_an_antonym_takes_an_ending_only_if_the_corpus_has_that_form():
    assert outcomes(changes.antonym, "de", "die großen Häuser", ["die kleinen Leute"]) == {"diekleinenhäuser"}
    assert outcomes(changes.antonym, "de", "die großen Häuser") == {None}


@given(st.from_regex(r"[1-9][0-9]{0,4}([.,][0-9]{1,3})?|[١-٩]{1,3}", fullmatch=True), st.integers(0, 1000))
def test_another_number_is_a_number_and_differs(number, seed):
    other = styles.other_number(number, np.random.default_rng(seed))
    assert other != number and styles.is_number(other) and other.isascii() == number.isascii()


def test_each_change_finds_a_place_in_the_sample(fitted):
    side, random = fitted.sides[0], np.random.default_rng(0)
    for change in changes.CHANGES:
        made = [change(changes.Sentence(pair.src, pair.ref, side, random)) for pair in fitted.sample]
        assert sum(map(bool, made)) >= 20 or change is changes.misaligned, change.__name__


def test_a_short_string_is_misaligned_with_another_and_keeps_its_mark():
    side = Side("de", [["Öffnen"], ["Alle", "Dateien", "jetzt", "neu", "laden", "."]])
    assert changes.misaligned(changes.Sentence(["Danke", "!"], ["Thanks", "!"], side, np.random.default_rng(0))) == [
        "Öffnen",
        "!",
    ]


def test_failures_alone_say_nothing_of_risk_as_they_have_no_right_example(fitted):
    noise = load_config({"pseudo": {"sources": [{"kind": "failures"}]}}).pseudo.noise
    assert {row.critical for row in Rewriter(noise, fitted, None)(fitted.sample[:20], Draw(1, 0, 0))} == {None}


def test_twins_are_one_right_and_one_critical_with_labels_that_fit(rows, fitted):
    twins = [row for row in rows if row.origin == "meaning"]
    assert Counter(row.critical for row in twins)[True] >= 0.97 * len(fitted.sample)
    assert [row.id for row in twins if not row.critical] == [pair.id for pair in fitted.sample]
    for row in rows:
        assert all(len(target.values(row)) == target.count(row) for target in TARGETS.values())
        assert not row.critical or row.ref is None or sentence_key(row.mt) != sentence_key(row.ref)
    assert {value for row in twins if not row.critical for value in row.severity} == {None, 0}


@pytest.mark.parametrize(
    "feature",
    [
        lambda row: len(row.src),
        lambda row: len(row.mt),
        lambda row: row.src[-1] == ".",
        lambda row: row.mt[-1] == "。",
        lambda row: row.src[0][0].isupper(),
        lambda row: any(map(str.isdigit, row.mt)),
    ],
)
def test_no_surface_feature_predicts_a_critical_error(rows, feature):
    values = np.array([feature(row) for row in rows], float)
    assert values.std() > 0.1
    assert auc(np.array([row.critical for row in rows]), values) == pytest.approx(0.5, abs=0.05)


def test_phrases_are_translations_of_each_other():
    pairs = [Example(src=src.split(), mt=[], ref=ref.split()) for src, _, ref in toy.triples(300, 0)]
    aligner, translation = Aligner.train(pairs), dict(zip(["X", *toy.SOURCE], ["X", *toy.TARGET], strict=True))
    cut = [phrase for pair in pairs for phrase in phrases(pair, aligner)]
    assert {len(src) for src, _ in cut} == {1, 2, 3, 4, 5}
    assert all([translation[word] for word in src] == ref for src, ref in cut)


def test_taking_the_final_stops_off_keeps_each_other_label():
    labels = {"score": 0.5, "tags": [True, False], "gap_tags": [True, False, False], "source_tags": [True, False]}
    bare = styles.without_final_stops(Example(src=["Hi", "."], mt=["嗨", "。"], **labels))
    assert bare == Example(src=["Hi"], mt=["嗨"], score=0.5, tags=[True], gap_tags=[True, False], source_tags=[True])
    question = Example(src=["Hi", "?"], mt=["嗨", "。"])
    assert styles.without_final_stops(question) == question


def test_with_no_restyling_a_fragment_is_as_its_sentence_has_it(fitted):
    noise = load_config({"pseudo": {"sources": [{"kind": "fragments"}], "restyle": False}}).pseudo.noise
    fragments = [row for row in Rewriter(noise, fitted, None)(fitted.sample, Draw(1, 0, 0)) if row.src != row.ref]
    assert fragments and all(
        "".join(row.ref).lower() in "".join(fitted.sample[row.id].ref).lower() for row in fragments
    )
