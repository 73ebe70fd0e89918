"""Exact checks reach every command, with a model that knows nothing of risk."""

import json

import pandas as pd

RIGHT, BROKEN = "X one %s\tX elf %s\n", "X one %s\tX eins % s\n"


def test_a_broken_placeholder_is_critical_in_every_output(command, write, tmp_path):
    write("in.tsv", RIGHT + BROKEN)
    right, broken = map(json.loads, command("predict MODEL --table in.tsv").stdout.splitlines())
    assert (right["critical"], right["issues"], broken["risk"], broken["critical"]) == (None, [], None, True)
    assert broken["issues"] == [
        {"kind": "placeholder", "side": "src", "start": 6, "end": 8, "text": "%s", "critical": True}
    ]
    command("predict MODEL --table in.tsv --out out.parquet")
    assert list(pd.read_parquet(tmp_path / "out.parquet").issues[1]) == broken["issues"]
    for format in ("tsv", "view"):
        assert "The placeholder %s is missing" in command(f"predict MODEL --table in.tsv --format {format}").stdout


def test_filter_and_compare_never_prefer_a_critical_translation(command, write, tmp_path):
    right, broken = "X one two %s\tX elf zehn %s\n", "X one two %s\tX eins zwei %d\n"
    write("in.tsv", broken + right)
    scores = [json.loads(line)["score"] for line in command("predict MODEL --table in.tsv").stdout.splitlines()]
    assert scores[0] < scores[1]
    for choice in ("--share 0.5", "--threshold 1"):
        command(f"filter MODEL --table in.tsv {choice} --keep keep.tsv --rest rest.tsv")
        assert (tmp_path / "keep.tsv").read_text() == right
    write("a.tsv", broken), write("b.tsv", right)
    command("compare MODEL a.tsv b.tsv --best best.txt")
    assert (tmp_path / "best.txt").read_text() == right.split("\t")[1]


def test_a_glossary_adds_its_terms(command, write):
    write("in.tsv", RIGHT), write("terms.tsv", "one\teins\n")
    (issue,) = json.loads(command("predict MODEL --table in.tsv --glossary terms.tsv").stdout)["issues"]
    assert (issue["kind"], issue["text"], issue["critical"]) == ("term", "one", False)
