import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from directqe.text.words import canonical, canonical_forms, canonical_words, length, locate, sentence_key, tokenize


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", 'Mr. Lee didn\'t pay $5,300 for "R&D".', 'Mr. Lee didn \'t pay $ 5,300 for " R & D " .'),
        ("zh", "他在2013年推出了新的歌曲，很好。", "他 在 2013 年 推出 了 新 的 歌曲 ， 很 好 。"),
        ("ja", "私はPythonが好き。", "私 は Python が 好 き 。"),
        ("th", "ฉันกิน", "ฉั น กิ น"),
        ("si", "ශ්\u200dරී ලංකාව", "ශ්\u200dරී ලංකාව"),
        ("de", "Kran\u00adken\u2060haus, 👩\u200d🚀", "Kran\u00adken\u2060haus , 👩\u200d🚀"),
        ("de", "50%ige <b>%1$s</b>: {name}, {{x}} %(n)d.", "50 % ige <b> %1$s </b> : {name} , {{x}} %(n)d ."),
        (
            "en",
            "See (https://a.example/x?y=1), or a.b@c.example.",
            "See ( https://a.example/x?y=1 ) , or a.b@c.example .",
        ),
        ("zh-Hant", "見https://a.example/x。有%s個", "見 https://a.example/x 。 有 %s 個"),
        (None, "他推出了歌曲。", "他 推出 了 歌曲 。"),
        ("fr", "cafe\u0301s ferme\u0301.", "cafe\u0301s ferme\u0301 ."),
    ],
)
def test_raw_text_is_cut_by_language(language, text, words):
    assert tokenize(text, language) == words.split()


def test_tokenised_text_is_never_recut():
    assert tokenize("劳斯于   1305年, ok.", "zh", tokenized=True) == ["劳斯于", "1305年,", "ok."]


@given(
    st.text(st.sampled_from(list("ab.'é, 中文ก\u0301\u0e31\x1b\u2028\u00a0😀")) | st.characters(codec="utf-8")),
    st.sampled_from(["en", "zh", "fr", "ja", "th"]),
)
def test_words_hold_every_visible_character_and_are_found_again(text, language):
    words = tokenize(text, language)
    assert "".join(words) == "".join(each for each in text if not each.isspace() and each > "\x1f")
    assert [text[start:end] for start, end in locate(text, words)] == words


def test_raw_and_tokenised_forms_share_a_key():
    assert sentence_key(["The", 'cat\'s "hat".']) == sentence_key(["the", "cat", "'s", '"', "hat", '"', "."])
    assert sentence_key(["the", "cat"]) != sentence_key(["the", "cats"])


def test_lone_characters_of_unspaced_scripts_count_half():
    assert length(["a", "好", "歌曲", "กิ"]) == 3


@given(
    st.text(st.sampled_from(list("ae.é Å\u212b한क़\u0958中\uf900が<>=\u0338\u0301\u0323\u200c\u00ad"))),
    st.sampled_from(["en", "zh", "hi"]),
    st.booleans(),
)
def test_canonically_equal_text_gives_equal_words_in_its_own_characters(text, language, tokenized):
    forms = [text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]
    assert len({tuple(canonical_words(form, language, tokenized)) for form in forms}) == 1
    assert all(
        "".join(tokenize(form, language, tokenized)).split() == ["".join(form.split())]
        for form in forms
        if form.strip()
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [("It is 1.5 mg", "It is 15 mg"), ("at 1:30", "at 130"), ("दिल", "दाल"), ("กิน", "กัน"), ("***", "+++")],
)
def test_other_numbers_or_vowels_give_another_key(first, second):
    assert sentence_key([first]) != sentence_key([second])
    assert sentence_key([first]) == sentence_key(tokenize(first, "en"))


@given(st.lists(st.text(st.sampled_from(list("ae<é \t\u00a0\u2028\u00ad\u0301\u212b\u1100\u1161中")), min_size=1)))
def test_the_quick_test_for_plain_words_misses_none_that_would_change(words):
    assert canonical_forms(words) == [canonical(word) for word in words]
