import json

import pytest

from directqe.errors import DirectQEError
from tests import toy
from tests.formats.samples import post_edit_1, xliff_1

TRIPLES = list(toy.triples(400, 7))


def table(triples, header="src\tmt\tpe"):
    return "".join(f"{line}\n" for line in [header, *map("\t".join, triples)])


def test_predict_passes_what_the_threshold_command_counted(command, write):
    write("edits.tsv", table(TRIPLES))
    found = json.loads(command("threshold MODEL --table edits.tsv --risk 0.3 --json").stdout)
    chosen = next(point for point in found["curve"] if point["threshold"] == found["threshold"])
    lines = command(f"predict MODEL --table edits.tsv --threshold {found['threshold']}").stdout.splitlines()
    verdicts = [json.loads(line)["verdict"] for line in lines]
    assert 0 < verdicts.count("pass") == chosen["passed"] == len(TRIPLES) - verdicts.count("review")
    assert chosen["unacceptable"] < 0.3 * chosen["passed"]
    assert f"Use --threshold {found['threshold']}" in command("threshold MODEL --table edits.tsv --risk 0.3").stdout


def test_xliff_and_a_column_of_marks_give_the_curve_of_the_same_post_edits(command, write):
    write("edits.tsv", table(TRIPLES))
    write("edits.xlf", xliff_1(*(post_edit_1(row, *texts) for row, texts in enumerate(TRIPLES))))
    write("marks.tsv", table([(src, mt, str(mt != pe)) for src, mt, pe in TRIPLES], "src\tmt\tRejected"))
    options = ("edits.tsv --max-hter 0", "edits.xlf --max-hter 0", "marks.tsv --unacceptable rejected")
    curves = [
        json.loads(command(f"threshold MODEL --risk 0.99 --json --table {line}").stdout)["curve"] for line in options
    ]
    assert curves[0] == curves[1] == curves[2] and curves[0][-1]["unacceptable"] > 0


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (table([(src, pe, pe) for src, _, pe in TRIPLES[:20]]), "", r"20 segments are too few.*about \d\d\."),
        (table([(src, mt, "anders") for src, mt, _ in TRIPLES]), "", "No threshold has a risk of at most 10%"),
        (table([triple[:2] for triple in TRIPLES], "src\tmt"), "", "expected translations with their post-edits"),
        (table([(src, mt, "") for src, mt, _ in TRIPLES]), "", "expected translations with their post-edits"),
        (table([(src, mt, "73") for src, mt, _ in TRIPLES], "src\tmt\tscore"), "", "line 2: expected HTER"),
        (table(TRIPLES), "--risk 10", "a share between 0 and 1"),
    ],
    ids=["few", "all bad", "no column", "blank column", "not HTER", "per cent"],
)
def test_what_can_give_no_threshold_says_why(command, write, content, options, message):
    write("edits.tsv", content)
    with pytest.raises(DirectQEError, match=message):
        command(f"threshold MODEL --table edits.tsv {options}")


def test_rows_that_the_model_trained_on_are_refused(command, write, pretrained, tmp_path):
    member = pretrained.finetune(tmp_path / "member", max_steps=1)
    model = pretrained.assemble([member], tmp_path / "model")
    with pytest.raises(DirectQEError, match="that it was trained on"):
        command(f"threshold MODEL --table {pretrained.folder}/train.tsv", model)
    new = [(f"{src} anew {row}", pe, pe) for row, (src, _, pe) in enumerate(TRIPLES)]
    write("edits.tsv", (pretrained.folder / "train.tsv").read_text()[:2000].rpartition("\n")[0] + "\n" + table(new, ""))
    assert json.loads(command("threshold MODEL --table edits.tsv --json --risk 0.5", model).stdout)["segments"] == 400
