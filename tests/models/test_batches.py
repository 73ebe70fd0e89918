import pytest
from hypothesis import given
from hypothesis import strategies as st

from directqe.example import Example
from directqe.models.batches import ALTERED, STARTS_WORD, collate, encode, group
from directqe.models.factory import open_backbone
from directqe.models.importing import import_encoder
from directqe.models.vocabulary import Vocabulary
from directqe.storage import read_manifest

WORD = st.sampled_from(["eins", "two", "<mask>", "[MASK]", "</s>", "\u200b", "▁", "，", "x" * 900]) | st.text(
    min_size=1
)
SIDE = st.lists(WORD, max_size=6) | st.lists(WORD, min_size=1, max_size=4).map(lambda words: words * 150)
EXAMPLES = st.lists(st.builds(Example, src=SIDE, mt=SIDE), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def vocabulary(stages):
    return open_backbone(stages.config.backbones["toy"], stages.backbone).vocabulary


@given(EXAMPLES)
def test_windows_fit_and_cover_every_word_once(vocabulary, examples):
    windows = encode(examples, vocabulary)
    assert all(window.subwords <= vocabulary.room for window in windows)
    for index, example in enumerate(examples):
        for level, words in (("words", example.mt), ("source", example.src)):
            assert [word for each in windows if each.index == index for word in words[each.span(level)]] == words


@given(EXAMPLES)
def test_each_word_maps_to_its_own_subwords_and_each_gap_to_a_boundary(vocabulary, examples):
    windows = encode(examples, vocabulary)
    batch = collate(windows, vocabulary)
    words = [word for side in ("mt", "src") for window in windows for word in getattr(window, side)]
    owners, order = batch.word_of_subword.flatten().sort(stable=True)
    subwords = [subword for word in words for subword in word.subwords]
    assert batch.ids.flatten()[order][: len(subwords)].tolist() == subwords
    assert owners[: len(subwords)].tolist() == [i for i, word in enumerate(words) for _ in word.subwords]
    assert batch.flags[..., STARTS_WORD].sum() == len(words)
    numbers = iter(range(len(words)))
    after_gaps = [owner for window in windows for owner in [*(next(numbers) for _ in window.mt), len(words)]]
    assert batch.word_of_subword.flatten()[batch.gaps].tolist() == after_gaps
    assert vocabulary.mask not in subwords


def test_batches_keep_to_their_size_and_lose_nothing(vocabulary):
    windows = encode([Example(src=["one"] * (i % 17), mt=["eins"]) for i in range(200)], vocabulary)
    batches = group(windows, 128)
    assert sorted(window.index for batch in batches for window in batch) == list(range(200))
    rows = [collate(batch, vocabulary).attention_mask for batch in batches]
    assert max(each.sum() for each in rows) <= 128 and max(each.numel() for each in rows) <= 1.25 * 128
    assert sum(each.sum() for each in rows) > 0.92 * 128 * (len(rows) - 1)


def test_one_long_row_does_not_pad_many_short_ones(vocabulary):
    windows = encode([Example(src=["one"] * length, mt=["eins"]) for length in [*[1] * 20, 200]], vocabulary)
    assert list(map(len, group(windows, 400))) == [2, 19]


@pytest.mark.slow
def test_xlmr_can_tell_the_two_commas_apart_and_spends_no_subword_on_spaces(tmp_path):
    import_encoder(name="FacebookAI/xlm-roberta-base", out=tmp_path / "xlmr")
    xlmr = Vocabulary(tmp_path / "xlmr", read_manifest(tmp_path / "xlmr", "backbone")["layout"])
    batch = collate(encode([Example(src=[], mt=["的", "，", ","])], xlmr), xlmr)
    assert batch.word_subwords.tolist() == [1, 1, 1]
    assert batch.flags[0, 2:5, ALTERED].tolist() == [False, True, False]
    truecased, raw = (encode([Example(src=[src], mt=[mt])], xlmr)[0] for src, mt in (("the", "der"), ("The", "Der")))
    assert (truecased.src, truecased.mt) == (raw.src, raw.mt)


def test_characters_of_an_unspaced_script_share_the_subwords_of_their_run(tmp_path):
    from tokenizers import Tokenizer, models, pre_tokenizers

    subwords = ["?", "<", "|", ">", "パ", "ス", "ワ", "パス", "##ワード", "x"]
    tokenizer = Tokenizer(models.WordPiece({subword: i for i, subword in enumerate(subwords)}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    layout = {"mask": -1, "unknown": 0, "special": [], "before": [1], "between": [2], "after": [3], "max_pieces": 6}
    example = Example(src=["x"], mt=[*"パスワード", "x", *"パスワード"])
    joining = Vocabulary(tmp_path, layout | {"joins_unspaced": True})
    windows = encode([example], joining, in_context=True)
    assert [word.subwords for window in windows for word in window.mt][:6] == [(7,), (), (8,), (), (), (9,)]
    assert sum(len(window.mt) for window in windows) == 11 and all(window.mt[0].subwords for window in windows)
    assert len(collate(windows, joining).gaps) == 11 + len(windows)
    as_in_format_1 = Vocabulary(tmp_path, layout).words_in_context(example.mt)
    assert [word.subwords for word in as_in_format_1[:4]] == [(4,), (5,), (6,), (0,)]
