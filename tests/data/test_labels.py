"""Which labels a user's file gives, through the prepare stage."""

import json

import pytest

from directqe import DirectQEError
from directqe.config.loading import load_config
from directqe.data.prepare import prepare
from directqe.data.prepared import Prepared
from directqe.targets import labelled_targets
from tests.formats.samples import post_edit_1, tmx, tu, xliff_1

PLACES = ["ferry", "bakery", "library", "school", "bank", "shop", "museum", "church", "canteen", "gallery"]


@pytest.fixture
def run(write, tmp_path, monkeypatch):
    """Gives the manifest, train and dev together in the file's order, and the parallel text."""
    monkeypatch.chdir(tmp_path)

    def run(name, text, pair=None, **qe):
        write(name, text)
        config = load_config({"pairs": [{"name": "en-de", "qe": {"train": name} | qe} | (pair or {})]})
        out = tmp_path / "data"
        prepare(pair=config.pairs[0], settings=config.prepare, seed=1, needs_parallel=False, downloads=out, out=out)
        labelled = sorted(
            Prepared(out).examples("train") + Prepared(out).examples("dev"), key=lambda example: example.id
        )
        return (
            Prepared(out).manifest(),
            labelled,
            Prepared(out).examples("parallel") + Prepared(out).examples("held_out"),
        )

    return run


def table(header, *cells):
    """A row for each place. A cell is a pattern for that place, or a list with a value for each row."""
    rows = [
        [cell[row] if isinstance(cell, list) else cell.format(place) for cell in cells]
        for row, place in enumerate(PLACES)
    ]
    return "".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows])


def test_a_reference_gives_no_labels_and_is_parallel_text(run):
    text = table("src mt ref score", "{} shut", "{} zu", "geschlossen ist {}", [0] * 9 + [-5])
    _, labelled, parallel = run("t.tsv", text, score={"best": 0, "worst": -25})
    assert [(each.tags, each.ref, each.da) for each in labelled] == [(None, None, 0)] * 9 + [(None, None, 0.2)]
    assert len(parallel) == 9 and all(pair.ref[:2] == ["geschlossen", "ist"] for pair in parallel)


@pytest.mark.parametrize("column", ["ref", "target"])
def test_a_reference_alone_is_refused_unless_it_is_called_a_post_edit(run, column):
    text = table(f"src mt {column}", "{} shut", "{} auf", "{} zu")
    with pytest.raises(DirectQEError, match=r"only sources and MT.*columns: \{pe: ref\}"):
        run("t.tsv", text)
    assert run("t.tsv", text, train={"file": "t.tsv", "columns": {"pe": column}})[1][0].tags == [False, True]


@pytest.mark.parametrize("labels", [("pe", ["a b", "a c"] * 5), ("tags", ["OK OK", "OK BAD"] * 5)])
def test_scores_that_run_against_the_labels_beside_them_are_refused(run, labels):
    text = table(f"src mt {labels[0]} score", "{}", "a b", labels[1], [0.98, 0.55] * 5)
    with pytest.raises(DirectQEError, match=r"the column score .* the opposite.*\{best: 1, worst: 0\}"):
        run("t.tsv", text)
    assert run("t.tsv", text, score={"best": 1, "worst": 0})[1][1].da == pytest.approx(0.45)


def test_outliers_of_a_stated_scale_are_clipped_and_counted(run):
    text = table("src mt score", "{}", "x", [100, -400, 75, 101] + [50] * 6)
    manifest, labelled, _ = run("t.tsv", text, score={"best": 100, "worst": 0})
    assert [each.da for each in labelled[:4]] == [0, 1, 0.25, 0]
    assert manifest["labels"] == {"train": {"clipped_scores": 2}}
    with pytest.raises(DirectQEError, match="10 of 10 outside that"):
        run("t.tsv", text, score={"best": 1, "worst": 0})


@pytest.mark.parametrize(("name", "scale"), [("z_mean", {}), ("quality", {"best": "high"})])
def test_z_scores_need_no_range(run, name, scale):
    text = table(f"src mt {name}", "{}", "x", [1.5, -2.5] + [0.5] * 8)
    manifest, labelled, _ = run("t.tsv", text, score={"column": name} | scale)
    assert [each.da for each in labelled[:3]] == [0, 1, 0.25]
    assert manifest["score"] == {"column": name, "best": 1.5, "worst": -2.5}


def test_a_label_that_some_rows_lack_is_masked_and_counted(run):
    rows = [{"src": place, "mt": "a b", "pe": "a c"} for place in PLACES]
    rows[0], rows[1] = {"src": "none", "mt": "a b"}, {"src": "score", "mt": "a b", "pe": None, "hter": 0.1}
    manifest, labelled, _ = run("t.jsonl", "\n".join(map(json.dumps, rows)))
    assert [(each.score, each.tags) for each in labelled] == [(0.1, None)] + [(0.5, [False, True])] * 8
    assert manifest["labels"] == {"train": {"no_sentence_label": 1, "no_words_label": 2, "no_gaps_label": 2}}


def test_a_missing_score_on_another_scale_is_not_filled_with_hter(run):
    text = table("src mt pe mean", "{}", "a b", "a c", [""] + [80] * 9)
    manifest, labelled, _ = run("t.tsv", text, score={"column": "mean", "best": 100, "worst": 0})
    assert [(example.da, example.score) for example in labelled[:2]] == [(None, 0.5), (0.2, 0.5)]
    assert manifest["main_score"] == "da"


@pytest.mark.parametrize(
    ("column", "scale", "target"),
    [
        ("hter", {"best": 0, "worst": 100}, "hter"),
        ("hter", {"best": 100, "worst": 0}, "da"),
        ("MQM_avg", {"column": "mqm_avg", "best": 0, "worst": 25}, "mqm"),
        ("effort", {"column": "effort", "best": 0, "worst": 25, "target": "hter"}, "hter"),
    ],
)
def test_the_score_column_trains_the_target_that_it_holds(run, column, scale, target):
    manifest, labelled, _ = run("t.tsv", table(f"src mt {column}", "{}", "x", "20"), score=scale)
    assert manifest["main_score"] == target and labelled_targets(labelled[0]) == {target}


def test_a_row_has_each_kind_of_label_that_the_config_asks_for(run):
    text = table("src mt pe da mqm flag", "{}", "a b", "a c", "75", "-5", ["ERR", "no", "1", ""] + ["False"] * 6)
    assert labelled_targets(run("t.tsv", text)[1][0]) == {"hter", "words", "gaps"}
    asked = {"da": {"column": "da", "best": 100, "worst": 0}, "mqm": {"column": "mqm", "best": 0, "worst": -25}}
    manifest, labelled, _ = run("t.tsv", text, columns={"critical": "flag"}, **asked)
    assert (labelled[0].score, labelled[0].da, labelled[0].mqm, manifest["main_score"]) == (0.5, 0.25, 0.2, "hter")
    assert [example.critical for example in labelled[:5]] == [True, False, True, None, False]


@pytest.mark.parametrize(
    ("qe", "message"),
    [
        ({"da": {"column": "maen"}}, "the column 'maen' for da, found none in any file"),
        ({"mqm": {"column": "mean"}}, "a direction for MQM scores"),
        ({"columns": {"critical": "mean"}}, "line 2: expected ERR or NOT"),
        ({"score": {"column": "mean", "best": 100}, "da": {"column": "z"}}, "one column of da scores"),
    ],
)
def test_labels_that_can_not_be_read_as_asked_are_refused(run, qe, message):
    with pytest.raises(DirectQEError, match=message):
        run("t.tsv", table("src mt pe mean z", "{}", "a b", "a c", "75", "0.5"), **qe)


def test_files_of_one_split_are_joined_where_they_label_the_same_translation(run, write):
    write("da.tsv", table("src mt mean", "The {}!", ["A, b"] * 6 + ["other"] * 4, "75"))
    write("job.xlf", xliff_1(post_edit_1(0, "new", "ist auf", "ist zu")))
    qe = {
        "train": ["da.tsv", "pe.tsv", "job.xlf"],
        "da": {"column": "mean", "best": 100, "worst": 0},
        "columns": {"mt": 2},
    }
    _, labelled, _ = run("pe.tsv", table("src mt pe", "the {} !", "a , b", "a , c"), **qe)
    kinds = [(example.da is not None, example.tags is not None) for example in labelled]
    assert kinds == [(True, True)] * 6 + [(True, False)] * 4 + [(False, True)] * 5
    assert labelled[0].mt == ["a", ",", "b"] and len({example.id for example in labelled}) == 15


def test_words_that_overlap_an_error_span_are_bad(run):
    spans = [("8 0", "10 0", "major minor"), ("3", "4", "minor"), ("4", "7", "neutral"), *[(-1, -1, "no-error")] * 7]
    text = table("source target start_ids end_ids errors", "{}", "Sie ist offen.", *map(list, zip(*spans, strict=True)))
    assert ["".join(str(int(bad)) for bad in each.tags) for each in run("t.tsv", text)[1][:4]] == ["1010"] + [
        "0000"
    ] * 3
    with pytest.raises(DirectQEError, match="line 2: expected a span in the MT's 14 characters, found 80 to 90"):
        run("t.tsv", text.replace("8 0\t10 0", "80 0\t90 0"))


def test_the_marked_errors_of_one_rating_make_one_example(run):
    text = table("rater source target severity", "r1", "The {}", "Sie ist <v>offen</v>.", "Major")
    text += "r1\tThe ferry\t<v>Sie</v> ist offen.\tMinor\nr2\tThe ferry\tSie ist offen.\tNo-error\n"
    text += "r3\tThe <v>ferry</v>\tSie ist offen.\tMajor\n"
    ferry = [each for each in run("t.tsv", text)[1] if each.src == ["The", "ferry"]]
    assert [each.tags for each in ferry] == [[True, False, True, False], [False] * 4, [False] * 4]
    assert [example.severity for example in ferry[:2]] == [[0, None, 0.5, None], [None] * 4]
    assert ferry[0].mt == ["Sie", "ist", "offen", "."]


def test_xliff_gives_post_edits_and_a_memory_parallel_text(run, write):
    write("m.tmx", tmx(tu(1, en_GB="Yes", de="Ja", fr="Oui"), tu(2, en_GB="No", fr="Non")))
    units = [post_edit_1(number, place, "ist auf", "ist zu") for number, place in enumerate(PLACES)]
    units += [post_edit_1(10, "draft", "a", "b", state="new"), post_edit_1(11, "human", "a", "b", origin="tm")]
    manifest, labelled, parallel = run("t.xlf", xliff_1(*units), pair={"parallel": ["m.tmx"]})
    assert [each.tags for each in labelled] == [[False, True]] * 10
    assert {pair.src[0] for pair in parallel} - set(PLACES) == {"human", "Yes"}
    assert (manifest["parallel"]["empty"], manifest["labels"]["train"]["no_words_label"]) == (1, 2)
    with pytest.raises(DirectQEError, match="expected en into de, found en into fr"):
        run("t.xlf", xliff_1(*units, target="fr"))


def test_files_are_named_one_by_one_and_may_be_in_wmt21s_layout(run, write):
    write("sources.txt", "".join(f"{place}\n" for place in PLACES))
    rows = ((row, word) for row in range(10) for word in (0, 1))
    write(
        "gold",
        "".join(f"en-de\tREF\tmt\t{row}\t{word}\t{'ab'[word]}\t{'BAD' if word else 'OK'}\n" for row, word in rows),
    )
    labelled = run("mt.txt", "a b\n" * 10, train={"src": "sources.txt", "mt": "mt.txt", "tags": "gold"})[1]
    assert [(each.mt, each.tags) for each in labelled] == [(["a", "b"], [False, True])] * 10
    with pytest.raises(DirectQEError, match=r"gold, line 1: expected the words of mt\.txt, line 1"):
        run("mt.txt", "other text\n" * 10, train={"src": "sources.txt", "mt": "mt.txt", "tags": "gold"})


@pytest.mark.parametrize("pair", [{"name": "zh-en"}, {"name": "ja-de", "parallel": [{"tsv": "t.tsv"}], "qe": {}}])
def test_sides_in_each_others_script_are_refused(run, pair):
    with pytest.raises(DirectQEError, match=r"t\.tsv: .* each side in the other's script"):
        run("t.tsv", table("src mt score", "I like the {}.", "我很喜欢这个地方 (OK)。", "0"), pair=pair)
