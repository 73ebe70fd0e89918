import csv
import gzip
import json
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from directqe import DirectQEError
from directqe.config.pairs import ScoreScale
from directqe.data.qe import read_qe
from directqe.example import Example
from directqe.formats.lines import read_lines, sound_lines
from directqe.formats.opening import open_labelled, open_table
from directqe.formats.record import TRAINING, Reading

CLEAN = {
    "src": 'NA\nhe said " hi\n',
    "mt": "null\ner sagte\u2028hallo\n",
    "hter": "0.5\n0\n",
    "tags": "OK BAD OK\nOK OK OK OK BAD OK OK\n",
}
EXPECTED = [
    Example(id=0, src=["NA"], mt=["null"], score=0.5, tags=[True], gap_tags=[False] * 2),
    Example(
        id=1,
        src=["he", "said", '"', "hi"],
        mt=["er", "sagte", "hallo"],
        score=0,
        tags=[False] * 3,
        gap_tags=[False, False, True, False],
    ),
]
ROWS = [
    dict(zip(CLEAN, cells, strict=True))
    for cells in zip(*(text.split("\n")[:2] for text in CLEAN.values()), strict=True)
]
TSV = "src\tmt\thter\ttags\n" + "".join("\t".join(row.values()) + "\n" for row in ROWS)


def read(path, score=None, encoding="utf-8"):
    scale = ScoreScale(**score or {})
    reading = Reading(TRAINING, {"score": scale.column} if scale.column else {}, encoding, ("en", "de"))
    return read_qe(open_labelled(path, reading), {"score": scale}).examples


def pairs(path):
    return [(record.text("src"), record.text("mt")) for record in open_table(path, Reading())]


@pytest.fixture
def prefix(write, tmp_path):
    def prefix(**changes):
        for ending, content in (CLEAN | changes).items():
            write(f"d.{ending}", content)
        return tmp_path / "d"

    return prefix


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.rstrip("\n").encode(),
        lambda text: text.replace("OK", "ok").replace("BAD", "bad").replace("0.5", "0,5").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them_give_the_clean_result(prefix, write, save):
    assert read(prefix(**{ending: save(text) for ending, text in CLEAN.items()})) == EXPECTED
    assert read(write("t.tsv", save(TSV))) == EXPECTED


def test_a_stray_blank_line_at_the_end_of_one_file_is_ignored(prefix):
    assert read(prefix(hter=CLEAN["hter"] + "\n")) == EXPECTED


@pytest.mark.parametrize(
    "changes",
    [{"tags": "BAD\nOK OK OK\n"}, {"tags": "BAD OK\nOK OK OK BAD\n", "mt": "null <EOS>\ner sagte hallo <EOS>\n"}],
)
def test_the_layouts_without_gaps_give_word_tags_alone(prefix, changes):
    assert [(each.mt, each.tags, each.gap_tags) for each in read(prefix(**changes))] == [
        (each.mt, each.tags, None) for each in EXPECTED
    ]


@pytest.mark.parametrize(
    "table",
    [
        "Post-edits, May;;;;\n\nTags;Note;HTER;MT;Source\nOK BAD OK;x;0,5;null;NA\n;;;;\n"
        'OK OK OK OK BAD OK OK;;0;"er sagte\nhallo";"he said "" hi"\n',
        'sep=,\n"src","mt","score","tags",\nNA,null,5e-1,OK BAD OK,\n'
        'he said " hi,er sagte hallo,0,OK OK OK OK BAD OK OK,\n',
    ],
)
def test_spreadsheet_exports_give_the_clean_result(write, table):
    examples = [example for example in read(write("t.csv", table)) if example.src]
    assert [replace(example, id=number) for number, example in enumerate(examples)] == EXPECTED


def test_json_lines_and_parquet_give_the_clean_result(write, tmp_path):
    rows = [row | {"hter": float(row["hter"]), "tags": row["tags"].split()} for row in ROWS]
    pd.DataFrame(rows).to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet") == EXPECTED
    assert read(write("t.jsonl", "".join(json.dumps(row) + "\n" for row in rows))) == EXPECTED


def test_a_tsv_from_pandas_or_a_spreadsheet_gives_the_clean_result(tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "t.tsv", sep="\t")
    assert read(tmp_path / "t.tsv") == EXPECTED


@pytest.mark.parametrize(
    "text", ['"Hi"\ta "b"\n', 'src\ttgt\n"""Hi"""\t"a ""b"""\n', 'Translation\tSource\na "b"\t"Hi"\t\n']
)
def test_a_parallel_tsv_may_have_a_header_and_escaped_quotes(write, text):
    assert pairs(write("p.tsv", text)) == [('"Hi"', 'a "b"')]


def test_post_edits_alone_are_cut_and_labelled(write):
    (example,) = read(write("t.tsv", "src\tmt\tpost-edit\nHi, Al.\tHallo, Ali.\tHallo, Al.\n"))
    assert (example.mt, example.tags, example.score) == (["Hallo", ",", "Ali", "."], [False, False, True, False], 0.25)


def test_direct_assessments_are_turned_so_that_zero_is_good(write):
    table = write("t.tsv", "original\ttranslation\tMean\na\tb\t100\nc\td\t25\n")
    assert [each.da for each in read(table, score={"column": "mean", "best": 100, "worst": 0})] == [0, 0.75]


def test_another_encoding_can_be_named(write):
    assert read(write("t.tsv", TSV.encode("utf-16")), encoding="utf-16") == EXPECTED


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hter": "0.5\n"}, r"d\.hter, line 2: expected 2 lines, as in .*d\.src, found 1"),
        ({"tags": "OK OK OK OK\nOK\n"}, r"d\.tags, line 1: expected 3 \(2n\+1\) or 1 \(n\) or 2 .* found 4"),
        ({"tags": "OK BAD OK\nOK OK OK\n"}, r"d\.tags, line 2: expected 7 .* found 3"),
        ({"tags": "OK FINE OK\nOK\n"}, r"d\.tags, line 1: expected the tag OK or BAD, found 'FINE'"),
        ({"source_tags": "OK\nOK\n"}, r"d\.source_tags, line 2: expected 4 tags, .* found 1"),
        ({"hter": "0.5\nNaN\n"}, r"d\.hter, line 2: expected .* finite number, found 'NaN'"),
        ({"hter": "0.5\n1.2\n"}, r"d\.hter, line 2: expected a score from 0 \(best\) to 1 \(worst\), found 1\.2"),
        ({"src": b"NA\nh\xe9\n"}, r"d\.src, line 2: expected utf-8 text, found the byte 0xe9.*`encoding`"),
        ({"src": "NA\rhi\r"}, r"d\.src, line 1: .* CR alone"),
        ({"src": gzip.compress(b"NA\nhi\n")[:-6]}, r"d\.src: could not be read"),
        ({"src": "NA\n" + "a " * 2001}, r"d\.src, line 2: expected a segment of at most 2000 words, found 2001"),
    ],
)
def test_bad_input_names_the_file_the_line_and_the_cause(prefix, changes, message):
    with pytest.raises(DirectQEError, match=message):
        read(prefix(**changes))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a,b\n", "line 1: expected a header"),
        ("src,mt,score\na,b,0,5\n", "line 2: expected 3 columns, as in the header, found 4"),
        ('src,mt\na,b\n"c,d\ne,f\n', "line 3: expected a CSV row with balanced quotes"),
        ("src,mt,MT\na,b,c\n", "one column that could be mt"),
    ],
)
def test_ambiguous_tables_are_refused(write, table, message):
    with pytest.raises(DirectQEError, match=message):
        read(write("t.csv", table))


def test_an_undecodable_byte_deep_in_a_file_is_placed_exactly(write):
    with pytest.raises(DirectQEError, match="line 30001:"):
        list(sound_lines(write("long", "zwölf\n".encode() * 30_000 + b"\xff\n")))


TEXT = st.text(st.sampled_from(list("a\"',;\t \u2028\x85\f中=")), max_size=8).map(lambda text: f"x{text}")


@given(st.lists(TEXT, max_size=5), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_any_lines_come_back_as_written(tmp_path_factory, lines, end, encoding):
    path = tmp_path_factory.getbasetemp() / "lines"
    path.write_bytes("".join(line + end for line in lines).encode(encoding))
    assert [line.text for line in read_lines(path)] == lines


@given(st.lists(st.tuples(TEXT, TEXT), max_size=5), st.sampled_from(",;"))
def test_any_csv_cells_come_back_as_written(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("src", "mt"), *rows])
    assert pairs(path) == rows
