import os
import shlex
from pathlib import Path

import pytest
from hypothesis import settings

from directqe.machine import FIXED_THREADS
from tests.running import STORED_RUN, snakemake

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a file or the offline run go to one worker, so that their fixtures are made once."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("offline" if "offline" in item.fixturenames else item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """Commands note their outputs in the state folder, and tests of exactness need threads that stay."""
    os.environ[FIXED_THREADS] = "1"
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def on_cpu(monkeypatch):
    """A GPU adds in no fixed order, has no int8, and has its batches made in other processes."""
    import torch

    monkeypatch.setattr("directqe.models.hardware.best_device", lambda: torch.device("cpu"))


@pytest.fixture(scope="session")
def mirror():
    if not Path(folder := os.environ.get("DIRECTQE_MIRROR", "-")).is_dir():
        pytest.skip("set DIRECTQE_MIRROR to a folder that mirrors the WMT data")
    return Path(folder)


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    from tests.toy import Stages

    return Stages.prepared(tmp_path_factory.mktemp("scratch"))


@pytest.fixture(scope="session")
def pretrained(tmp_path_factory):
    from tests.toy import Stages, write_encoder

    folder = tmp_path_factory.mktemp("pretrained")
    write_encoder(folder / "encoder")
    return Stages.prepared(folder, folder / "encoder")


@pytest.fixture(scope="session", params=["scratch", "pretrained"])
def stages(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def generator(stages):
    return stages.generator(stages.folder / "generator", epochs=12)


@pytest.fixture(scope="session")
def offline(tmp_path_factory):
    """A folder in which the offline preset has run through Snakemake, with no network. Tests only read it."""
    folder = tmp_path_factory.mktemp("it's a $folder")
    snakemake(
        folder, "--cores", 8, "all", "--configfile", "configs/offline.yaml", env=os.environ | {"HF_HUB_OFFLINE": "1"}
    )
    return folder


@pytest.fixture(scope="session")
def results(offline):
    return offline / "results/offline/en-zh"


@pytest.fixture(scope="session")
def model(results):
    import directqe

    return directqe.load(results / "model")


@pytest.fixture(scope="session")
def multilingual():
    import directqe

    try:
        return directqe.load()
    except directqe.DirectQEError as error:
        if "could not be downloaded" not in str(error):
            raise
        pytest.skip("the shipped model's encoder can't be downloaded here")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def command(tmp_path, monkeypatch, caplog):
    """Runs directqe in tmp_path, in-process to spare starting torch. MODEL is a stored toy model for en-de."""
    from typer.testing import CliRunner

    from directqe.cli.main import app

    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO", "directqe")

    def command(line, model=STORED_RUN / "results/en-de/model", **options):
        arguments = [str(model) if word == "MODEL" else word for word in shlex.split(line)]
        done = CliRunner().invoke(app, arguments, catch_exceptions=False, **options)
        assert done.exit_code == 0, done.output
        return done

    return command
