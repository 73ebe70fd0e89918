from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from directqe.config.settings import Augmentation
from directqe.data.parquet import write_examples
from directqe.example import Example
from directqe.text.words import sentence_key
from directqe.training.sampling import Sampling

REAL = [Example(src=["real", "."], mt=["echt", "."], score=0.5)] * 200


def test_replay_adds_whole_twins_that_have_a_verdict_and_are_in_no_dev_set(tmp_path):
    pseudo = [
        Example(id=row, origin=origin, src=[f"s{row}"], mt=["t"], critical=critical)
        for row in range(100)
        for origin, critical in (("meaning", False), ("meaning", True), ("edits", None))
    ]
    write_examples(tmp_path / "shard.parquet", pseudo)
    excluded = {sentence_key([f"s{row}"]) for row in range(30)}
    sampling = Sampling(excluded=excluded, augmentation=Augmentation(replay=0.5), pseudo=[tmp_path / "shard.parquet"])
    replayed = sampling(REAL, np.random.default_rng(0))[len(REAL) :]
    assert Counter((row.origin, row.critical) for row in replayed) == {("meaning", False): 50, ("meaning", True): 50}
    assert set(Counter(row.id for row in replayed).values()) == {2} and min(row.id for row in replayed) >= 30


def test_a_share_of_real_rows_lose_both_stops_and_keep_their_score():
    sampling = Sampling(augmentation=Augmentation(unstopped=0.25))
    seen = Counter((*row.src, *row.mt, row.score) for row in sampling(REAL, np.random.default_rng(0)))
    assert len(seen) == 2 and 35 <= seen["real", "echt", 0.5] <= 65


def test_assessments_at_either_end_give_a_verdict_and_only_the_labelled_critical_rows_are_repeated():
    labels = [(0.25, None), (0.4, None), (0.6, None), (0.9, False), (None, True), (None, None)]
    rows = [Example(src=["a"], mt=["b"], da=da, critical=critical) for da, critical in labels]
    sampling = Sampling(augmentation=Augmentation(critical_repeats=3, critical_from_da=(0.25, 0.6)))
    seen = Counter((row.da, row.critical) for row in sampling(rows, np.random.default_rng(0)))
    assert seen == {(0.25, False): 1, (0.4, None): 1, (0.6, True): 1, (0.9, False): 1, (None, True): 3, (None, None): 1}
    assert [row.critical for row in rows] == [critical for _, critical in labels]


def test_a_paragraph_has_the_labels_of_its_sentences_and_none_of_another_dataset():
    right = Example(src=["a"], mt=["b"], score=0.0, critical=False, tags=[False], gap_tags=[True, True])
    wrong = Example(src=["c"], mt=["d"] * 3, score=0.8, critical=True, tags=[True] * 3, gap_tags=[False] * 4)
    others = [replace(right, dataset="other"), replace(right, score=None), replace(right, mt=[])]
    seen = Sampling(augmentation=Augmentation(paragraphs=1))([right, wrong, *others], np.random.default_rng(0))
    (paragraph,) = [row for row in seen if row not in others]
    assert len(seen) == 4 and paragraph.critical and paragraph.score == pytest.approx(0.6)
    assert paragraph.tags == [word == "d" for word in paragraph.mt]
    in_order = paragraph.src == ["a", "c"]
    assert paragraph.gap_tags == [True, True, False, False, False][:: 1 if in_order else -1]
