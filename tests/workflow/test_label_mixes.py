"""Several pairs in one run, each with another mix of labels."""

import json

import numpy as np
import pytest
import yaml

import directqe
from directqe.data.tags import tag_line
from directqe.text.labels import hter, tag
from tests import toy
from tests.running import snakemake

pytestmark = pytest.mark.slow

UNSPACED = {ord(" "): None} | dict(zip(range(97, 123), "あいうえおかきくけこกขคงจฉชซญดตถทนบป", strict=True))


def write_table(path, columns, seed):
    rows = [columns]
    for src, mt, pe in toy.triples(80, seed):
        score, (tags, _) = hter(mt.split(), pe.split()), tag(mt.split(), pe.split())
        cells = {
            "src": src,
            "mt": mt,
            "mean": str(100 - 100 * score),
            "tags": tag_line(tags),
            "source_tags": tag_line(tags),
        }
        rows.append([cells[column] for column in columns])
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path.name


def run(folder, pairs, **changes):
    config = toy.settings(folder) | {"results_dir": 'it\'s "my" results', "pairs": pairs} | changes
    (folder / "directqe.yaml").write_text(yaml.safe_dump(config))
    snakemake(folder, "all")
    results = [folder / config["results_dir"] / pair["name"] for pair in pairs]
    assert all((each / "report.html").exists() for each in results)
    return [
        (json.loads((each / "eval.json").read_text()), {file.name for file in each.glob("predictions/[!.]*")}, each)
        for each in results
    ]


def test_scores_alone_or_tags_alone_train_just_their_heads(tmp_path):
    toy.write_data(tmp_path)
    assessed = {
        "train": write_table(tmp_path / "da.tsv", ["src", "mt", "mean"], 1),
        "test": write_table(tmp_path / "both.tsv", ["src", "mt", "mean", "tags"], 2),
        "score": {"column": "mean", "best": 100, "worst": 0},
    }
    tagged = {
        "train": write_table(tmp_path / "tags.tsv", ["src", "mt", "tags", "source_tags"], 1),
        "test": write_table(tmp_path / "blind.tsv", ["src", "mt"], 2),
    }
    pairs = [{"name": "en-de", "qe": assessed}, {"name": "en-nl", "qe": tagged}]
    (scores, score_files, results), (tags, tag_files, _) = run(tmp_path, pairs, pseudo={"rounds": 0})
    assert scores["dev_data"] == "held out from train"
    assert scores["test"]["words"] is None and "pearson" in scores["test"]["sentence"]
    assert score_files == {"dev.hter", "test.hter", "dev.critical", "test.critical"}
    assert "100 -100 × score" in (results / "model/README.md").read_text("utf-8")
    assert (list(tags["dev"]), tags["test"]) == (["words", "source"], {})
    assert tag_files == {f"{split}.{end}" for split in ("dev", "test") for end in ("tags", "source_tags", "critical")}


def test_with_no_labels_the_pretrained_detector_is_the_model_even_in_unspaced_scripts(tmp_path):
    toy.write_data(tmp_path)
    (tmp_path / "ja-th.tsv").write_text((tmp_path / "parallel.tsv").read_text().translate(UNSPACED), "utf-8")
    pairs = [{"name": "ja-th", "parallel": [{"tsv": "ja-th.tsv"}]}]
    ((evaluation, files, _),) = run(tmp_path, pairs, pseudo={"rounds": 1, "shards": 1}, pretrain={"epochs": 8})
    assert (evaluation["dev_data"], evaluation["model"]["fine_tuned"]) == ("held-out pseudo data", False)
    assert evaluation["intervals"]["dev"]["sentence"]["pearson"][0] > 0.1  # which, unlike MCC, no threshold tunes
    assert len(evaluation["model"]["trained"]) == 6
    assert files == {"dev.hter", "dev.critical", "dev.tags", "dev.source_tags"}


def test_a_distilled_model_follows_its_teacher_and_loads_like_any_other(tmp_path):
    toy.write_data(tmp_path)
    backbones = toy.settings(tmp_path)["backbones"]
    backbones["student"] = backbones["toy"] | {"heads": 2}  # on a member's backbone, it would start as that member
    changes = {"backbones": backbones, "pseudo": {"rounds": 1, "shards": 1}}
    changes["finetune"] = {"members": [{"backbone": "toy"}] * 2, "epochs": 10, "batch_pieces": 512}
    changes["distill"] = {"enabled": True, "backbone": "student", "epochs": 40, "batch_pieces": 512}
    ((evaluation, _, results),) = run(tmp_path, [toy.pair(tmp_path)], **changes)
    teacher, student = directqe.load(results / "model"), directqe.load(results / "distilled/model")
    pairs = [(src, mt) for src, mt, _ in toy.triples(100, 9)]
    assert np.corrcoef([[each["score"] for each in model.stream(pairs)] for model in (teacher, student)])[0, 1] > 0.8
    assert student.parameters * 2 == teacher.parameters
    own = json.loads((results / "distilled/eval.json").read_text())
    assert "distill" in own["provenance"]["settings"].keys() - evaluation["provenance"]["settings"].keys()
