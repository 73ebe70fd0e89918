import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from directqe.models import wordpiece
from directqe.models.wordpiece import SparseWordPiece, open_tokenizer, whole_tokenizer

TOO_LONG = "b" * 9
ENTRIES = [*"ae[中パ", "[UNK]", "[MASK]", "ab", "abc", "##b", "##bc", "##c", "##ca", "##é", "##ス", TOO_LONG]
PARTS = [*"abcAéÉ 中パス[,\u200b\t", "e\u0301", "[MASK]", "##", TOO_LONG]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=12).map("".join)


def saved(folder, lowercase=False, added=()):
    ids = {entry: number for number, entry in enumerate(ENTRIES)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]", max_input_chars_per_word=8))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    tokenizer.add_special_tokens(["[UNK]", "[MASK]"])
    tokenizer.add_tokens(list(added))
    (folder / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")
    return folder / "tokenizer.json"


@pytest.fixture(scope="module", params=[False, True], ids=["cased", "uncased"])
def tokenizers(request, tmp_path_factory):
    file = saved(tmp_path_factory.mktemp("wordpiece"), request.param)
    return open_tokenizer(file), whole_tokenizer(file.read_bytes())


@given(TEXTS)
def test_it_answers_as_the_whole_tokenizer_does(tokenizers, text):
    sparse, whole = tokenizers
    ours, theirs = (tokenizer.encode(text, add_special_tokens=False) for tokenizer in tokenizers)
    assert isinstance(sparse, SparseWordPiece)
    assert (ours.ids, ours.tokens, ours.offsets) == (theirs.ids, theirs.tokens, theirs.offsets)
    assert sparse.decode(ours.ids) == whole.decode(ours.ids)
    assert (sparse.get_vocab_size(), sparse.token_to_id(text)) == (whole.get_vocab_size(), whole.token_to_id(text))


def test_words_that_were_added_to_a_tokenizer_are_still_found(tmp_path):
    tokenizer = open_tokenizer(saved(tmp_path, added=["xyz"]))
    assert tokenizer.encode("a xyz", add_special_tokens=False).tokens == ["a", "xyz"]


def test_the_whole_model_is_built_only_after_many_texts(tmp_path, monkeypatch):
    built, tokenizer = [], open_tokenizer(saved(tmp_path))
    monkeypatch.setattr(wordpiece, "_MOST_SPARSE_TEXTS", 2)
    monkeypatch.setattr(wordpiece, "whole_tokenizer", lambda content: built.append(content) or whole_tokenizer(content))
    (tmp_path / "tokenizer.json").unlink()  # as when a model is trained again beside a running service
    for builds in (0, 0, 1, 1):
        assert tokenizer.encode("abca [MASK]", add_special_tokens=False).tokens == ["[UNK]", "[", "[UNK]", "[UNK]"]
        assert len(built) == builds
