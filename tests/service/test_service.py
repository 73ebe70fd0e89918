import json
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

import pytest
from fastapi.testclient import TestClient

import directqe
from directqe.models.detector import Detector
from directqe.service import app, guards
from tests import toy
from tests.running import STORED_RUN

MODEL = STORED_RUN / "results/en-de/model"
BODY = {"sources": ["one 45 two"], "translations": ["eins 54 zwei"]}


@pytest.fixture(scope="module")
def model():
    return directqe.load(MODEL)


@pytest.fixture
def client(model):
    with TestClient(app.create_app(model), "http://localhost") as client:
        yield client


@pytest.fixture
def held(monkeypatch):
    """The detector waits until this event is set. Its `batches` has the size of each that reached it."""
    release, detect = threading.Event(), Detector.detect
    release.batches = []

    def detect_later(detector, examples):
        release.batches.append(len(examples))
        release.wait(30)
        return detect(detector, examples)

    monkeypatch.setattr(Detector, "detect", detect_later)
    yield release
    release.set()


def wait_for_queue(client, segments):
    for _ in range(1000):
        if client.get("/health").json()["queued_segments"] == segments:
            return
        time.sleep(0.01)
    raise AssertionError("the requests never arrived")


def test_an_answer_is_that_of_pythons_predict(client, model):
    options = {"pair": "en-de", "glossary": {"two": "zwo"}, "threshold": 1}
    (answer,) = client.post("/predict", json=BODY | options).json()["predictions"]
    assert [answer] == model.predict(**BODY, **options) and answer["verdict"] == "review"
    assert "verdict" in client.get("/openapi.json").json()["components"]["schemas"]["Prediction"]["properties"]


def test_requests_share_a_batch_and_each_gets_its_own_scores(client, model, held):
    sources, translations, _ = zip(*toy.triples(24, 5), strict=True)
    bodies = [{"sources": sources[at : at + 2], "translations": translations[at : at + 2]} for at in range(0, 24, 2)]
    with ThreadPoolExecutor(len(bodies)) as pool:
        answers = pool.map(lambda body: client.post("/predict", json=body).json()["predictions"], bodies)
        wait_for_queue(client, 24)
        held.set()
        served = [prediction for answer in answers for prediction in answer]
    assert max(held.batches) > 2
    for ours, theirs in zip(served, model.predict(sources, translations), strict=True):
        assert [ours["score"], *ours["probs"]] == pytest.approx([theirs["score"], *theirs["probs"]], abs=1e-3)


@pytest.mark.parametrize(("module", "limit"), [(app, "MAX_QUEUED_SEGMENTS"), (guards, "MAX_REQUESTS")])
def test_a_full_queue_refuses_at_once_and_recovers(client, held, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/predict", json=BODY)
        wait_for_queue(client, 1)
        refused = client.post("/predict", json=BODY)
        held.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert first.result().status_code == client.post("/predict", json=BODY).status_code == 200


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b"{", 422, "JSON"),
        (json.dumps(BODY | {"translations": []}), 422, "1 translations, one for each source"),
        (json.dumps(BODY | {"sources": ["a"] * 257}), 422, "at most 256"),
        (json.dumps(BODY | {"sources": ["a " * 2001]}), 422, "2000 words"),
        (json.dumps(BODY | {"sources": ["\ud800"]}), 422, "surrogate|unicode"),
        (json.dumps(BODY | {"glossary": "terms.csv"}), 422, "glossary"),
        (json.dumps(BODY | {"threshold": 30}), 422, "from 0 to 1"),
        (b" " * (guards.MAX_BODY_BYTES + 1), 413, "1,048,576 bytes"),
        (iter([b" " * guards.MAX_BODY_BYTES, b" "]), 413, "1,048,576 bytes"),
    ],
    ids=["no JSON", "uneven", "many", "long", "no text", "a file", "threshold", "large", "large in chunks"],
)
def test_bad_input_is_named(client, content, status, message):
    answer = client.post("/predict", content=content, headers={"content-type": "application/json"})
    assert answer.status_code == status and re.search(message, answer.json()["detail"])


def test_a_token_is_checked_and_without_one_the_host_is(model, client):
    guarded = TestClient(app.create_app(model, "secret"))
    headers = ({}, {"authorization": "Bearer wrong"}, {"authorization": "Bearer secret"})
    assert [guarded.post("/predict", json=BODY, headers=given).status_code for given in headers] == [401, 401, 200]
    assert guarded.get("/health").status_code == 200
    assert client.post("/predict", json=BODY, headers={"host": "elsewhere.example"}).status_code == 403


def test_another_address_than_loopback_needs_a_token(command, monkeypatch):
    monkeypatch.delenv("DIRECTQE_TOKEN", raising=False)
    with pytest.raises(directqe.DirectQEError, match="DIRECTQE_TOKEN"):
        command("serve MODEL --host 0.0.0.0")


def test_the_command_serves_on_loopback():
    command = [sys.executable, "-c", "from directqe.cli.main import main; main()", "serve", MODEL, "--port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"DIRECTQE_TOKEN": ""}
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/predict", server.stderr.readline())[0]
            with urlopen(Request(address, json.dumps(BODY).encode(), {"content-type": "application/json"})) as answer:
                assert json.load(answer)["predictions"][0]["critical"]
        finally:
            server.terminate()
