"""A toy language pair, in which each source word has one translation, and the stages run on it in-process."""

import random
from dataclasses import dataclass
from pathlib import Path

from directqe.assembly.assemble import assemble
from directqe.config.loading import load_config
from directqe.config.settings import Augmentation, Runtime
from directqe.config.whole import Config
from directqe.data.prepare import prepare
from directqe.models.importing import import_encoder
from directqe.pseudo.dataset import shard_paths
from directqe.pseudo.fit import fit
from directqe.pseudo.generate import generate
from directqe.training.detector import finetune, pretrain
from directqe.training.generator import train_generator
from directqe.training.stage import Job
from directqe.training.vocabulary import train_vocabulary

SOURCE = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
TARGET = "eins zwei drei vier fuenf sechs sieben acht neun zehn elf zwoelf".split()  # noqa: SIM905


def triples(count, seed):
    """(source, MT, post-edit). An error is a word that the source does not ask for."""
    chance = random.Random(seed)
    for _ in range(count):
        meant, rate = chance.sample(range(12), chance.randint(3, 6)), chance.random() * 0.7
        wrong = [word for word in range(12) if word not in meant]
        said = [chance.choice(wrong) if chance.random() < rate else word for word in meant]
        yield tuple(
            " ".join(["X", *(words[i] for i in each)])
            for words, each in ((SOURCE, meant), (TARGET, said), (TARGET, meant))
        )


def write_data(folder, parallel=1200, train=600):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "parallel.tsv").write_text("".join(f"{src}\t{pe}\n" for src, _, pe in triples(parallel, 0)))
    for seed, (split, count) in enumerate({"train": train, "dev": 100, "test": 100}.items(), start=1):
        (folder / f"{split}.tsv").write_text(
            "src\tmt\tpe\n" + "".join("\t".join(row) + "\n" for row in triples(count, seed))
        )


def pair(folder, **changes):
    qe = {split: str(folder / f"{split}.tsv") for split in ("train", "dev", "test")}
    return {"name": "en-de", "parallel": [{"tsv": str(folder / "parallel.tsv")}], "qe": qe} | changes


def settings(folder, encoder=None, dropout=0.0):
    scratch = {"kind": "scratch", "width": 48, "feed_forward": 96, "layers": 1, "heads": 4, "learning_rate": 5e-3}
    backbone = {"kind": "pretrained", "name": str(encoder), "learning_rate": 2e-3} if encoder else scratch
    return {
        "pairs": [pair(folder)],
        "vocabulary_size": 200,
        "backbones": {"toy": backbone | {"dropout": dropout}},
        "generator": {"backbone": "toy", "epochs": 2, "batch_pieces": 512},
        "pseudo": {"rounds": 2, "shards": 2},
        "pretrain": {"batch_pieces": 512},
        "finetune": {"members": [{"backbone": "toy"}], "epochs": 2, "batch_pieces": 512},
    }


def write_encoder(folder):
    """A small BERT with random weights, as a local Hugging Face folder."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    subwords = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "X", *SOURCE, *TARGET]
    BertTokenizer({subword: i for i, subword in enumerate(subwords)}, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
    torch.manual_seed(0)
    BertForMaskedLM(BertConfig(vocab_size=len(subwords), initializer_range=0.1, **sizes)).save_pretrained(folder)


@dataclass
class Stages:
    """Each method runs one stage, with `changes` to its settings, and gives its output."""

    folder: Path
    config: Config

    @classmethod
    def prepared(cls, folder, encoder=None, dropout=0.0, own_mt=False, **of_pair):
        write_data(folder)
        files = {side: str(folder / f"parallel.{side}") for side in ("src", "mt", "tgt")}
        for path, lines in zip(files.values(), zip(*triples(1200, 0), strict=True), strict=True):
            Path(path).write_text("\n".join(lines))
        own = {"pairs": [pair(folder, **({"parallel": [files]} if own_mt else {}), **of_pair)]}
        stages = cls(folder, load_config(settings(folder, encoder, dropout) | own))
        config = stages.config
        prepare(
            pair=config.pairs[0],
            settings=config.prepare,
            seed=1,
            needs_parallel=True,
            downloads=folder,
            out=stages.data,
        )
        fit(prepared=stages.data, edits=config.pseudo.edits, out=folder / "fitted")
        if encoder:
            import_encoder(name=str(encoder), out=stages.backbone)
        else:
            train_vocabulary(prepared=stages.data, size=config.vocabulary_size, out=stages.backbone)
        return stages

    @property
    def data(self):
        return self.folder / "data"

    @property
    def backbone(self):
        return self.folder / "backbone"

    def _train(self, stage, out, base, changes, **inputs):
        runtime = Runtime(gpus=changes.pop("processes", 1), checkpoint_minutes=changes.pop("minutes", 60))
        job = Job(out, runtime=runtime, version=changes.pop("version", 1))
        backbone = self.config.backbones["toy"].model_copy(update=changes.pop("backbone", {}))
        stage(
            backbone_folder=self.backbone,
            backbone=backbone,
            settings=base.model_copy(update=changes),
            seed=1,
            job=job,
            **inputs,
        )
        return out

    def generator(self, out, **changes):
        return self._train(train_generator, out, self.config.generator, changes, prepared=self.data)

    def generate(self, generator, out, pairs="parallel", **place):
        inputs = {
            "pairs": pairs,
            "fitted": self.folder / "fitted",
            "generator": generator,
            "backbone_folder": self.backbone,
        }
        generate(**inputs, prepared=self.data, noise=self.config.pseudo.noise, seed=1, out=out, **place)
        return out

    def pretrain(self, generator, out, **changes):
        rounds = shard_paths(out.parent / "pseudo", 2, 1)
        for round, paths in enumerate(rounds):
            self.generate(generator, paths[0], round=round)
        held_out = self.generate(generator, out.parent / "held_out.parquet", "held_out")
        inputs = {"passes": rounds * (changes.get("epochs", 2) // 2), "held_out": [held_out], "prepared": self.data}
        inputs |= {"weights": {}, "start": None, "generator": generator}
        return self._train(pretrain, out, self.config.pretrain, changes, **inputs)

    def assemble(self, members, out, start_from=None):
        data = {"prepared": self.data, "dev": [self.data / "dev.parquet"]}
        backbones = [self.backbone] * len(members)
        assemble(members=members, backbone_folders=backbones, start_from=start_from, description="", out=out, **data)
        return out

    def finetune(self, out, pretrained=None, train=None, **changes):
        inputs = {"train": train or self.data / "train.parquet", "dev": [self.data / "dev.parquet"], "weights": {}}
        inputs |= {"start": pretrained, "augmentation": Augmentation(failures=changes.pop("failures", 0.05))}
        return self._train(finetune, out, self.config.finetune, changes, **inputs)
