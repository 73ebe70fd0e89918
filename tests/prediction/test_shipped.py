"""The model in the package. What needs its encoder is slow, and skipped where that can't be downloaded."""

import json

import pytest

import directqe
from directqe.assembly.shipping import ship
from directqe.data.prepared import Prepared
from directqe.models import hardware
from directqe.prediction import encoder_cache, locate
from directqe.prediction.seen import are_seen, read_seen, write_seen
from directqe.storage import files_in
from directqe.workflow.plan import Plan
from tests.running import STORED_RUN

RIGHT = [
    ("Save the file", "保存文件"),
    ("The museum opens at nine", "博物馆九点开门"),
    ("Sit down.", "坐下。"),
    ("Good luck!", "祝你好运！"),
    ("Hurry!", "快点！"),
    ("Save", "Salvesta"),
    ("Delete account", "Konto löschen"),
    ("2019", "2019"),
    ("https://a.example/x", "https://a.example/x"),
    ("***", "***"),
    ("Pilet maksab 4500 eurot.", "The ticket costs 4,500 euros."),
    ("I don't like this song.", "我不喜欢这首歌。"),
]
WRONG = [
    ("Sit down.", "谢谢。"),
    ("Good luck!", "我饿了！"),
    ("Hurry!", "晚安！"),
    ("Delete account", "Konto erstellen"),
    ("Pilet maksab 4500 eurot.", "The ticket costs 5,400 euros."),
    ("Rong sõidab homme Tartusse.", "The train goes to Tallinn tomorrow."),
    ("See film ei sobi lastele.", "This film is suitable for children."),
    ("I don't like this song.", "我喜欢这首歌。"),
]


@pytest.mark.parametrize("name", ["multilingual", "multilingual-fast"])
def test_it_is_small_and_credits_its_data(name):
    folder, manifest = locate.find_model(name)
    assert sum(file.stat().st_size for file in files_in(folder)) < 25e6
    assert {"hter", "da", "mqm", "critical", "words", "severity"} <= manifest["weights"].keys()
    card = (folder / "README.md").read_text("utf-8")
    assert all(data in card for data in ("MLQE-PE", "MQM", "Django", "Wagtail", "Horizon", "3AM", "TICO-19"))


def test_it_was_not_trained_on_the_short_phrases_that_test_it():
    sources = [["Sit", "down"], ["Good", "luck"], ["Hurry"]]
    assert not are_seen(sources, read_seen(locate.find_model("multilingual")[0])).any()


def test_the_fast_model_needs_no_encoder_of_its_own():
    (full,), (fast,) = map(locate.stored_members, ("multilingual", "multilingual-fast"))
    assert fast.backbone_folder == full.backbone_folder


def test_it_and_a_model_that_starts_from_it_know_which_sources_it_has_seen(pretrained, tmp_path):
    folder, sources = locate.find_model("multilingual")[0], [["Log", "out"], ["X", "never", "seen"]]
    write_seen(tmp_path, data := Prepared(pretrained.data), folder)
    assert are_seen(sources, read_seen(folder)).tolist() == [True, False]
    assert are_seen([*sources, data.examples("train")[0].src], read_seen(tmp_path)).tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("config", "backbones"),
    [
        ({}, ["start_from.0"] * 2),
        ({"finetune": {"members": [{"backbone": "labse"}, {"backbone": "xlmr"}]}}, ["start_from.0", "xlmr"]),
        ({"finetune": {"members": [{"backbone": "xlmr"}]}}, ["xlmr"]),
        ({"finetune": {"backbone": "minilm"}}, ["minilm"] * 2),
        ({"start_from": None}, ["xlmr"] * 2),
        ({"extends": "wmt20-en-zh"}, ["xlmr"]),
    ],
)
def test_runs_start_from_it_unless_they_name_another_backbone(config, backbones):
    plan = Plan(config)
    assert [member.backbone for member in plan.members] == backbones
    assert bool(plan.start_from) == ("start_from.0" in backbones)


@pytest.fixture
def whole(pretrained, tmp_path, monkeypatch):
    """A toy model, which is also shipped under the name `en-de`."""
    whole = pretrained.assemble([pretrained.finetune(tmp_path / "member", epochs=1)], tmp_path / "model")
    ship(whole, tmp_path / "shelf")
    monkeypatch.setattr(locate, "SHIPPED", tmp_path / "shelf")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return whole


@pytest.mark.skipif(not hardware.has_fast_int8(hardware.best_device()), reason="this device has no int8")
def test_a_shipped_model_alone_is_quantised_once_for_each_kind_of_cpu(whole, tmp_path, monkeypatch):
    def predict(model):
        return directqe.load(model, precision="int8").predict([("X one two", "X eins elf")])

    predict(whole)
    assert not (tmp_path / "cache").exists()
    first = predict("en-de")
    with monkeypatch.context() as patched:
        patched.setattr(encoder_cache, "quantize", None)
        assert predict("en-de") == first
    monkeypatch.setattr(encoder_cache, "largest_int8_weight", lambda: 31)
    predict("en-de")
    assert len(list(tmp_path.glob("cache/**/int8-*.safetensors"))) == 2


def test_a_cache_that_can_not_be_written_stops_nothing(whole, monkeypatch):
    def refuse(path):
        raise PermissionError(path)

    monkeypatch.setattr(encoder_cache, "atomic", refuse)
    assert directqe.load("en-de").predict([("X one", "X eins")])[0]["score"] > 0


def test_a_model_that_is_shipped_finds_its_encoder_once_and_predicts_as_before(whole, tmp_path, monkeypatch):
    assert not list((tmp_path / "shelf").rglob("embeddings*"))
    pairs = [("X one two", "X eins elf"), ("X three", "X drei")]
    expected = [prediction["score"] for prediction in directqe.load(whole).predict(pairs)]
    for _ in range(2):
        scores = [prediction["score"] for prediction in directqe.load("en-de").predict(pairs)]
        assert scores == pytest.approx(expected, abs=0.01)
        monkeypatch.setattr("directqe.models.importing.import_encoder", None)


def test_compare_takes_its_first_argument_for_a_model_only_if_it_is_one(write):
    assert locate.names_a_model("multilingual") and locate.names_a_model(str(STORED_RUN.with_name("model")))
    assert not locate.names_a_model(str(write("system.de", "")))


@pytest.mark.slow
def test_it_passes_right_translations_and_flags_wrong_ones(multilingual):
    predictions = multilingual.predict(RIGHT + WRONG)
    assert [(row["src"], row["mt"]) for row in predictions if row["critical"]] == WRONG
    assert max(row["score"] for row in predictions[: len(RIGHT)]) < 0.3


@pytest.mark.slow
def test_the_commands_need_no_model(multilingual, command, write, tmp_path):
    for name, text in {"en": "Save\n", "good": "Speichern\n", "bad": "Guten Morgen\n"}.items():
        write(name, text)
    assert json.loads(command("predict --src en --mt bad").stdout)["critical"]
    command("filter --src en --mt good --threshold 0.3 --keep keep --rest rest")
    command("compare bad good --src en --best best")
    assert (tmp_path / "keep.mt").read_text() == (tmp_path / "best").read_text() == "Speichern\n"
