import csv
import gzip
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from directqe import DirectQEError
from directqe.config.loading import load_config
from tests.running import directqe

SOURCES = ["The cat sleeps.", "", "=1+1 [red]x\x1b[2J\x9b", "It rains.", "We left early."]
TRANSLATIONS = ["猫在睡觉。", "", '@SUM(A1) "引号\u2028', "", "我们很早就走了。"]
PAIRS = [f"{src}\t{mt}" for src, mt in zip(SOURCES, TRANSLATIONS, strict=True)]


def lines(text):
    return text.split("\n")[:-1]


@pytest.fixture
def run(results, write, command):
    """MODEL stands for the offline preset's model."""
    for name, texts in (("src", SOURCES), ("mt", TRANSLATIONS), ("pairs.tsv", PAIRS)):
        write(name, "".join(f"{text}\n" for text in texts))
    return lambda line: command(line, results / "model").stdout


@pytest.fixture
def expected(model):
    return model.predict(SOURCES, TRANSLATIONS)


def test_predict_gives_the_python_result_from_every_kind_of_input(run, expected, tmp_path):
    assert [json.loads(line) for line in run("predict MODEL --src src --mt mt").splitlines()] == expected
    assert [json.loads(line) for line in run("predict MODEL --tsv pairs.tsv").splitlines()] == expected
    pd.DataFrame({"MT": TRANSLATIONS, "Source": SOURCES}).to_parquet(tmp_path / "in.parquet")
    assert [json.loads(line) for line in run("predict MODEL --table in.parquet").splitlines()] == expected


def test_predict_reads_a_pipe_as_utf8_whatever_the_locale(results):
    environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = directqe("predict", results / "model", input="\n".join(PAIRS), env=environment)
    assert [json.loads(line)["mt"] for line in lines(done.stdout)] == TRANSLATIONS


@pytest.mark.parametrize("format", ["jsonl", "tsv", "view"])
def test_no_output_has_live_escape_codes(run, format):
    output = run(f"predict MODEL --tsv pairs.tsv --format {format}")
    assert "\x1b" not in output and "\x9b" not in output and "red" in output


def test_tsv_has_one_row_a_line_and_no_formulas(run, expected):
    rows = list(csv.DictReader(io.StringIO(run("predict MODEL --tsv pairs.tsv --format tsv")), dialect="excel-tab"))
    assert [float(row["score"]) for row in rows] == [each["score"] for each in expected]
    assert rows[2]["src"].startswith("'=1+1") and rows[2]["mt"].startswith("'@SUM(A1) \"")


def test_parquet_and_wmt_files_hold_the_same_predictions(run, expected, tmp_path):
    for ending in ("--out out.parquet", "--format wmt --out out", "--format wmt21 --out submission"):
        run(f"predict MODEL --tsv pairs.tsv {ending}")
    scores, tags = [each["score"] for each in expected], [each["tags"] for each in expected]
    assert pd.read_parquet("out.parquet").score.tolist() == scores
    assert [float(line) for line in lines((tmp_path / "out.hter").read_text())] == scores
    assert [line.split()[1::2] for line in lines((tmp_path / "out.tags").read_text())] == tags
    source_tags = [line.split() for line in lines((tmp_path / "out.source_tags").read_text())]
    assert source_tags == [each["source_tags"] for each in expected]
    size, parameters, first, *rest = lines((tmp_path / "submission/predictions_mt.txt").read_text("utf-8"))
    assert int(size) > int(parameters) > 0 and len(rest) + 1 == sum(map(len, tags))
    assert first == f"en-zh\tdirectqe\tmt\t0\t0\t猫\t{tags[0][0]}"


def test_filter_splits_a_corpus_and_loses_nothing(run, expected, tmp_path):
    best = sorted(sorted([0, 2, 4], key=lambda i: (expected[i]["critical"], expected[i]["score"]))[:2])
    run("filter MODEL --tsv pairs.tsv --share 0.6 --keep keep.tsv --rest rest.tsv.gz")
    assert lines((tmp_path / "keep.tsv").read_text("utf-8")) == [PAIRS[i] for i in best]
    assert lines(gzip.decompress((tmp_path / "rest.tsv.gz").read_bytes()).decode()) == [
        PAIRS[i] for i in range(5) if i not in best
    ]
    run("filter MODEL --src src --mt mt --threshold 0.999 --keep keep --rest rest")
    blank_or_critical = [row for row in range(5) if row in (1, 3) or expected[row]["critical"]]
    for side, texts in (("src", SOURCES), ("mt", TRANSLATIONS)):
        assert lines((tmp_path / f"rest.{side}").read_text("utf-8")) == [texts[row] for row in blank_or_critical]


def test_compare_ranks_systems_and_picks_the_best_lines(run, write, tmp_path):
    write("silent", "\n" * 5)
    first, second = json.loads(run("compare MODEL silent mt --src src --best best --json"))
    assert (first["system"], second["system"], second["score"]) == ("mt", "silent", 1)
    assert (tmp_path / "best").read_bytes() == (tmp_path / "mt").read_bytes()
    assert lines(run("compare MODEL silent mt --src src"))[1].endswith(" mt")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict MODEL --src long --mt mt", "long, line 5: expected a segment of at most 2000 words"),
        ("label --mt long --pe mt --out out --tokenized", "long, line 5: expected a segment of at most 2000 words"),
        ("predict MODEL --src src --mt d.mt", "d.mt, line 2: expected 5 lines"),
        ("predict MODEL --tsv pairs.tsv --out pairs.tsv", "a name of its own"),
        ("predict MODEL --tsv pairs.tsv --format wmt --out d", r"d\.hter exists"),
        ("filter MODEL --tsv pairs.tsv --share 0.5 --keep a --rest a", "a name of its own"),
        ("filter MODEL --tsv pairs.tsv --keep a --rest b", "either --threshold or --share"),
        ("init --out src", "exists already"),
    ],
)
def test_bad_input_is_refused_before_the_model_is_loaded(run, write, monkeypatch, line, message):
    monkeypatch.delattr("directqe.prediction.model.Model.load")
    write("long", "a\n" * 4 + "b " * 2001)
    write("d.mt", "a\n")
    write("d.hter", "0\n")
    with pytest.raises(DirectQEError, match=message):
        run(line)


def test_label_cuts_raw_text(run, write, tmp_path):
    write("mt", "狗在睡觉。\n")
    write("pe", "猫在睡觉。\n")
    run("label --mt mt --pe pe --out out --language zh")
    written = [(tmp_path / f"out.{ending}").read_text("utf-8") for ending in ("words", "tags", "hter")]
    assert written == ["狗 在 睡觉 。\n", "OK BAD OK OK OK OK OK OK OK\n", "0.250000\n"]


def test_inspect_agrees_with_pandas(results):
    data = pd.read_parquet(results / "pseudo")
    output = directqe("inspect", results / "pseudo", "--examples", 2).stdout
    assert f"{len(data):,} rows in 4 shards of 2 rounds" in output
    assert f"BAD words      {(data.tags.dropna().explode() == 'BAD').mean():.1%}" in output
    assert f"distinct rows  {(data.src + data.mt.map(' '.join)).nunique() / len(data):.1%}" in output
    assert output.count("\n  ref ") == 2


def test_init_keeps_odd_paths_as_text(tmp_path):
    (tmp_path / 'it\'s "#1": $x.tsv').write_text("猫\tแมว\n", "utf-8")
    directqe("init", "--pair", "ja-th", "--parallel", 'it\'s "#1": $x.tsv', cwd=tmp_path)
    (pair,) = load_config(yaml.safe_load((tmp_path / "directqe.yaml").read_text())).pairs
    assert (pair.languages, pair.parallel[0].table.url, pair.qe.train) == (("ja", "th"), 'it\'s "#1": $x.tsv', [])


def test_the_light_commands_and_the_snakefile_never_import_torch():
    modules = "cli.main data.label evaluation.files cli.inspect workflow.freshness workflow.resources".split()  # noqa: SIM905
    script = "".join(f"import directqe.{module}; " for module in modules) + "import sys; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
