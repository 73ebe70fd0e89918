"""Against WMT's own labels and scores."""

import json
import shlex
import shutil

import numpy as np
import pytest

from directqe import DirectQEError
from directqe.config.loading import WORKFLOW_DIR, load_config
from directqe.config.pairs import ScoreScale
from directqe.data.qe import read_qe
from directqe.formats.opening import open_table
from directqe.formats.record import TRAINING, Reading
from directqe.text.words import tokenize
from tests.running import directqe


@pytest.fixture
def unpack(mirror, tmp_path):
    def unpack(pattern):
        shutil.unpack_archive(next(mirror.rglob(pattern)), tmp_path, filter="data")
        return tmp_path

    return unpack


@pytest.mark.parametrize(
    "archive",
    ["post-editing/dev/en-zh-dev.tar.gz", "post-editing/dev/en-de-dev.tar.gz", "*en-de_traindev*", "*en-ru_traindev*"],
)
def test_label_gives_the_official_tags_and_hter(unpack, tmp_path, archive):
    dev = next(unpack(archive).rglob("dev.mt"))
    directqe("label", "--mt", dev, "--pe", dev.with_suffix(".pe"), "--out", tmp_path / "ours", "--tokenized")
    ours, theirs = (np.array(path.with_suffix(".tags").read_text().splitlines()) for path in (tmp_path / "ours", dev))
    same_scores = abs(np.loadtxt(tmp_path / "ours.hter") - np.loadtxt(dev.with_suffix(".hter"))) < 2e-6
    assert ((ours == theirs) & same_scores).mean() >= 0.995


@pytest.mark.parametrize(
    ("pair", "submission", "published"),
    [
        ("en-de", "UNBABEL_1_EN-DE_ENSEMBLE", [0.5718, 0.1118, 0.1599, 0.4752, 0.4585, 0.4851, 0.4510, 0.2976, 0.4094]),
        ("en-de", "NJUNLP_1_EN-DE_BiQE-BERT-Ensemble", [0.5433, 0.1179, 0.1621]),
        (
            "en-ru",
            "UNBABEL_1_EN-RU_ENSEMBLE2",
            [0.5923, 0.1702, 0.2316, 0.4780, 0.4577, 0.4864, 0.4491, -0.0014, 0.3828],
        ),
    ],
)
def test_evaluate_gives_the_wmt19_results(unpack, tmp_path, pair, submission, published):
    unpack(f"task1_{pair}_test.tar.gz")
    for file in list(unpack("submissions-qe2019.tar.gz").rglob(f"{submission}.*")):
        shutil.copy(file, tmp_path)
    scores = json.loads(directqe("evaluate", "--gold", tmp_path / "test/test", "--pred", tmp_path / submission).stdout)
    columns = {
        "sentence": "pearson mae rmse",
        "words_and_gaps": "f1_mult mcc",
        "words": "f1_mult mcc",
        "gaps": "mcc",
        "source": "mcc",
    }
    ours = [scores[level][name] for level, names in columns.items() if scores[level] for name in names.split()]
    assert [round(score, 4) for score in ours] == published


def test_raw_direct_assessments_are_read_whole_and_cut_as_wmt_cut_them(unpack):
    table = next(unpack("direct-assessments/dev/en-zh-dev.tar.gz").rglob("*.tsv"))
    document = open_table(table, Reading(TRAINING, {"score": "mean"}, languages=("en", "zh")))
    raw = read_qe(document, {"score": ScoreScale(best=100, worst=0)}).examples
    official = (unpack("post-editing/dev/en-zh-dev.tar.gz") / "en-zh-dev/dev.mt").read_text("utf-8").splitlines()
    assert sum(each.mt == tokenize(line, "zh", tokenized=True) for each, line in zip(raw, official, strict=True)) >= 995
    assert raw[1].da == pytest.approx(0.4)


@pytest.mark.parametrize(
    "preset",
    [file.stem for pattern in ("wmt??-*", "mlqe-pe*") for file in sorted(WORKFLOW_DIR.glob(f"configs/{pattern}"))],
)
def test_presets_pin_the_public_files(mirror, preset):
    from directqe.data.fetch import MIRRORED_SITE
    from directqe.storage import sha256

    for location in (location for pair in load_config({"extends": preset}).pairs for location in pair.locations):
        assert sha256(mirror / location.url.removeprefix(MIRRORED_SITE)) == location.sha256


@pytest.fixture
def wmt(mirror):
    return lambda pattern: shlex.quote(str(next(mirror.glob(f"WMT-QE-Task/*/*/{pattern}"))))


def test_evaluate_gives_the_wmt22_results(command, wmt):
    gold = wmt("*labels/task1_mqm/en-de/*z_score"), wmt("*labels/task1_word-level/en-de/*.tags")
    submission = [wmt(f"official*/{task}/en-de/IST*/predictions.txt") for task in ("task1_mqm", "task1_word-level")]
    scores = json.loads(command("evaluate --gold {} --gold {} --pred {} --pred {}".format(*gold, *submission)).stdout)
    assert [round(scores["sentence"]["spearman"], 3), round(scores["words"]["mcc"], 3)] == [0.561, 0.303]
    assert round(scores["words_without_eos"]["mcc"], 3) == 0.302


def test_wmt23s_spans_are_read_for_one_pair_against_its_own_text(command, wmt):
    gold, mt = wmt("gold_labels/*T2_header.tsv"), wmt("test_data_2023/task2/en-de/*.mt")
    with pytest.raises(DirectQEError, match="--pair to choose one, found en-de, zh-en, he-en"):
        command(f"evaluate --gold {gold} --pred {gold}")
    scores = json.loads(command(f"evaluate --gold {gold} --gold mt={mt} --pred {gold} --pair en-de").stdout)
    assert scores["words"]["mcc"] == 1


def test_marks_and_offsets_give_the_same_tags_for_the_same_ratings(unpack, mirror):
    marks = next(unpack("en-de-train-2021-ted.tar.gz").rglob("*.tsv"))
    offsets = (
        next(mirror.rglob("2021_TED_en-de_processed.tsv")),
        {"src": 5, "mt": 6, "start": 7, "end": 8, "severity": 9},
    )
    marked, by_offset = (
        {(*each.src, *each.mt, *each.tags) for each in read_qe(open_table(path, reading), {}).examples}
        for path, reading in (
            (marks, Reading(TRAINING, languages=("en", "de"))),
            (offsets[0], Reading(TRAINING, offsets[1], languages=("en", "de"))),
        )
    )
    assert len(marked & by_offset) > 0.97 * len(by_offset) > 4000


@pytest.mark.parametrize(("pair", "published"), [("en-de", 0.100), ("zh-en", 0.099)])
def test_calling_every_character_major_gives_wmt23s_f1(command, mirror, tmp_path, pair, published):
    folder = next(mirror.glob("WMT-QE-Task/*2023*/*"))
    left_out = (folder / "gold_labels/hallucinations_idx.tsv").read_text().splitlines()
    gold = next(folder.glob("gold_labels/*T2_header.tsv")).read_text("utf-8").split("\n")
    texts = next(folder.glob(f"test_data_2023/task2/{pair}/*.mt")).read_text("utf-8").split("\n")
    rows = [line.split("\t") for line in gold if line.startswith(pair)]
    rows = [(texts[int(row[2])], *row[-3:]) for row in rows if f"{pair}\t{row[2]}" not in left_out]
    for name, spans in (("gold", rows), ("pred", [(mt, "0", str(len(mt)), "major") for mt, *_ in rows])):
        lines = (json.dumps(dict(zip(("mt", "start_id", "end_id", "error"), row, strict=True))) for row in spans)
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    scores = json.loads(command(f"evaluate --gold gold.jsonl --pred pred.jsonl --pair {pair}").stdout)
    assert round(scores["spans"]["f1"], 3) == published
