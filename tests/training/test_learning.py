from dataclasses import replace

import torch

from directqe.config.loading import load_config
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.models.backbone import read_weights
from directqe.models.detector import Detector
from directqe.models.generator import Generator, collate_masked, encode_references
from directqe.training import generator as generator_stage
from directqe.training.stream import Position, Stream
from directqe.training.validation import validate
from tests.toy import settings


def test_the_generator_uses_the_source(stages, generator):
    network, pairs = Generator.load(generator, stages.backbone), Prepared(stages.data).examples("held_out")
    vocabulary = network.backbone.vocabulary

    def loss(pairs):
        batch = collate_masked(encode_references(pairs, vocabulary), vocabulary, stages.config.generator, [0])
        return generator_stage.validate(network, [batch])["dev_loss"]

    mismatched = [replace(pair, src=other.src) for pair, other in zip(pairs, [*pairs[1:], pairs[0]], strict=True)]
    assert loss(pairs) < 0.5 * loss(mismatched)


def test_the_detector_learns_from_pseudo_data_and_then_from_real_labels(stages, generator, tmp_path):
    """From the generator's errors alone: models this small learn words more slowly beside changes of meaning."""
    pseudo = stages.config.pseudo.model_copy(update={"meaning": 0, "fragments": 0, "restyle": False})
    stages = replace(stages, config=stages.config.model_copy(update={"pseudo": pseudo}))
    test = Prepared(stages.data).examples("test")
    before = Detector.load(stages.pretrain(generator, tmp_path / "pretrained", epochs=30), stages.backbone)
    after = Detector.load(stages.finetune(tmp_path / "member", tmp_path / "pretrained", epochs=4), stages.backbone)
    assert (before.trained, after.trained) == (["hter", "words", "gaps", "source"],) * 2
    assert validate(before, test)["words_mcc"] > 0.4
    held_out = list(ExampleFile(tmp_path / "held_out.parquet"))  # the toy's real MT has no omissions
    assert validate(before, held_out)["gaps_mcc"] > 0.5
    scores = validate(after, test)
    assert scores["pearson"] > 0.7 and scores["words_mcc"] > 0.7


def test_a_scratch_detector_starts_from_the_generators_embeddings(scratch, tmp_path):
    generator = scratch.generator(tmp_path / "generator", max_steps=2)
    pretrained = scratch.pretrain(generator, tmp_path / "pretrained", max_steps=0)
    ours, theirs = (
        read_weights(each / "weights.safetensors")["backbone.embeddings"] for each in (pretrained, generator)
    )
    assert torch.equal(ours, theirs)
    backbone = Detector.load(pretrained, scratch.backbone).backbone
    backbone.inherit_embeddings(theirs[:, :24])
    assert torch.equal(backbone.embeddings, torch.cat([theirs[:, :24]] * 2, dim=1))


def test_frozen_embeddings_are_not_stored_again(pretrained, tmp_path):
    weights = read_weights(pretrained.finetune(tmp_path / "member", max_steps=1) / "weights.safetensors")
    frozen = read_weights(pretrained.backbone / "embeddings.safetensors")["words"]
    assert frozen.shape not in {each.shape for each in weights.values()}


def test_each_pass_of_a_stream_reads_its_own_files_once_in_a_new_order(scratch, tmp_path):
    vocabulary = Generator.load(scratch.generator(tmp_path / "g", max_steps=0), scratch.backbone).backbone.vocabulary
    parallel, held_out = scratch.data / "parallel.parquet", scratch.data / "held_out.parquet"
    stream = Stream(
        passes=[[parallel], [held_out], [parallel]],
        encode=lambda pairs, _: encode_references(pairs, vocabulary),
        collate=lambda windows, epoch: [(epoch, window.example.id) for window in windows],
        batch_pieces=256,
        seed=1,
    )
    rows = [row for step in stream.steps(Position()) for row in step.batch]
    first, second, third = ([id for epoch, id in rows if epoch == wanted] for wanted in range(3))
    assert sorted(first) == sorted(third) == [pair.id for pair in Prepared(scratch.data).examples("parallel")]
    assert sorted(second) == [pair.id for pair in Prepared(scratch.data).examples("held_out")]
    assert first != third


def test_the_papers_noise_leaves_the_gap_head_untrained(scratch, tmp_path):
    paper = replace(scratch, config=load_config(settings(scratch.folder) | {"pseudo": {"kind": "masking"}}))
    pretrained = paper.pretrain(paper.generator(tmp_path / "generator", max_steps=1), tmp_path / "out", max_steps=1)
    assert Detector.load(pretrained, paper.backbone).trained == ["hter", "words"]
