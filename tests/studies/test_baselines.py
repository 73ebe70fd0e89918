from dataclasses import replace

import pytest
import torch

import directqe
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.models.baselines.nmt import mismatch
from directqe.models.batches import collate, encode
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.storage import read_json
from directqe.studies.predictor import train_predictor
from directqe.studies.states import word_states
from directqe.training.stage import Job
from directqe.training.validation import validate

SOURCE = ["X", "one", "two", "three"]


def with_estimator(stages):
    backbone = stages.config.backbones["toy"].model_copy(update={"estimator": 16})
    return replace(stages, config=stages.config.model_copy(update={"backbones": {"toy": backbone}}))


def untrained(stages):
    torch.manual_seed(0)
    return new_backbone(stages.config.backbones["toy"], stages.backbone).eval()


def predictor(stages, out, **changes):
    settings = stages.config.predictor.model_copy(update={"batch_pieces": 512} | changes)
    backbone = {"backbone": stages.config.backbones["toy"], "backbone_folder": stages.backbone}
    train_predictor(prepared=stages.data, pseudo=[], held_out=[], **backbone, settings=settings, seed=1, job=Job(out))
    return out


@pytest.mark.parametrize("place", range(3))
def test_the_predictor_sees_the_source_and_every_word_but_the_one_it_predicts(scratch, place):
    backbone, mt = untrained(with_estimator(scratch)), ["eins", "zweidrei", "vier"]

    def logits(changed, word, src=SOURCE):
        example = Example(src=src, mt=[word if i == changed else each for i, each in enumerate(mt)])
        batch = collate(encode([example], backbone.vocabulary), backbone.vocabulary)
        return backbone.predict(batch).logits[batch.word_of_subword[batch.in_words] == place][0]

    usual = logits(None, None)
    assert len(backbone.vocabulary.word("zweidrei").subwords) > 1
    for word in ("acht", "zwei", "zweielfneun"):  # of any number of subwords
        assert [torch.allclose(logits(i, word), usual, atol=1e-4) for i in range(3) if word != mt[i]] == [
            i == place for i in range(3)
        ]
    assert not torch.allclose(logits(None, None, ["X", "ten"]), usual, atol=1e-4)


def test_mismatch_features():
    features = mismatch(torch.tensor([[5.0, 10, 0], [5, 10, 0]]), torch.tensor([0, 1]))
    assert features.tolist() == [[1, 2, -1, 0], [2, 2, 0, 1]]


@pytest.mark.parametrize("change", [lambda stages: stages, with_estimator])
def test_batch_mates_change_neither_outputs_nor_hidden_states(stages, change):
    backbone, examples = untrained(change(stages)), Prepared(stages.data).examples("dev")[:6]
    vocabulary, cpu = backbone.vocabulary, torch.device("cpu")
    together = backbone(collate(encode(examples, vocabulary), vocabulary))
    for row, example in zip(together, examples, strict=True):
        (alone,) = backbone(collate(encode([example], vocabulary), vocabulary))
        assert torch.allclose(row[: len(alone)], alone, atol=1e-4)
    states = [torch.from_numpy(word_states(backbone, [each], cpu)) for each in examples]
    assert [each.shape[1] for each in states] == [len(each.mt) for each in examples]
    assert torch.allclose(torch.cat(states, 1), torch.from_numpy(word_states(backbone, examples, cpu)), atol=1e-4)


def test_a_baseline_learns_and_joins_a_detector_in_an_ensemble(stages, tmp_path):
    baseline, start = with_estimator(stages), None
    if stages.config.backbones["toy"].kind == "scratch":
        start = predictor(baseline, tmp_path / "predictor", epochs=8)
        assert read_json(start / "curves.json")["curves"][-1]["dev_loss"] < 1  # a guess among 12 words has 2
        assert Detector.load(start, stages.backbone).trained == []
    members = [baseline.finetune(tmp_path / "a", start, epochs=3 if start else 50), stages.finetune(tmp_path / "b")]
    scores = validate(Detector.load(members[0], stages.backbone), Prepared(stages.data).examples("test"))
    assert scores["pearson"] > 0.5 and scores["words_mcc"] > 0.5
    stages.assemble(members, tmp_path / "model")
    good, bad = directqe.load(tmp_path / "model").predict(
        [" ".join(SOURCE)] * 2, ["X eins zwei drei", "X elf acht neun"]
    )
    assert good["score"] < bad["score"]
