import pytest

from directqe import DirectQEError
from directqe.text.languages import parse_pair
from directqe.text.scripts import check_sides


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("EN_DE", ("en", "de")),
        ("en-us-zh-cn", ("en-US", "zh-CN")),
        ("pt-BR-en", ("pt-BR", "en")),
        ("eng_Latn-zho_Hans", ("en-Latn", "zh-Hans")),
        ("cmn-yue", ("zh", "yue")),
        ("en-es-419", ("en", "es-419")),
        ("en-de-big", ("en", "de")),
        ("en-de2024.v2", ("en", "de")),
    ],
)
def test_a_pairs_name_gives_its_two_tags(name, tags):
    assert parse_pair(name) == tags


@pytest.mark.parametrize("name", ["pt-br-en", "en-de-it", "pt-BR", "en-cn", "en"])
def test_a_name_that_reads_two_ways_or_none_is_refused(name):
    with pytest.raises(DirectQEError, match=repr(name)):
        parse_pair(name)


@pytest.mark.parametrize(
    ("languages", "pairs"),
    [
        (("zh", "en"), [("你好", "Hello")] * 3 + [("Hello", "你好")]),
        (("zh", "en"), [("iPhone 15", "iPhone 15")]),
        (("sr", "en"), [("Dobar dan", "Good day")]),
        (("de", "en"), [("Good day", "Guten Tag")]),
        ((None, "en"), [("Hello", "你好")]),
    ],
)
def test_sides_pass_unless_they_are_plainly_swapped(languages, pairs):
    check_sides(pairs, languages, "file")
    with pytest.raises(DirectQEError, match="other's script"):
        check_sides([("Hello", "你好")] * 20 + pairs, ("zh", "en"), "file")
