from collections import Counter
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from directqe.config.loading import load_config
from directqe.config.settings import Masking, WeightedSource
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.models.generator import Generator, collate_masked, encode_references
from directqe.pseudo.dataset import collect, shard_paths
from directqe.pseudo.fit import Fitted
from directqe.pseudo.generate import Rewriter
from directqe.pseudo.sources.source import Draw
from directqe.text.labels import hter, tag
from tests.toy import SOURCE, TARGET, Stages, triples

MASKING = st.builds(
    Masking,
    unit=st.sampled_from(["word", "piece"]),
    mask_rate=st.floats(0.05, 0.95),
    mask_spread=st.sampled_from([0, 0.2, 0.9]),
)
DRAWS = st.fixed_dictionaries(
    {"top_k": st.integers(1, 300), "temperature": st.floats(0.1, 10), "draw": st.sampled_from(["uniform", "weighted"])}
)
PAIRS = st.lists(
    st.lists(st.sampled_from([*TARGET, "einsacht", "未知，", "<mask>"]), min_size=1, max_size=9), min_size=1, max_size=4
).map(lambda refs: [Example(id=i, src=["X", *SOURCE[: len(ref)]], mt=[], ref=ref) for i, ref in enumerate(refs)])
DEFAULT = load_config({}).pseudo


@pytest.fixture(scope="module")
def network(stages, generator):
    return Generator.load(generator, stages.backbone)


@pytest.fixture(scope="module")
def rewrite(stages, network):
    def rewrite(pairs, seed=1, kind="edits", weights=None, edits=DEFAULT.edits, **changes):
        sources = [WeightedSource(kind=kind, weight=weight) for kind, weight in (weights or {kind: 1}).items()]
        noise = DEFAULT.noise.model_copy(update=changes | {"sources": sources, "restyle": False})
        return Rewriter(noise, replace(fitted, edits=edits), network)(pairs, Draw(seed, 0, 0))

    fitted = Fitted.load(stages.folder / "fitted")
    return rewrite


def test_sources_share_the_pairs_out_by_weight_and_each_row_names_its_own(stages, rewrite):
    pairs = Prepared(stages.data).examples("parallel")
    pseudo = rewrite(pairs, weights={"edits": 0.5, "masking": 0.3, "failures": 0.2})
    assert [example.id for example in pseudo] == [pair.id for pair in pairs]
    shares = {kind: rows / len(pairs) for kind, rows in Counter(example.origin for example in pseudo).items()}
    assert shares == pytest.approx({"edits": 0.5, "masking": 0.3, "failures": 0.2}, abs=0.04)
    assert all((example.source_tags is None) == (example.origin == "masking") for example in pseudo)
    assert len(rewrite(pairs, weights={"masking": 1, "failures": 0.5})) / len(pairs) == pytest.approx(1.5, abs=0.04)


@given(PAIRS, MASKING, DRAWS, st.integers(0, 9))
def test_the_papers_labels_match_the_substitutions_made(network, rewrite, pairs, masking, draws, seed):
    vocabulary = network.backbone.vocabulary
    for pair, pseudo in zip(pairs, rewrite(pairs, seed, kind="masking", masking=masking, **draws), strict=True):
        assert (pseudo.id, pseudo.src, pseudo.ref) == (pair.id, pair.src, pair.ref)
        assert pseudo.tags == [word != original for word, original in zip(pseudo.mt, pair.ref, strict=True)]
        assert pseudo.gap_tags == [False] * (len(pair.ref) + 1)
        assert pseudo.score == sum(pseudo.tags) / len(pair.ref)
        assert " ".join(pseudo.mt).split() == pseudo.mt
        batch = collate_masked(encode_references([pair], vocabulary), vocabulary, masking, Draw(seed, 0, 0))
        hidden = set(batch.word_of_subword[batch.ids == vocabulary.mask].tolist())
        assert {place for place, bad in enumerate(pseudo.tags) if bad} <= hidden <= set(range(len(pair.ref)))


@given(PAIRS, DRAWS, st.integers(0, 9))
def test_edits_use_real_words_and_get_the_official_labels(rewrite, pairs, draws, seed):
    before = [replace(pair, ref=list(pair.ref)) for pair in pairs]
    known = {"X", *TARGET, *(word for pair in pairs for word in pair.ref + pair.src)}
    for pair, pseudo in zip(before, rewrite(pairs, seed, **draws), strict=True):
        assert (pseudo.id, pseudo.src, pseudo.ref) == (pair.id, pair.src, pair.ref)
        assert pseudo.mt and set(pseudo.mt) <= known
        assert ((pseudo.tags, pseudo.gap_tags), pseudo.score) == (tag(pseudo.mt, pair.ref), hter(pseudo.mt, pair.ref))
    assert pairs == before


def test_a_generator_that_knows_the_answers_still_makes_errors(stages, rewrite):
    only_rewrites = dict.fromkeys(("flawless", "spread", "insert", "omit", "move"), 0)
    edits = DEFAULT.edits.model_copy(update=only_rewrites | {"rate": 0.3})
    pseudo = rewrite(Prepared(stages.data).examples("held_out"), edits=edits)
    assert 0.5 * 0.3 < sum(each.score for each in pseudo) / len(pseudo) < 0.3


def test_the_masking_settings_change_how_much_is_rewritten(stages, rewrite):
    def bad_share(rate=0.5, draw="uniform", **changes):
        masking = Masking(unit="word", mask_rate=rate, mask_spread=0)
        pseudo = rewrite(
            Prepared(stages.data).examples("held_out"), kind="masking", masking=masking, draw=draw, **changes
        )
        return sum(example.score for example in pseudo) / len(pseudo)

    assert bad_share() == pytest.approx(0.5 * 0.9, abs=0.07)
    assert bad_share(0.15) == pytest.approx(0.15 * 0.9, abs=0.05)
    assert bad_share(top_k=1) < bad_share(draw="weighted", temperature=3) < bad_share()


def test_a_shard_depends_on_seed_round_and_shard_alone(stages, generator, tmp_path):
    def shard(round, shard):
        torch.manual_seed(len(list(tmp_path.iterdir())))
        out = tmp_path / str(torch.initial_seed())
        return list(ExampleFile(stages.generate(generator, out, "held_out", round=round, shard=shard, shards=2)))

    assert shard(0, 1) == shard(0, 1) != shard(1, 1)
    assert list(dict.fromkeys(each.id for each in shard(0, 0) + shard(0, 1))) == [
        each.id for each in Prepared(stages.data).examples("held_out")
    ]


def test_lowering_rounds_or_shards_leaves_no_stale_shard(scratch, tmp_path):
    for path in (path for round in shard_paths(tmp_path, 3, 3) for path in round):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes((scratch.data / "held_out.parquet").read_bytes())
    collect(rounds=2, shards=1, out=tmp_path / "_dataset.json")
    left = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*"))
    assert left == ["_dataset.json", "round=0", "round=0/shard-0.parquet", "round=1", "round=1/shard-0.parquet"]


def test_the_users_own_mt_is_labelled_against_the_reference_in_the_first_round_alone(tmp_path):
    stages = Stages.prepared(tmp_path, own_mt=True)
    generator, pairs = stages.generator(tmp_path / "generator", max_steps=0), Prepared(stages.data).examples("held_out")
    first, second = (
        list(ExampleFile(stages.generate(generator, tmp_path / str(round), "held_out", round=round)))
        for round in (0, 1)
    )
    written = set(triples(1200, 0))
    own = [example for example in first if example.origin == "mt"]
    assert (
        len({example.id for example in second}) == len(pairs) > len(own) > len(pairs) / 2
    )  # the training split's post-edits bring none
    for each in own:
        assert tuple(map(" ".join, (each.src, each.mt, each.ref))) in written
        assert (each.score, each.tags) == (hter(each.mt, each.ref), tag(each.mt, each.ref)[0])
