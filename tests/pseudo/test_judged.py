from dataclasses import replace

import pytest

from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.metrics import confusions, pearson, tag_metrics
from directqe.models.generator import Generator
from directqe.pseudo.fit import Fitted
from directqe.pseudo.generate import Rewriter
from directqe.pseudo.sources.source import Draw
from directqe.targets import flatten, with_labels
from tests.toy import Stages


@pytest.fixture(scope="module")
def judge(stages, generator):
    network, fitted = Generator.load(generator, stages.backbone), Fitted.load(stages.folder / "fitted")
    rewrite = Rewriter(stages.config.pseudo.noise, fitted, network, unlabelled=True)
    return lambda rows: rewrite([with_labels(replace(row, ref=None), {}) for row in rows], Draw(1, 0, 0))


def test_the_generator_finds_real_errors_with_no_reference(stages, judge):
    dev = Prepared(stages.data).examples("dev")
    judged = judge(dev)
    assert [(row.src, row.mt, row.ref, row.origin) for row in judged] == [
        (row.src, row.mt, None, "judged") for row in dev
    ]
    gold, estimates = flatten(dev), flatten(judged)
    assert pearson(gold["hter"], estimates["hter"]) > 0.8
    assert tag_metrics(confusions(gold["words"], estimates["words"])[0])["mcc"] > 0.7


def test_a_row_is_judged_alike_beside_others_and_in_several_windows(stages, judge):
    first, *others = Prepared(stages.data).examples("dev")[:10]
    long = replace(first, id=1000, src=first.src * 200, mt=first.mt * 200)
    together = judge([first, *others, long])
    assert together[0].score == pytest.approx(judge([first])[0].score, abs=0.01)
    assert len(together[-1].tags) == len(long.mt)


def test_the_shards_and_the_held_out_data_share_the_unlabelled_pairs_out(tmp_path):
    stages = Stages.prepared(tmp_path, unlabelled=[str(tmp_path / "train.tsv")])
    generator, data = stages.generator(tmp_path / "generator", max_steps=0), Prepared(stages.data)

    def judged(pairs, **place):
        rows = ExampleFile(stages.generate(generator, tmp_path / "pseudo.parquet", pairs, **place))
        return [(row.src, row.mt) for row in rows if row.origin == "judged"]

    def given(part):
        return [(row.src, row.mt) for row in data.examples(part)]

    assert judged("parallel", shard=0, shards=2) + judged("parallel", shard=1, shards=2) == given("unlabelled") != []
    assert judged("held_out") == given("unlabelled_held_out") != []
