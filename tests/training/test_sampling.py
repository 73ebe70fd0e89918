from collections import Counter

import numpy as np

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
    sampling = Sampling(excluded=excluded, replay=0.5, pseudo=[tmp_path / "shard.parquet"])
    replayed = sampling(REAL, np.random.default_rng(0))[len(REAL) :]
    assert Counter((row.origin, row.critical) for row in replayed) == {("meaning", False): 50, ("meaning", True): 50}
    assert set(Counter(row.id for row in replayed).values()) == {2} and min(row.id for row in replayed) >= 30


def test_a_share_of_real_rows_lose_both_stops_and_keep_their_score():
    seen = Counter((*row.src, *row.mt, row.score) for row in Sampling(unstopped=0.25)(REAL, np.random.default_rng(0)))
    assert len(seen) == 2 and 35 <= seen["real", "echt", 0.5] <= 65
