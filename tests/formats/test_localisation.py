"""TMX, XLIFF and PO."""

import io
import re

import pytest
from lxml import etree

from directqe import DirectQEError
from directqe.formats.opening import open_table
from directqe.formats.record import Reading
from directqe.text.words import tokenize
from tests.formats.samples import post_edit_1, tmx, tu, xliff_1, xliff_2

MANY = tmx(tu(1, de="Ja", en_GB="Yes", pt_BR="Sim", pt_PT="Pois"), tu(2, en_GB="No", de="Nein"))


def read(path, *roles, **reading):
    records = open_table(path, Reading(**reading))
    return [tuple(map(record.text, roles or ("src", "mt"))) for record in records]


@pytest.mark.parametrize(
    ("reading", "pairs"),
    [
        ({"languages": ("en", "de")}, [("Yes", "Ja"), ("No", "Nein")]),
        ({"languages": ("de", "en-US")}, [("Ja", "Yes"), ("Nein", "No")]),
        ({"languages": ("en", "pt-BR")}, [("Yes", "Sim"), ("No", "")]),
        ({"model_languages": ("en", "de")}, [("Yes", "Ja"), ("No", "Nein")]),
    ],
)
def test_a_memory_of_many_languages_gives_the_two_that_are_asked_for(write, reading, pairs):
    assert read(write("t.tmx", MANY), **reading) == pairs


@pytest.mark.parametrize("reading", [{}, {"languages": ("en", "pt")}, {"model_languages": ("en", "zh")}])
def test_languages_that_could_be_meant_alike_are_refused(write, reading):
    with pytest.raises(DirectQEError, match=r"line 6: .* the languages de, en-GB, pt-BR, pt-PT.*--pair"):
        read(write("t.tmx", MANY), **reading)


def test_languages_come_from_the_file_and_utf16_is_copied_as_it_came(write):
    path = write(
        "t.tmx", tmx(tu(1, de_DE="Ja", en_GB="Yes"), tu(2, en_GB="Ä")).replace("UTF-8", "UTF-16").encode("utf-16")
    )
    document = open_table(path, Reading(model_languages=("en", "zh")))
    assert next(iter(document)).languages == ("en-GB", "de-DE")
    document.copy({1}, [out := io.BytesIO()])
    assert out.getvalue().decode("utf-16") == tmx(tu(2, en_GB="Ä")).replace("UTF-8", "UTF-16")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (
            "t.tmx",
            tmx(tu(1, en_GB='<bpt i="1">&lt;a href="x"&gt;</bpt>Go<ept i="1">\\b0 </ept><hi>on</hi><ph x="2"/>')),
            ['<a href="x">', "Go", "<ept1/>", "on", "<ph2/>"],
        ),
        (
            "t.xlf",
            xliff_1('<trans-unit id="1"><source><g id="1">Go</g><x id="2"/><ph id="3">%s</ph></source></trans-unit>'),
            ["<g1>", "Go", "</g1>", "<x2/>", "%s"],
        ),
        (
            "t.xlf",
            xliff_2(
                '<unit id="1"><segment><source><pc id="1">G<!-- c --><mrk id="m">o</mrk></pc></source></segment></unit>'
            ),
            ["<pc1>", "Go", "</pc1>"],
        ),
    ],
)
def test_each_inline_code_is_one_word(write, name, text, words):
    assert tokenize(read(write(name, text))[0][0], "en") == words


@pytest.mark.parametrize(
    ("unit", "mt_pe_ref"),
    [
        (post_edit_1(1, "s", "raw", "edited"), ("raw", "edited", "")),
        (post_edit_1(1, "s", "raw", "draft", state="needs-review-translation"), ("draft", "", "")),
        (post_edit_1(1, "s", "raw", "", state="new"), ("raw", "", "")),
        (post_edit_1(1, "s", "fuzzy", "human", origin="Main TM"), ("human", "", "human")),
        (post_edit_1(1, "s", "raw", "raw", state='translated" state-qualifier="mt-suggestion'), ("raw", "", "")),
    ],
)
def test_in_xliff_1_only_a_finished_target_beside_mt_is_a_post_edit(write, unit, mt_pe_ref):
    assert read(write("t.xlf", xliff_1(unit)), "mt", "pe", "ref") == [mt_pe_ref]


def test_the_target_of_a_post_edit_can_be_scored_instead(write):
    assert read(write("t.xlf", xliff_1(post_edit_1(1, "s", "raw", "edited"))), columns={"mt": "target"}) == [
        ("s", "edited")
    ]


def test_in_xliff_2_each_segment_has_its_own_match(write):
    matches = "".join(
        f'<m:match ref="#{ref}" type="{kind}"><source>{src}</source><target>{text}</target></m:match>'
        for ref, kind, src, text in [("a", "tm", "A", "old"), ("a", "mt", "A", "a1"), ("b", "mt", "B", "b1")]
    )
    segments = (
        '<segment id="a" state="final"><source>A</source><target>a2</target></segment><ignorable><source> </source>'
        '</ignorable><segment><source><mrk id="b">B</mrk></source><target>b1</target></segment>'
    )
    path = write("t.xlf", xliff_2(f'<unit id="u"><m:matches>{matches}</m:matches>{segments}</unit>'))
    assert read(path, "src", "mt", "pe") == [("A", "a1", "a2"), ("B", "b1", "")]
    assert [(record.unit, record.other["id"]) for record in open_table(path, Reading())] == [(0, "u/a"), (0, "u/2")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("kept", "children"),
    [({0, 2}, [["unit"], ["unit"]]), ({1}, [["unit"], ["group"]]), ((), [["group"], ["group"]])],
)
def test_no_file_of_xliff_2_is_left_empty(write, encoding, kept, children):
    units = [f'<unit id="{number}"><segment><source>a</source></segment></unit>' for number in range(3)]
    text = xliff_2(*units[:2], '</file><file id="g">', units[2])
    open_table(write("two.xlf", text.encode(encoding)), Reading()).copy(kept, [out := io.BytesIO()])
    assert [[etree.QName(child).localname for child in file] for file in etree.fromstring(out.getvalue())] == children


def test_a_segmented_xliff_1_unit_gives_its_segments(write):
    sides = [f'<mrk mtype="seg" mid="1">{a}</mrk> <mrk mtype="seg" mid="2">{b}</mrk>' for a, b in ("AB", "ab")]
    unit = '<trans-unit id="1"><source>A B</source><seg-source>{}</seg-source><target>{}</target></trans-unit>'
    assert read(write("t.sdlxliff", xliff_1(unit.format(*sides)))) == [("A", "a"), ("B", "b")]


def test_every_valid_file_of_the_oasis_test_suite_is_read_and_copied(mirror):
    files = sorted(mirror.glob("oasis-tcs/**/valid/*.xlf"))
    assert len(files) == 25
    for file in files:
        document = open_table(file, Reading())
        assert len(list(document)) == len(re.findall(r"<segment[\s>]", file.read_text("utf-8"))), file
        document.copy(range(1000), [out := io.BytesIO()])
        assert out.getvalue() == file.read_bytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx(tu(1, en="&x;")).replace('SYSTEM "tmx14.dtd"', '[<!ENTITY x SYSTEM "own.txt">]'), "declares no entities"),
        (tmx(tu(1, en="<hi>" * 3000 + "</hi>" * 3000)), "well-formed XML"),
        (tmx(tu(1, en="a & b")), "well-formed XML.*line 6"),
        (xliff_2(), "the root element <tmx>, found <xliff>"),
        ("", "well-formed XML"),
    ],
    ids=range(5),
)
def test_xml_with_entities_or_faults_is_refused(write, text, message):
    with pytest.raises(DirectQEError, match=message):
        read(write("t.tmx", text))


PO = """msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=ISO-8859-1\\n"
"Plural-Forms: {forms};\\n"

#, fuzzy
msgid "Size"
msgstr "Grö"
"ße"

msgid "%d file"
msgid_plural "%d files"
{plurals}

#~ msgid "Old"
#~ msgstr "Alt"
"""


@pytest.mark.parametrize(
    ("language", "forms", "sources"),
    [
        ("de_DE", "nplurals=2; plural=(n != 1)", ["%d file", "%d files"]),
        ("ar", "nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2", ["%d files", "%d file", "%d files"]),
        ("zh_Hans", "nplurals=1; plural=0", ["%d files"]),
    ],
)
def test_each_plural_form_meets_its_source(write, language, forms, sources):
    plurals = "\n".join(f'msgstr[{form}] "t{form}"' for form in range(len(sources)))
    path = write("t.po", PO.format(language=language, forms=forms, plurals=plurals).encode("latin-1"))
    expected = [(source, f"t{form}", f"t{form}") for form, source in enumerate(sources)]
    assert read(path, "src", "mt", "ref") == [("Size", "Größe", ""), *expected]
    assert next(iter(open_table(path, Reading()))).languages == (None, language.replace("_", "-"))
