import os
import random
import resource
from contextlib import contextmanager

import pytest
import torch

from directqe import DirectQEError
from directqe.data.parquet import ExampleFile, write_examples
from directqe.example import Example
from directqe.models.backbone import write_weights
from directqe.outputs import together
from directqe.storage import atomic, write_json
from directqe.training.checkpoint import Checkpoint

EXAMPLES = [Example(id=i, src=[str(random.Random(i).random())], mt=["a"], tags=[i % 2 == 0]) for i in range(2500)]


@contextmanager
def disk_with_room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def save_weights(path):
    with atomic(path) as draft:
        write_weights(draft, {"weights": torch.rand(10_000)})


@pytest.mark.parametrize(
    "save",
    [
        lambda path: write_examples(path, EXAMPLES),
        lambda path: write_json(path, {"text": "x" * 50_000}),
        lambda path: Checkpoint(path, "", 0).save({"weights": torch.rand(10_000)}),
        save_weights,
    ],
)
def test_a_full_disk_is_a_clear_error_and_keeps_the_old_file(write, tmp_path, save):
    path = write("file", "old")
    with pytest.raises(DirectQEError, match="could not be written"), disk_with_room_for(5000):
        save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_examples_come_back_whole_and_by_range(tmp_path):
    write_examples(tmp_path / "shard", EXAMPLES)
    file = ExampleFile(tmp_path / "shard")
    assert list(file) == EXAMPLES
    assert [i for table in file.tables(990, 2003) for i in table["id"].to_pylist()] == list(range(990, 2003))


@pytest.mark.parametrize("harm", [lambda data: data[:-100], lambda data: data[:5000] + b"????" + data[5004:]])
def test_a_damaged_shard_is_named(tmp_path, harm):
    write_examples(path := tmp_path / "shard", EXAMPLES)
    path.write_bytes(harm(path.read_bytes()))
    with pytest.raises(DirectQEError, match="shard is damaged or cut short"):
        list(ExampleFile(path))


def test_a_shard_of_a_newer_format_is_refused(tmp_path, monkeypatch):
    write_examples(tmp_path / "shard", EXAMPLES)
    monkeypatch.setattr("directqe.storage.FORMAT_VERSION", 0)
    with pytest.raises(DirectQEError, match=r"format version 2.*Upgrade"):
        ExampleFile(tmp_path / "shard")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with together() as outputs:
        outputs.text(pipe).write("text")
    assert os.read(reader, 9) == b"text" and pipe.is_fifo()
