import gzip

import openpyxl
import pandas as pd
import pytest

from directqe import DirectQEError
from directqe.formats.columns import parse_columns
from directqe.formats.opening import open_table
from directqe.formats.record import Reading


def read(path, columns=None):
    records = open_table(path, Reading(columns=parse_columns(columns) if columns else {}))
    return [(record.text("src"), record.text("mt"), record.other) for record in records]


def test_the_mt_wins_over_the_target_and_the_choice_is_shown(write, caplog):
    caplog.set_level("INFO")
    assert read(write("t.tsv", "source\ttarget\thypothesis\na\thuman\tmachine\n")) == [
        ("a", "machine", {"target": "human"})
    ]
    assert "src is column 1 (source), mt is column 3 (hypothesis)" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "columns", "other"),
    [
        ("t.tsv", "u\tv\ta\tb\n", "src=3,mt=4", {"column_1": "u", "column_2": "v"}),
        ("t.tsv", "original\tMT\ta\tb\n", "src=3,mt=4", {"column_1": "original", "column_2": "MT"}),
        ("t.tsv", "source\ttarget\nb\ta\n", "src=2,mt=1", {}),
        ("t.csv", 'b;"1,5";a\n', "mt=1,src=3", {"column_2": "1,5"}),
        ("t.tsv", "id\tsrc\tmt\n7\ta\tb\n", "src=2,mt=3", {"id": "7"}),
        ("t.csv", "Title\n\nEnglish,Engine 2,Target\na,b,c\n", "src=english,mt=Engine 2", {"Target": "c"}),
        ("t.csv", "source,mt,deepl\na,c,b\n", "mt=deepl", {"mt": "c"}),
        ("t.csv", "src,mt,score,hter,x,x\na,b,1,2,3,4\n", None, {"score": "1", "hter": "2", "x": "3", "x_6": "4"}),
        ("t.jsonl", '{"en": "a", "de": "b", "n": [1]}\n', "src=en,mt=de", {"n": [1]}),
    ],
)
def test_columns_are_named_or_numbered_and_the_others_are_kept(write, name, text, columns, other):
    assert read(write(name, text), columns) == [("a", "b", other)]


def test_a_string_that_reads_like_a_header_is_data_among_data(write):
    assert len(read(write("t.tsv", "Open\tÖffnen\nSource\tTranslation\nSave\tSichern\n"))) == 3


@pytest.mark.parametrize(
    ("name", "text", "columns", "message"),
    [
        (
            "t.tsv",
            "src\ttarget\ttranslation\n",
            None,
            r"could be mt, found column 2 \(target\) and column 3.*--columns",
        ),
        ("t.tsv", "src\tsource\tmt\n", None, "one column that could be src"),
        ("t.tsv", "a\tb\tc\n", None, "line 1: expected 2 columns, found 3. Name or number"),
        ("t.tsv", "a\tb\n", "src=1,mt=5", "one column 5 for mt, found 2 columns"),
        ("t.tsv", "src\tmt\n", "mt=deepl", "a header that names the columns src and deepl"),
        ("t.tsv", "a\tb\n", "src=1,mt=1", "a column of its own"),
        ("t.tsv", "a\tb\n", "src=0,mt=1", "a number from 1"),
        ("t.tmx", "<tmx/>", "src=1", "no choice of columns"),
        ("t.jsonl", '{"src": "a", "mt": NaN}', None, "line 1: expected text for mt, found nan"),
        ("t.jsonl", '{"src": "a", "mt": {"text": "b"}}', None, "expected text for mt"),
        ("t.jsonl", '{"src": "a", "mt": ["b", "c"]}', None, "expected text for mt"),
        ("t.jsonl", '{"src": "a", "mt": "b"}\n{"src": "a", "target": "b"}', None, "line 2: expected the key 'mt'"),
        ("t.jsonl", '{"src": "a", "tgt": "b"}\n' * 100 + '{"src": "a", "mt": "b"}', None, "line 101: expected keys as"),
        ("t.jsonl", '{"src": "a", "mt": "\\ud83d"}', None, "the lone surrogate"),
        ("t.jsonl", '{"src": "a", "mt": "b", "x": ' + "[" * 60 + "]" * 60 + "}", None, "nested at most 50"),
        ("t.jsonl", "[" * 200_000, None, "nested at most 50"),
        ("t.tsv", "a\t" + "é" * 600_000, None, "a line of at most 1,048,576 bytes"),
        ("t.tsv", gzip.compress((b"a\t" + b"b" * 100_000 + b"\n") * 200), None, "at most 200 times its size"),
        ("t.tsv.gz", gzip.compress(b"odd\n" + b"\n" * 20_000_000), None, "at most 200 times its size"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_ambiguous_or_no_text_is_refused(write, name, text, columns, message):
    with pytest.raises(DirectQEError, match=message):
        read(write(name, text), columns)


def test_a_parquet_folder_is_one_table_with_its_partitions(tmp_path):
    frame = pd.DataFrame({"src": ["a", "c"], "mt": ["b", None], "part": [1, 2]})
    frame.to_parquet(tmp_path / "t", partition_cols=["part"])
    assert read(tmp_path / "t") == [("a", "b", {"part": 1}), ("c", "", {"part": 2})]


def test_a_workbook_gives_each_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, rows in {
        "menu": [["Source", "MT"], [2019, 2019], [], ["a", "b"]],
        "help": [["mt", "src"], ["d", "c"]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A50"].number_format = "0.00"
    book.save(tmp_path / "t.xlsx")
    rows = [(src, mt, other["sheet"]) for src, mt, other in read(tmp_path / "t.xlsx")]
    assert rows == [("2019", "2019", "menu"), ("", "", "menu"), ("a", "b", "menu"), ("c", "d", "help")]
