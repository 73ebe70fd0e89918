import json
import os
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directqe
from directqe import DirectQEError
from directqe.config.loading import WORKFLOW_DIR
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.models.detector import Detector
from directqe.prediction.model import Model
from directqe.prediction.result import error_spans
from directqe.text.words import tokenize

SOURCES, TRANSLATIONS = (
    (WORKFLOW_DIR / f"sample/qe/test.{side}").read_text("utf-8").splitlines() for side in ("src", "mt")
)


def test_predictions_are_those_of_the_workflow(model, results):
    scores = [each["score"] for each in model.predict(SOURCES, TRANSLATIONS, tokenized=True)]
    assert scores == pytest.approx(np.loadtxt(results / "predictions/test.hter"), abs=1e-5)


def test_a_score_does_not_depend_on_batch_mates(model):
    together = [each["score"] for each in model.predict(SOURCES, TRANSLATIONS)][:20]
    alone = [model.predict([src], [mt])[0]["score"] for src, mt in zip(SOURCES[:20], TRANSLATIONS, strict=False)]
    assert together == pytest.approx(alone, abs=0.005)


@pytest.mark.parametrize(
    ("chunk", "remembered", "scored"), [(9, 1000, [4]), (2, 1000, [2, 1, 1]), (2, 0, [2, 2, 2, 1])]
)
def test_a_repeated_pair_is_scored_once_while_remembered_and_keeps_its_places(
    model, monkeypatch, chunk, remembered, scored
):
    monkeypatch.setattr("directqe.prediction.model._CHUNK", chunk)
    monkeypatch.setattr("directqe.prediction.repeats._MOST_CHARACTERS", remembered)
    pairs, rows = [*zip(SOURCES[:3], TRANSLATIONS, strict=False), (SOURCES[0], "")], [0, 1, 0, 3, 2, 1, 3]
    expected, estimate, counts = model.predict(pairs), Model.estimate, []
    monkeypatch.setattr(Model, "estimate", lambda self, rows: counts.append(len(rows)) or estimate(self, rows))
    repeated = model.predict([pairs[row] for row in rows])
    assert counts == scored
    for prediction, row in zip(repeated, rows, strict=True):
        assert prediction["probs"] == pytest.approx(expected[row]["probs"], abs=1e-3)
        assert prediction["score"] == pytest.approx(expected[row]["score"], abs=1e-3)


def test_the_fast_form_of_a_detector_agrees_with_the_trained_one(stages, tmp_path):
    detector, dev = (
        Detector.load(stages.finetune(tmp_path / "member"), stages.backbone),
        Prepared(stages.data).examples("dev"),
    )
    trained = detector.detect(dev)
    for level, values in detector.for_prediction(detector.backbone.flags.device).detect(dev).items():
        assert values == pytest.approx(trained[level], abs=0.02)


def test_empty_lines_keep_their_place_and_have_stated_results(model):
    no_mt, neither, no_source = model.predict(["Hi.", "", " "], ["", "", "你好"])
    assert (no_mt["score"], no_mt["tags"], no_mt["gap_tags"]) == (1, [], ["BAD"])
    assert (neither["score"], neither["gap_tags"]) == (0, ["OK"])
    assert (no_source["score"], no_source["tags"], no_source["gap_tags"]) == (1, ["BAD"], ["OK", "OK"])


def test_every_word_of_a_long_segment_is_tagged(model):
    (long,) = model.predict([" ".join(SOURCES)], [" ".join(TRANSLATIONS)], tokenized=True)
    assert len(long["words"]) == len(long["tags"]) == len(long["gap_tags"]) - 1 > 1000
    assert len(set(long["probs"][-20:])) > 10 and 0 < long["score"] < 1


def test_an_untrained_head_gives_none():
    model = directqe.load(Path(__file__).parents[1] / "stored/1/model")  # its pseudo data had no source tags
    assert model.predict(["Hi."], ["你好。"])[0]["source_tags"] is None


@pytest.mark.parametrize(
    ("sources", "translations", "message"),
    [
        (["a"], [], "1 translations"),
        ("ab", "cd", "a single string"),
        (["a"], [float("nan")], "pair 1: expected two strings"),
        ({"a": "b"}, {"a": "c"}, "found a dict"),
        ({"a", "b"}, ["c", "d"], "found a set"),
        (pd.DataFrame({"src": ["a"]}), ["b"], "found a DataFrame"),
        (iter("a"), iter("bc"), "1 translations, one for each source, found more"),
        (["ab"], None, "pair 1: expected two strings"),
        ({"Hi": "Hallo"}, None, "found a dict"),
        ([{"text": "a", "mt": "b"}], None, "a column for src"),
        (pd.DataFrame({"src": ["a", "b"], "mt": ["c", None]}), None, "pair 2: expected text for mt"),
        (["a"], ["\ud83d"], "the lone surrogate"),
        (["a" * 100_001], ["b"], "at most 100,000 characters"),
        (["你好"], ["Hello"], "each side in the other's script"),
        (["a", "b " * 2001], ["a", "b"], "pair 2: expected a segment of at most 2000 words"),
    ],
)
def test_bad_arguments_are_refused(model, sources, translations, message):
    with pytest.raises(DirectQEError, match=message):
        model.predict(sources, translations)


def test_dicts_frames_and_generators_give_what_lists_give(model):
    sources, translations = SOURCES[:3], TRANSLATIONS[:3]
    expected = model.predict(sources, translations)
    frame = pd.DataFrame({"MT": translations, "source": sources}, index=[7, 3, 5])
    assert model.predict(frame.source, frame.MT) == model.predict(iter(sources), np.array(translations)) == expected
    for rows in (frame, frame.to_dict("records"), frame.to_dict("list"), frame[["source", "MT"]].to_numpy()):
        assert model.predict(rows) == list(model.stream(rows)) == expected
    assert [each["input"] for each in model.predict(frame.reset_index())] == [{"index": 7}, {"index": 3}, {"index": 5}]


def test_canonically_equal_text_gives_equal_scores_and_spans_in_the_text_as_given(model):
    pair = "A café in Köln.", "Köln的café。한국"
    composed, decomposed = model.predict(
        [[unicodedata.normalize(form, text) for text in pair] for form in ("NFC", "NFD")]
    )
    assert (composed["score"], composed["probs"]) == (decomposed["score"], decomposed["probs"])
    assert "".join(decomposed["words"]) == decomposed["mt"] != composed["mt"]
    assert all(decomposed["mt"][span["start"] : span["end"]] == span["text"] for span in decomposed["spans"])


@given(st.text(st.sampled_from(list("ab ，,ｆ😀\u3000\t中文"))), st.randoms())
def test_spans_index_the_mt_as_given_and_hold_just_the_bad_words(mt, random):
    words = tokenize(mt, "zh")
    tags = [random.random() < 0.5 for _ in words]
    spans = error_spans(mt, Example(src=[], mt=words, tags=tags))
    assert all(mt[span["start"] : span["end"]] == span["text"] for span in spans)
    marked = "".join("".join(span["text"] for span in spans).split())
    assert marked == "".join(word for word, bad in zip(words, tags, strict=True) if bad)


def test_a_model_holds_no_pickle_and_says_what_its_score_means(results):
    assert {path.suffix for path in (results / "model").rglob("[!.]*") if path.is_file()} == {
        ".json",
        ".safetensors",
        ".md",
    }
    card = (results / "model/README.md").read_text("utf-8")
    assert "estimates HTER" in card and "model-written" in card and "400 train" in card


def test_a_moved_model_loads_offline_by_its_repository_name(model, results, tmp_path):
    repository = tmp_path / "hub/models--owner--qe"
    shutil.copytree(results / "model", repository / "snapshots" / ("0" * 40))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("0" * 40)
    script = "import directqe; print(directqe.load('owner/qe').predict(['Hi.'], ['你好。'])[0]['score'])"
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    score = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert float(score) == pytest.approx(model.predict(["Hi."], ["你好。"])[0]["score"], abs=1e-3)


def test_a_generator_or_a_newer_format_is_refused_by_name(results, write, tmp_path):
    with pytest.raises(DirectQEError, match="expected a directqe model, found a generator"):
        directqe.load(results / "generator")
    write("directqe.json", json.dumps({"kind": "model", "format_version": 99}))
    with pytest.raises(DirectQEError, match="this model has format version 99"):
        directqe.load(tmp_path)
