from directqe.config.pairs import QEData
from directqe.data.qe import read_qe
from directqe.formats.opening import open_table
from directqe.formats.record import TRAINING, Reading

ROWS = [
    ("a", "w x y z w x y z w x", "No-error"),
    ("b", "<v>w</v> x y z w x y z w x", "Minor"),
    ("c", "<v>w</v> x y z w x y z w x", "Minor"),
    ("c", "w <v>x</v> y z w x y z w x", "Major"),
    ("<v>d</v>", "w x y z w x y z w x", "Critical"),
]


def test_severities_give_an_mqm_score_and_a_verdict_and_flawless_mt_is_parallel_text(write):
    table = write("mqm.tsv", "source\ttarget\tseverity\n" + "".join("\t".join(row) + "\n" for row in ROWS))
    read = read_qe(open_table(table, Reading(TRAINING)), QEData().scales)
    assert [(row.mqm, row.critical) for row in read.examples] == [(0, False), (0.1, False), (0.6, None), (1, True)]
    assert [pair.src for pair in read.references] == [["a"]]
