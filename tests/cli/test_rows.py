"""Every row of a user's file gets its result, and comes out of `filter` as it went in."""

import csv
import json
import re

import pandas as pd
import pytest

from directqe import DirectQEError
from directqe.formats.opening import open_table
from directqe.formats.record import Reading
from tests.formats.samples import ENDINGS, post_edit_1, save, xliff_1, xliff_2
from tests.running import STORED_RUN, directqe

GOOD, BAD = ("X one two three", "X eins zwei drei"), ("X four five six", "X elf zehn neun")
ROWS = [("a", *BAD), ("b", *GOOD), ("c", "X ten", "")]
FILTER = "filter MODEL --keep k.tsv --rest r.tsv"


def results(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_format_is_scored_and_filtered(command, tmp_path, ending):
    save(tmp_path / f"t.{ending}", ROWS)
    bad, good, untranslated = results(command(f"predict MODEL --table t.{ending}"))
    assert good["score"] < 0.1 < 0.5 < bad["score"] < untranslated["score"] == 1
    assert "b" in good["input"].values()
    command(f"filter MODEL --table t.{ending} --threshold 0.3 --keep k.{ending} --rest r.{ending}")
    kept, rest = ([row.text("src") for row in open_table(tmp_path / f"{name}.{ending}", Reading())] for name in "kr")
    assert (kept, rest) == ([GOOD[0]], [BAD[0], "X ten"])


def test_blank_rows_get_results_and_other_columns_are_carried_into_every_output(command, write):
    write("t.csv", "id,src,mt,score,note\n17,X one,X eins,-5,=1+1\n,,,,\n\n19,X two,X zwei,3,\n")
    assert [row["input"]["id"] for row in results(command("predict MODEL --table t.csv"))] == ["17", "", "", "19"]
    first, *_ = csv.DictReader(
        command("predict MODEL --table t.csv --format tsv").stdout.split("\n"), dialect="excel-tab"
    )
    assert (first["id"], first["input_score"], first["note"]) == ("17", "-5", "'=1+1")
    command("predict MODEL --table t.csv --out o.parquet")
    assert pd.read_parquet("o.parquet").input_score.tolist() == ["-5", "", "", "3"]


def test_typed_and_late_columns_keep_their_values(command, write, tmp_path):
    rows = [{"src": "a", "mt": "b", "n": 1}] * 150 + [{"src": "a", "mt": "b", "n": float("nan"), "late": {"x": 1}}]
    write("t.jsonl", "\n".join(map(json.dumps, rows)))
    assert results(command("predict MODEL --table t.jsonl"))[-1]["input"] == {"n": None, "late": {"x": 1}}
    command("predict MODEL --table t.jsonl --out o.parquet")
    assert (pd.read_parquet("o.parquet").n[0], pd.read_parquet("o.parquet").late[150]) == (1, '{"x": 1}')
    pd.DataFrame({"src": ["a"], "mt": ["b"], "day": pd.to_datetime(["2026-05-01"])}).to_parquet("t.parquet")
    command("predict MODEL --table t.parquet --out o.parquet")
    assert pd.read_parquet("o.parquet").day[0] == pd.Timestamp("2026-05-01")


def test_error_marks_are_not_scored_as_words(command, write):
    write("t.tsv", "source\ttarget\tseverity\nX one\tX <v>eins</v>\tMajor\n")
    assert results(command("predict MODEL --table t.tsv"))[0]["words"] == ["X", "eins"]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (b'target\tsource\n"Sie sagte ""ja""."\t"She said ""yes""."\nJa.\tYes.', ""),
        (b"\xef\xbb\xbfMay\r\nid\tsrc\tmt\r\n1\ta\tb\r\n", ""),
        (b"https://a.example\ta\tb\t[0, 0]\tNOT\n", "--columns src=2,mt=3"),
        ("a\tb\r\nä\tö\r\n".encode("utf-16"), "--encoding utf-16"),
    ],
)
def test_a_share_of_1_keeps_the_file_byte_for_byte(command, write, tmp_path, content, options):
    write("c.tsv", content)
    command(f"{FILTER} --tsv c.tsv --share 1 {options}")
    assert (tmp_path / "k.tsv").read_bytes() == content


@pytest.mark.parametrize(
    ("line", "counted"),
    [
        (b"\n", "blank side"),
        (b"\t\n", "blank side"),
        (b"Come in.\n", "odd or over-long.*line 2: expected 2 columns, found 1"),
        (b"Come in.\tKomm\therein.\n", "odd or over-long.*found 3"),
        (b"size , " * 1001 + b"\tb\n", "odd or over-long.*at most 2000 words"),
        (b"Size\tGr\xf6\xdfe\n", "odd or over-long.*the byte 0xf6"),
    ],
    ids=range(6),
)
def test_a_blank_or_odd_line_goes_to_the_rest_and_is_counted(command, tmp_path, line, counted):
    done = command(f"{FILTER} --share 1", input=b"a\tb\n" + line + b"c\td\n")
    assert [(tmp_path / name).read_bytes() for name in ("k.tsv", "r.tsv")] == [b"a\tb\nc\td\n", line]
    assert re.search(f"kept 2 of 3 pairs\n1 .*{counted}", done.stderr)


def test_a_file_of_mostly_odd_lines_is_refused(command, write, tmp_path):
    write("c.tsv", "a\tb\tcredit\nc\td\tcredit\ne\tf\n")
    with pytest.raises(DirectQEError, match=r"2 of 3 rows can't be read.*--columns"):
        command(f"{FILTER} --tsv c.tsv --share 1")
    assert [path.name for path in tmp_path.iterdir()] == ["c.tsv"]


def test_a_unit_is_kept_only_if_all_its_segments_are(command, write, tmp_path):
    segments = ["<segment><source>{}</source><target>{}</target></segment>".format(*pair) for pair in (GOOD, BAD)]
    mixed, good = f'<unit id="1">{"".join(segments)}</unit>\n', f'<unit id="2">{segments[0] * 2}</unit>\n'
    write("t.xlf", xliff_2(mixed, good))
    command("filter MODEL --table t.xlf --threshold 0.3 --keep k.xlf --rest r.xlf")
    assert [(tmp_path / name).read_text() for name in ("k.xlf", "r.xlf")] == [xliff_2(good), xliff_2(mixed)]


def test_compare_takes_columns_of_a_table_or_files_with_both_sides(command, write, tmp_path):
    write("t.csv", f"source,old,new\n{GOOD[0]},{BAD[1]},{GOOD[1]}\n")
    assert json.loads(command("compare MODEL old new --table t.csv --json").stdout)[0]["system"] == "new"
    save(tmp_path / "old.tmx", [("1", GOOD[0], BAD[1])])
    save(tmp_path / "new.xlf", [("1", *GOOD)])
    assert json.loads(command("compare MODEL old.tmx new.xlf --json").stdout)[0]["system"] == "new.xlf"
    save(tmp_path / "other.po", [("1", *BAD)])
    with pytest.raises(DirectQEError, match=r"expected the source of new\.xlf"):
        command("compare MODEL new.xlf other.po")


def test_label_reads_xliff_in_its_own_language_and_keeps_a_line_for_each_row(command, write, tmp_path):
    units = post_edit_1(1, "s", "狗在睡觉。", "", state="new"), post_edit_1(2, "s", "狗在睡觉。", "猫在睡觉。")
    write("t.xlf", xliff_1(*units, target="zh-CN"))
    command("label --table t.xlf --out gold")
    assert (tmp_path / "gold.hter").read_text() == "\n0.250000\n"


@pytest.mark.parametrize(
    ("mt", "pe", "language", "hter"),
    [
        ("我们今天去学校。", "我们明天去学校。", "zh-CN", 0.2),
        ("我们今天去学校。", "我们明天去学校。", "zho_Hans", 0.2),
        ("من می\u200cروم خانه", "من نمی\u200cروم خانه", "fa", 1 / 3),
        ("Gru\u0308ße im Kran\u00adkenhaus", "Grüße im Krankenhaus", "de", 0),
        ('<a href="x">Hi</a> {name}', '<a href="y">Hi</a> {name}', "en_US", 0.25),
    ],
)
def test_label_counts_words_as_a_reader_would(command, write, tmp_path, mt, pe, language, hter):
    write("a.mt", mt), write("a.pe", pe)
    command(f"label --mt a.mt --pe a.pe --out o --language {language}")
    assert float((tmp_path / "o.hter").read_text()) == pytest.approx(hter, abs=1e-6)
    words, tags = ((tmp_path / f"o.{ending}").read_text("utf-8").split() for ending in ("words", "tags"))
    assert len(tags) == 2 * len(words) + 1


@pytest.mark.parametrize("output", ["o.jsonl", "o.tsv", "o.parquet", "o --format wmt", "o --format wmt21"])
def test_evaluate_reads_what_predict_writes(command, output):
    gold = STORED_RUN / "test.tsv"
    command(f"predict MODEL --table {gold} --out {output}")
    scores = json.loads(command(f"evaluate --gold {gold} --pred {output.split()[0]}").stdout)
    stored = json.loads((STORED_RUN / "results/en-de/eval.json").read_text())["test"]
    for level, metric in (("sentence", "pearson"), ("sentence", "mae"), ("words", "mcc"), ("words_and_gaps", "mcc")):
        assert scores[level][metric] == pytest.approx(stored[level][metric], abs=0.01)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ("src\tscore\na\t0\n", "expected 3 rows"),
        ("src\tscore\nb\t0\na\t0\nc\t0\n", r"line 2: expected the source of g\.tsv, line 2"),
        ("src\tscore\na\t0\nb\t1\nc\t\n", "line 4: expected a prediction for the sentence"),
        ("tags\nOK\nOK\nOK\n", "a kind of label that g.tsv has too"),
    ],
)
def test_evaluate_masks_missing_gold_and_refuses_predictions_that_do_not_match(command, write, predictions, message):
    write("g.tsv", "src\tmt\tscore\na\tx\t0.1\nb\tx\t\nc\tx\t0.5\n")
    write("good", "0.2\n0.9\n0.4\n")
    assert json.loads(command("evaluate --gold g.tsv --pred good").stdout)["sentence"]["mae"] == pytest.approx(0.1)
    write("p.tsv", predictions)
    with pytest.raises(DirectQEError, match=message):
        command("evaluate --gold g.tsv --pred p.tsv")


def test_swapped_sides_are_refused_unless_the_pair_says_so(command, write):
    write("t.tsv", "Это дом.\tThis is a house.\n")
    with pytest.raises(DirectQEError, match="each side in the other's script"):
        command("predict MODEL --tsv t.tsv --pair en-ru")
    assert results(command("predict MODEL --tsv t.tsv --pair ru_RU-en"))


def test_the_choice_of_columns_is_shown_on_stderr(write):
    path = write("t.tsv", "source\ttarget\thypothesis\na\tb\tc\n")
    done = directqe("predict", STORED_RUN / "results/en-de/model", "--table", path)
    assert json.loads(done.stdout)["mt"] == "c" and "mt is column 3 (hypothesis)" in done.stderr


@pytest.mark.parametrize("gold_tags", [{}, {"source_tags": "OK OK OK OK"}])
def test_evaluate_takes_tokenised_gold_beside_predictions_with_more_levels(command, write, gold_tags):
    for ending, text in ({"src": "X one, two 's", "mt": "X elf, zwei", "hter": "0.5"} | gold_tags).items():
        write(f"gold.{ending}", text)
    command("predict MODEL --src gold.src --mt gold.mt --tokenized --format wmt --out ours")
    scores = json.loads(command("evaluate --gold gold --pred ours").stdout)
    assert list(scores) == ["sentence", *["source"] * len(gold_tags)] and all(scores.values())
