"""The package as a new user meets it: installed outside the checkout, following the manual."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
import pytest

from directqe.config.loading import WORKFLOW_DIR
from directqe.models import hardware
from tests import toy
from tests.formats.samples import post_edit_1, save, xliff_1
from tests.running import planned, snakemake

pytestmark = pytest.mark.slow


def install(folder, what):
    """A new venv that has directqe from `what`, and borrows this one's libraries. Gives its environment."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (next(folder.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([folder / "bin/python", "-m", "pip", "install", *options, what], check=True, cwd=folder)
    assert next(folder.glob("lib/*/site-packages/directqe/bundled/Snakefile"))
    return os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"}


def shell(script, folder, environment):
    done = subprocess.run(["bash", "-euc", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, script + done.stdout + done.stderr
    return done.stdout + done.stderr


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (WORKFLOW_DIR / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=WORKFLOW_DIR, check=True
    )
    return install(folder / "venv", next(folder.glob("*.whl")))


def test_the_wheel_scores_files_in_an_empty_folder_with_no_training_and_no_network(multilingual, wheel, tmp_path):
    (tmp_path / "source.txt").write_text("The door is not locked.\n")
    (tmp_path / "translation.txt").write_text("Die Tür ist verschlossen.\n", "utf-8")
    _, predict = blocks("README.md", "sh")[0].splitlines()
    assert "critical" in shell(predict, tmp_path, wheel | {"HF_HUB_OFFLINE": "1"})


def test_the_wheel_runs_the_offline_preset_and_the_manuals_commands_in_an_empty_folder(multilingual, wheel, tmp_path):
    shell("directqe run all --configfile configs/offline.yaml --config results_dir=results", tmp_path, wheel)
    for name, side in (("news.en", "src"), ("news.zh", "mt"), ("edited.zh", "pe"), ("other.zh", "pe")):
        (tmp_path / name).write_text((WORKFLOW_DIR / f"sample/qe/test.{side}").read_text("utf-8"), "utf-8")
    commands, scripts = blocks("docs/commands.md", "sh"), blocks("docs/python.md", "python")
    assert len(commands) >= 5 and scripts
    shell("".join(commands), tmp_path, wheel)
    (tmp_path / "manual.py").write_text("".join(scripts), "utf-8")
    shell("python manual.py", tmp_path, wheel)


def test_the_readme_leads_from_a_users_files_to_a_filtered_corpus(wheel, tmp_path):
    toy.write_data(tmp_path, train=200)
    shutil.copy(tmp_path / "train.tsv", tmp_path / "post-edits.tsv")
    init, *rest = next(block for block in blocks("README.md", "sh") if "directqe init" in block).splitlines()
    shell("\n".join([init, "echo 'extends: offline' >> directqe.yaml", *rest]), tmp_path, wheel)
    assert (tmp_path / "results/en-de/report.html").exists()
    assert [len((tmp_path / name).read_text().splitlines()) for name in ("good.tsv", "rest.tsv")] == [960, 240]


def test_the_readme_leads_from_a_memory_and_an_xliff_job_to_a_filtered_memory(wheel, tmp_path):
    save(tmp_path / "memory.tmx", [(row, src, pe) for row, (src, _, pe) in enumerate(toy.triples(1200, 0))])
    post_edits = (post_edit_1(row, *texts) for row, texts in enumerate(toy.triples(200, 1)))
    (tmp_path / "job.xlf").write_text(xliff_1(*post_edits))
    init, *rest = next(block for block in blocks("README.md", "sh") if "job.xlf" in block).splitlines()
    shell("\n".join([init, "echo 'extends: offline' >> directqe.yaml", *rest]), tmp_path, wheel)
    assert json.loads((tmp_path / "results/en-de/eval.json").read_text())["model"]["fine_tuned"]
    assert pd.read_csv(tmp_path / "scores.tsv", sep="\t").id.tolist() == list(range(200))
    assert [(tmp_path / name).read_text().count("<tu ") for name in ("good.tmx", "rest.tmx")] == [960, 240]


def test_the_manual_leads_from_a_job_and_post_edits_to_verdicts_a_page_and_a_service(multilingual, wheel, tmp_path):
    def sample(split):
        sides = ((WORKFLOW_DIR / f"sample/qe/{split}.{side}").read_text("utf-8") for side in ("src", "mt", "pe"))
        return list(zip(*map(str.splitlines, sides), strict=True))

    post_edits = [("src", "mt", "pe"), *sample("train"), *sample("dev")]
    (tmp_path / "post-edits.tsv").write_text("".join("\t".join(row) + "\n" for row in post_edits), "utf-8")
    units = (
        f'<trans-unit id="{row}"><source>{escape(src)}</source><target>{escape(mt)}</target></trans-unit>'
        for row, (src, mt, _) in enumerate(sample("test"))
    )
    (tmp_path / "job.xlf").write_text(xliff_1(*units, target="zh"), "utf-8")
    assert "Use --threshold" in shell(blocks("docs/decisions.md", "sh")[0], tmp_path, wheel)
    notes = re.findall(r'<note from="directqe"[^>]*>score [\d.]+, (\w+)', (tmp_path / "checked.xlf").read_text("utf-8"))
    assert len(notes) == 100 and set(notes) == {"pass", "review"}
    assert f"<b>{notes.count('pass')} segments</b>" in (tmp_path / "review.html").read_text("utf-8")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        free_port = str(listener.getsockname()[1])
    script = "trap 'kill %1' EXIT\n" + blocks("docs/service.md", "sh")[0].replace("8000", free_port)
    assert '"critical":true,"verdict":"review"' in shell(script, tmp_path, wheel | {"no_proxy": "127.0.0.1"})


@pytest.mark.skipif(not (WORKFLOW_DIR / ".git").exists(), reason="not a git checkout")
def test_an_install_from_a_git_url_finds_its_workflow_and_sample(tmp_path):
    environment = install(tmp_path / "venv", f"git+{WORKFLOW_DIR.as_uri()}")
    assert "results/en-zh/report.html" in shell("directqe run --dry-run", tmp_path, environment)


def test_the_main_job_really_learns(multilingual, tmp_path):
    device = hardware.best_device()
    if device.type == "cpu" and not hardware.has_native_bf16(device):  # the whole of it would take an hour
        smaller = {"prepare": {"max_pairs": 800}, "generator": {"max_steps": 10}, "pseudo": {"rounds": 1, "shards": 1}}
        smaller["finetune"] = {"members": [{}], "validations": 2}
        (tmp_path / "directqe.yaml").write_text(json.dumps(smaller))
    snakemake(tmp_path, "--cores", 8, "all")
    results = Path(tmp_path, "results/en-zh")
    evaluation = json.loads((results / "eval.json").read_text())
    test, without_labels = evaluation["test"], evaluation["before_fine_tuning"]["start_from.0"]["dev"]
    assert without_labels["sentence"]["pearson"] >= 0.45
    assert test["sentence"]["pearson"] >= 0.78 and test["words"]["mcc"] >= 0.53
    pseudo = pd.read_parquet(results / "pseudo")
    assert pseudo.mt.map(" ".join).nunique() >= 0.8 * len(pseudo)
    assert planned(tmp_path, "results/en-zh/eval.json") == {}
