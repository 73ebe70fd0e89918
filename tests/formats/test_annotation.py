"""A user's file with the results in it, and nothing else changed."""

import io
import re
import zipfile
from itertools import groupby

import openpyxl
import polib
import pytest
from lxml import etree
from openpyxl.chart import BarChart

from directqe.errors import DirectQEError
from directqe.formats.opening import open_table
from directqe.formats.record import Reading, Remark
from tests.formats.samples import post_edit_1, save, tmx, tu, xliff_1, xliff_2

ROWS = [("1", "one two", "eins zwei"), ("2", "three", ""), ("3", "four 45 <b>", "vier & 54 <b>")]
HOSTILE = '=1+1 <x> & "q" ]]> -->\nmsgid "x" 猫'
REMARK = Remark(0.25, "review", False, HOSTILE)
OURS = r"\s*<((?:\w+:)?(?:note|prop)) [^>]*directqe[^>]*>[^<]*</\1>"


def annotated(path, remark=REMARK):
    document, out = open_table(path, Reading()), io.BytesIO()
    units = groupby(document, lambda record: record.unit)
    document.annotate(([(record, remark) for record in records if record.has("src")] for _, records in units), out)
    return out.getvalue()


def without_ours(text):
    return re.sub(r"\s*<((?:\w+:)?notes)></\1>", "", re.sub(OURS, "", text))


def children(element):
    return [etree.QName(child).localname for child in element.iterchildren("*")]


@pytest.mark.parametrize("ending", ["tmx", "xlf", "xliff", "po", "xlsx"])
def test_the_copy_has_the_same_segments_and_a_second_run_replaces_the_first(command, tmp_path, ending):
    given = save(tmp_path / f"in.{ending}", ROWS)
    command(f"predict MODEL --table in.{ending} --threshold 0 --out first.{ending}")
    command(f"predict MODEL --table first.{ending} --threshold 0 --out second.{ending}")
    first, second = (tmp_path / f"{name}.{ending}" for name in ("first", "second"))
    before, after = (
        [(row.text("src"), row.text("mt")) for row in open_table(path, Reading())] for path in (given, first)
    )
    assert before == after and first.read_bytes() == second.read_bytes()
    text = zipfile.ZipFile(first).read("xl/worksheets/sheet1.xml") if ending == "xlsx" else first.read_bytes()
    assert text.count(b"review") == 2 and b"The number 45 is missing from the translation." in text


def test_a_copy_needs_an_input_of_its_format(command, tmp_path):
    save(tmp_path / "in.tmx", ROWS)
    with pytest.raises(DirectQEError, match="a --table in the same format"):
        command("predict MODEL --table in.tmx --out out.xlf")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_tmx_gets_properties_before_its_variants_in_its_own_encoding(write, encoding):
    text = tmx(tu(1, en_GB="café", de="Café").replace("<tuv", "\r\n  <note>n</note>\r\n  <tuv", 1)).replace(
        "UTF-8", encoding
    )
    copy = annotated(write("in.tmx", text.encode(encoding)))
    assert without_ours(copy.decode(encoding)) == text
    unit = etree.fromstring(copy).find("body/tu")
    assert children(unit) == ["note", "prop", "prop", "prop", "tuv", "tuv"]
    assert [prop.text for prop in unit.iter("prop")] == ["0.25", "review", HOSTILE.replace("\n", " ")]


def test_xliff_1_gets_a_note_after_the_target_which_says_what_was_scored(write):
    text = re.sub("<(/?)", r"<\1x:", xliff_1(post_edit_1(1, "one", "eine", "eins"))).replace("xmlns=", "xmlns:x=")
    unit = next(etree.fromstring(annotated(write("in.xlf", text))).iter("{*}trans-unit"))
    assert children(unit) == ["source", "target", "note", "alt-trans"] and unit[2].prefix == "x"
    assert unit[2].text.startswith("the MT beside the target: score 0.250, review. =1+1 <x>")


def test_xliff_2_gets_a_note_for_each_segment_in_the_units_one_group(write):
    segments = "".join(f'<segment id="{name}"><source>a</source><target>b</target></segment>' for name in "st")
    text = xliff_2(f'<unit id="1"><m:matches/><notes><note>theirs</note></notes>{segments}</unit>')
    unit = next(etree.fromstring(annotated(write("in.xliff", text))).iter("{*}unit"))
    assert children(unit) == ["matches", "notes", "segment", "segment"]
    assert [note.text[:9] for note in unit[1]] == ["theirs", "segment s", "segment t"]


def test_the_committees_valid_files_keep_their_bytes_and_the_order_of_the_schema(mirror):
    files = sorted(mirror.glob("oasis-tcs/**/valid/*.xlf"))
    assert len(files) > 20
    for file in files:
        copy = annotated(file)
        assert without_ours(copy.decode()) == file.read_bytes().decode()
        for unit in etree.fromstring(copy).iter("{*}unit"):
            core = etree.QName(unit).namespace
            names = [
                etree.QName(child).localname if etree.QName(child).namespace == core else "other"
                for child in unit.iterchildren("*")
            ]
            assert re.fullmatch("(other )*notes (originalData )?((segment|ignorable) )+", " ".join([*names, ""]))


CATALOGUE = (
    'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    '# theirs\n#: a.py:1\n#, python-format\nmsgid "%d cat"\nmsgid_plural "%d cats"\nmsgstr[0] "a"\nmsgstr[1] "b"\n\n'
    '#| msgid "old"\nmsgctxt "c"\nmsgid "new"\nmsgstr "neu"\n\n#, fuzzy\nmsgid "x"\nmsgstr "y"\n'
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("verdict", "flags"), [("review", ["fuzzy"]), ("pass", [])])
def test_po_gets_comments_and_the_fuzzy_flag_and_never_loses_that(write, line_end, verdict, flags):
    text = CATALOGUE.replace("\n", line_end)
    copy = write("out.po", annotated(write("in.po", text), REMARK._replace(verdict=verdict)))
    plural, renamed, fuzzy = polib.pofile(str(copy))
    assert (plural.flags, renamed.flags, fuzzy.flags) == ([*flags, "python-format"], flags, ["fuzzy"])
    assert [line[:16] for line in plural.tcomment.split("\n")] == ["directqe: form 0", "directqe: form 1", "theirs"]
    assert renamed.previous_msgid == "old" and copy.read_bytes().count(b"\n") == copy.read_bytes().count(
        line_end.encode()
    )


def test_a_workbook_gets_columns_of_text_and_keeps_all_its_other_parts(tmp_path, write):
    book = openpyxl.Workbook()
    for row in [("src", "mt", "length"), ("one", "eins", "=LEN(A2)"), (), ("two", "zwei", None, "far")]:
        book.active.append(row)
    book.create_sheet("chart").add_chart(BarChart(), "A1")
    book.save(tmp_path / "in.xlsx")
    copy = write("out.xlsx", annotated(tmp_path / "in.xlsx"))
    before, after = zipfile.ZipFile(tmp_path / "in.xlsx"), zipfile.ZipFile(copy)
    assert [name for name in before.namelist() if before.read(name) != after.read(name)] == ["xl/worksheets/sheet1.xml"]
    sheet = openpyxl.load_workbook(copy).active
    assert [cell.value for cell in sheet[2]][:7] == ["one", "eins", "=LEN(A2)", None, 0.25, "review", None]
    assert (sheet["E1"].value, sheet["H4"].value[:4], sheet["H4"].data_type) == ("directqe score", "=1+1", "s")
