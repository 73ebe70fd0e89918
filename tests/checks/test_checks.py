import pytest
from hypothesis import given
from hypothesis import strategies as st

from directqe.checks import find_issues
from directqe.checks.glossary import Glossary
from directqe.errors import DirectQEError
from directqe.formats.record import Reading


def found(src, mt, **options):
    return [
        (issue["kind"], issue["side"], issue["text"], issue["critical"]) for issue in find_issues(src, mt, **options)
    ]


@pytest.mark.parametrize(
    ("src", "mt"),
    [
        ("It costs 4,500.50 euros.", "Es kostet 4.500,50 Euro."),
        ("It costs 4500 euros.", "Il coûte 4\u202f500 euros."),
        ("1,234,567 people", "12,34,567 लोग"),
        ("In 1962, 45 came.", "في عام ١٩٦٢ جاء ٤٥."),
        ("Room 12", "１２号室"),
        ("4.5 million users and 7 shops", "450万用户和7家商店"),
        ("35,000 yen for 2", "2人で3万5000円"),
        ("$1.2 billion", "12亿美元"),
        ("at 3 pm on 5 March 2020", "am 05.03.2020 um 15 Uhr"),
        ("at 10:30", "um 10.30 Uhr"),
        ("shortly after 6.45pm", "kurz nach 18:45 Uhr"),
        ("the 1990s", "20世纪90年代"),
        ("the 2014-15 season", "сезон 2014–2015"),
        ("5 people came in March", "3月来了五个人"),
        ("The museum opens at nine", "Das Museum öffnet um 9"),
        ("50% and 5% off", "%50 ve %5 indirim"),
        ("from 9% to 10%", "%9 ile %10 arasında"),
        ("a 20% rise", "ein 20 %iger Anstieg"),
        ("%s of %d", "%2$d中の%1$s"),
        ("Hi {name}, {name}!", "Hallo {name}!"),
        ("{{ user }} left", "{{user}} ging"),
        ('<a href="/x" title="Help">Go</a><br>', "<a title='Hilfe' href='/x'>Los</a><br/>"),
        ("<b>Red</b> <i>car</i>", "<i>Voiture</i> <b>rouge</b>"),
        ("<none>", "<keine>"),
        ("{n, plural, one {item} other {items}}", "{n, plural, one {plik} few {pliki} other {plików}}"),
        ("See https://a.example/1.", "请看https://a.example/1。"),
        ("R &amp; D", "F & E"),
    ],
)
def test_a_right_translation_has_no_issue(src, mt):
    assert found(src, mt) == []


@pytest.mark.parametrize(
    ("src", "mt", "lost", "gained"),
    [
        ("See maksab 4500 eurot.", "It costs 5,400 euros.", "4500", "5,400"),
        ("built in 1962", "建于1965年", "1962", "1965"),
        ("2.5 mg", "25 mg", "2.5", "25"),
        ("4.5 mg, 3 times", "5,4 mg, 3-mal", "4.5", "5,4"),
        ("4500 tonnes", "450 Tonnen", "4500", "450"),
        ("5 million", "50 Millionen", "5", "50"),
        ("45 and 45", "٤٥ و ٤٨", "45", "٤٨"),
        ("version 1.2.3", "Version 1.3.2", "1.2.3", "1.3.2"),
    ],
)
def test_a_changed_number_is_critical_on_both_sides(src, mt, lost, gained):
    assert found(src, mt) == [("number", "src", lost, True), ("number", "mt", gained, True)]


def test_a_number_on_one_side_alone_may_be_in_words_and_is_not_critical():
    assert found("45 guests", "fünfundvierzig Gäste") == [("number", "src", "45", False)]


@pytest.mark.parametrize(
    ("src", "mt", "first"),
    [
        ("Hello %(name)s", "Hallo %(Name)s", ("placeholder", "src", "%(name)s")),
        ("Hello %s", "Hallo % s", ("placeholder", "src", "%s")),
        ("%s and %s", "%s und", ("placeholder", "src", "%s")),
        ("%1 of %2", "%1 von %1", ("placeholder", "src", "%2")),
        ("Hello", "Hallo {name}", ("placeholder", "mt", "{name}")),
        (
            "{n, plural, one {a} other {b}}",
            "{anzahl, plural, one {a} other {b}}",
            ("placeholder", "src", "{n, plural,"),
        ),
        ("<b>Go</b>", "<b>Los", ("tag", "src", "</b>")),
        ('<g id="1">Go</g>', '<g id="2">Los</g>', ("tag", "src", '<g id="1">')),
        ("<b>Go</b>", "</b>Los<b>", ("tag", "mt", "</b>")),
    ],
)
def test_a_broken_placeholder_or_tag_is_critical(src, mt, first):
    assert found(src, mt)[0] == (*first, True)


def test_a_changed_url_may_be_localised_and_is_not_critical():
    issues = found("See https://a.example/en/1", "Siehe https://a.example/de/2")
    assert issues == [("url", "src", "https://a.example/en/1", False), ("url", "mt", "https://a.example/de/2", False)]


def test_a_plural_form_may_spell_its_count_out_but_not_break_it():
    assert found("%(n)d file", "ملف واحد", is_plural_form=True) == []
    assert found("%(n)d file", "%(n) ملف", is_plural_form=True) == [("placeholder", "src", "%(n)d", True)]


@given(*[st.lists(st.sampled_from([*"0159.,% {}<>/万٤s$-:", "<b>", "</b>", "%s", "pm", "million"])).map("".join)] * 2)
def test_any_text_is_its_own_right_copy_and_each_issue_points_at_its_text(src, mt):
    assert find_issues(src, src) == []
    for issue in find_issues(src, mt):
        assert {"src": src, "mt": mt}[issue["side"]][issue["start"] : issue["end"]] == issue["text"] != ""


def test_a_glossary_term_may_be_inflected_and_have_several_translations(write):
    terms = "source,target\nhard drive,жёсткий диск\ndrive,привод\nfolder,папка\nfolder,каталог\n文件,файл\n"
    glossary = Glossary.read(write("terms.csv", terms), Reading())
    assert found("Folders on the hard drive", "Каталоги на жёстком диске", glossary=glossary) == []
    assert found("Open a folder, driver", "Откройте раздел", glossary=glossary) == [("term", "src", "folder", False)]
    assert found("打开文件吧", "Откройте документ", glossary=glossary) == [("term", "src", "文件", False)]


def test_a_glossary_with_no_term_is_refused(write):
    with pytest.raises(DirectQEError, match="at least one term"):
        Glossary.read(write("terms.tsv", "source\ttarget\nfolder\t\n"), Reading())


def test_qts_tenth_argument_is_a_placeholder():
    assert [(issue["kind"], issue["text"]) for issue in find_issues("%9 and %10", "%9 und", None)] == [
        ("placeholder", "%10")
    ]


def test_a_term_that_is_no_text_is_named():
    with pytest.raises(DirectQEError, match="'cat': None"):
        Glossary([("cat", None)])
