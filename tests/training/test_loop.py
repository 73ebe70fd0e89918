import gc
import logging
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest
import torch

from directqe import DirectQEError
from directqe.config.loading import WORKFLOW_DIR
from directqe.data.parquet import write_examples
from directqe.data.prepared import Prepared
from directqe.models.backbone import read_weights
from directqe.models.detector import Detector
from directqe.storage import fingerprint, read_json
from directqe.training.checkpoint import Checkpoint
from directqe.training.loop import Trainer
from directqe.training.processes import ProcessGroup, in_background
from tests.toy import Stages


class Killed(Exception):
    pass


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    """With dropout, so that resuming must get chance right too."""
    return Stages.prepared(tmp_path_factory.mktemp("noisy"), dropout=0.1)


@pytest.fixture
def interrupt(monkeypatch):
    def interrupt(train, step):
        save = Checkpoint.save

        def save_and_die(self, state):
            if state["state"]["step"] == step:
                save(self, state)
                raise Killed

        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Checkpoint, "save", save_and_die)
            train(minutes=0)

    return interrupt


@pytest.mark.parametrize("stage", ["generator", "finetune"])
@pytest.mark.usefixtures("on_cpu")
def test_resuming_is_exact(noisy, interrupt, tmp_path, caplog, stage):
    train = getattr(noisy, stage)
    interrupt(partial(train, tmp_path / "resumed"), step=23)
    with caplog.at_level(logging.INFO):
        train(tmp_path / "resumed")
    assert "resuming from step 23" in caplog.text
    assert fingerprint(tmp_path / "resumed") == fingerprint(train(tmp_path / "unbroken"))
    assert not list(tmp_path.glob(".*"))


@pytest.mark.usefixtures("on_cpu")
def test_a_checkpoint_from_other_settings_is_not_resumed(noisy, interrupt, tmp_path):
    interrupt(partial(noisy.finetune, tmp_path / "a", max_steps=6, score_weight=9), step=3)
    assert fingerprint(noisy.finetune(tmp_path / "a", max_steps=6)) == fingerprint(
        noisy.finetune(tmp_path / "b", max_steps=6)
    )


@pytest.mark.usefixtures("on_cpu")
def test_a_checkpoint_from_other_inputs_is_not_resumed(noisy, interrupt, tmp_path):
    train = partial(noisy.finetune, pretrained=noisy.finetune(tmp_path / "start", max_steps=1), max_steps=6)
    interrupt(partial(train, tmp_path / "a"), step=3)
    noisy.finetune(tmp_path / "start", max_steps=2)
    assert fingerprint(train(tmp_path / "a")) == fingerprint(train(tmp_path / "b"))


def test_a_checkpoint_from_another_version_of_the_stage_is_not_resumed(noisy, interrupt, tmp_path, caplog):
    interrupt(partial(noisy.finetune, tmp_path / "a", max_steps=6), step=3)
    with caplog.at_level(logging.INFO):
        noisy.finetune(tmp_path / "a", max_steps=6, version=2)
    assert "starting afresh" in caplog.text


def test_rows_that_lack_labels_switch_no_head_off_and_a_stage_with_none_fails(noisy, tmp_path):
    train, dev = (Prepared(noisy.data).examples(split) for split in ("train", "dev"))
    stages = Stages(shutil.copytree(noisy.folder, tmp_path / "copy"), noisy.config)
    no_tags = {"tags": None, "gap_tags": None, "ref": None}
    for split, examples in (("train", train), ("dev", dev)):
        gappy = [replace(each, **no_tags) if each.id % 2 else replace(each, score=None) for each in examples]
        write_examples(stages.data / f"{split}.parquet", gappy)
    member = stages.finetune(tmp_path / "member", epochs=25)
    best = max(read_json(member / "curves.json")["curves"], key=lambda point: point["quality"])
    assert best["pearson"] > 0.5 and best["words_mcc"] > 0.4
    write_examples(stages.data / "train.parquet", [replace(each, **no_tags) for each in train])
    with pytest.raises(DirectQEError, match="nothing to learn from"):
        stages.finetune(tmp_path / "none", score_weight=0)


def test_a_truncated_checkpoint_is_named(noisy, interrupt, tmp_path):
    interrupt(partial(noisy.finetune, tmp_path / "a"), step=1)
    checkpoint = tmp_path / ".a.checkpoint"
    checkpoint.write_bytes(checkpoint.read_bytes()[:9000])
    with pytest.raises(DirectQEError, match=r"\.a\.checkpoint is damaged or cut short"):
        noisy.finetune(tmp_path / "a")


def test_a_non_finite_loss_stops_the_stage_and_saves_nothing(noisy, tmp_path):
    with pytest.raises(DirectQEError, match="diverged"):
        noisy.finetune(tmp_path / "member", learning_rate=1e30)
    assert not (tmp_path / "member").exists()


def test_training_stops_early_and_keeps_the_best_weights(noisy, tmp_path, monkeypatch):
    qualities, seen = iter([0.1, 0.5, 0.4, 0.3, 0.9]), []

    def validate(detector, _):
        seen.append(detector.heads["words"].weight.cpu().clone())
        return {"quality": next(qualities)}

    monkeypatch.setattr("directqe.training.detector.validate", validate)
    member = noisy.finetune(tmp_path / "member", validations=5, patience=2)
    assert [point["quality"] for point in read_json(member / "curves.json")["curves"]] == [0.1, 0.5, 0.4, 0.3]
    assert torch.equal(read_weights(member / "weights.safetensors")["heads.words.weight"], seen[1])


def test_two_processes_give_the_result_of_one(tmp_path):
    script = """
import pathlib, sys
from directqe.models import hardware
from tests.toy import Stages
hardware.has_native_bf16 = lambda device: False  # bf16's rounding would hide a small mistake
folder = pathlib.Path(sys.argv[1])
stages = Stages.prepared(folder)
for count in (2, 1):
    stages.finetune(folder / str(count), processes=count, max_steps=40, validations=4, batch_pieces=50,
                    learning_rate=1e-3)
"""
    no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=WORKFLOW_DIR, env=no_gpu, check=True, timeout=120)
    one, two = (
        [point["train_loss"] for point in read_json(tmp_path / name / "curves.json")["curves"]] for name in "12"
    )
    assert two == pytest.approx(one, rel=1e-4)
    one, two = (read_weights(tmp_path / name / "weights.safetensors")["heads.words.weight"] for name in "12")
    assert torch.allclose(one, two, atol=1e-4)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_batches_made_in_the_background_come_in_order():
    batches = list(in_background([map(torch.tensor, range(start, start + 50)) for start in range(0, 300, 50)], 2))
    assert [batch.item() for batch in batches] == list(range(300))
    assert not any(batch.is_shared() for batch in batches)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_on_a_gpu_batches_are_made_in_another_process():
    def makers_id():
        yield os.getpid()

    stream = SimpleNamespace(steps=lambda *_: makers_id(), steps_by_pool=lambda *_: [makers_id()])
    makers = [next(iter(ProcessGroup(torch.device(device)).steps(stream, None))) for device in ("cpu", "cuda")]
    assert makers[0] == os.getpid() != makers[1]


def test_a_finished_training_holds_on_to_no_network(noisy, tmp_path):
    def networks():
        gc.collect()
        return sum(type(each) is Detector for each in gc.get_objects())

    before = networks()
    noisy.finetune(tmp_path / "member", max_steps=2)
    assert networks() <= before


@pytest.mark.parametrize(("score_weight", "is_clipped"), [(1e4, True), (1e-4, False)])
def test_a_large_gradient_is_clipped_to_a_norm_of_1(noisy, tmp_path, monkeypatch, score_weight, is_clipped):
    norms, update = [], Trainer.update

    def update_and_measure(self, step, rate):
        self.loss_weights[1:] = 0  # the score's loss alone
        loss = update(self, step, rate)
        averages = [state["exp_avg"] for state in self.optimizer.state.values()]  # a tenth of the first gradient
        norms.append(10 * torch.nn.utils.get_total_norm(averages).item())
        return loss

    monkeypatch.setattr(Trainer, "update", update_and_measure)
    noisy.finetune(tmp_path / "member", max_steps=1, score_weight=score_weight)
    assert norms[0] == pytest.approx(1, rel=1e-3) if is_clipped else 0 < norms[0] < 0.01


@pytest.mark.parametrize(
    ("decay", "shares"),
    [("linear", [0.25, 0.75, 5 / 6, 1 / 2, 1 / 6]), ("inverse_sqrt", [0.25, 0.75, 0.8**0.5, (4 / 7) ** 0.5, 2 / 3])],
)
def test_the_learning_rate_warms_up_and_then_decays(noisy, tmp_path, monkeypatch, decay, shares):
    rates, update = [], Trainer.update

    def update_and_note(self, step, rate):
        loss = update(self, step, rate)
        rates.append(self.optimizer.param_groups[0]["lr"])
        return loss

    monkeypatch.setattr(Trainer, "update", update_and_note)
    noisy.finetune(tmp_path / "member", max_steps=5, warmup=0.4, decay=decay, patience=None, learning_rate=1e-3)
    assert rates == pytest.approx([1e-3 * share for share in shares])
