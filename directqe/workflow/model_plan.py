"""The inputs and settings of a model's jobs: from its pairs' prepared and pseudo data to its report."""

from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

from directqe.config.settings import Augmentation
from directqe.config.whole import ModelSettings
from directqe.pseudo.dataset import shard_paths
from directqe.storage import MANIFEST
from directqe.workflow.layout import Layout
from directqe.workflow.pair_plan import PairPlan
from directqe.workflow.settings import Settings, settings

Inputs = dict[str, Any]  # by name: a path, or a list of them, which is empty for one that the job does without


class ModelPlan:
    def __init__(self, layout: Layout, model: ModelSettings) -> None:
        self._layout, self._config, self._model, self.name = layout, layout.config, model, model.name
        self._pairs = [PairPlan(layout, name) for name in model.pairs]
        self._pseudo_pairs = [PairPlan(layout, pair.name) for pair in self._config.pseudo_pairs(model)]
        trained_on = self._config.trained_pairs(model)
        self._trained_on = [pair.name for pair in trained_on]
        self._has_train = any(pair.qe.train for pair in trained_on)
        self._has_dev = any(pair.qe.dev for pair in trained_on)
        self._weights = {pair: weight for pair, weight in model.weights.items() if weight not in (0, 1)}
        self._pretrained_backbones = layout.detector_backbones if self._pseudo_pairs else []

    def path(self, path: str) -> str:
        return self._layout.path(self.name, path)

    def _backbone_folder(self, name: str) -> str:
        return self._layout.backbone_folder(self.name, name)

    # the data

    def mixed_pairs(self) -> dict[str, str]:
        return {pair.name: pair.path("data") for pair in self._pairs}

    def mix_settings(self) -> Settings:
        model, seed = self._model, self._config.seed
        return settings("mix", identity=model.pairs, name=model.name, trained_on=self._trained_on, seed=seed)

    def _datasets(self) -> list[str]:
        return [pair.path("pseudo/_dataset.json") for pair in self._pseudo_pairs]

    def _held_out(self) -> list[str]:
        return [pair.path("pseudo_held_out.parquet") for pair in self._pseudo_pairs]

    def dev(self) -> list[str]:
        """Held-out pseudo data, for a model whose prepared data has no dev split."""
        return [] if self._has_train or self._has_dev else self._held_out()

    def rounds(self, taught_in: str | None = None) -> list[list[str]]:
        """The shards of each round, taking the pairs in turn; or a teacher's copies of them in `taught_in`."""
        pseudo, by_pair = self._config.pseudo, []
        for pair in self._pseudo_pairs:
            folder = self.path(f"{taught_in}/{pair.name}") if taught_in else pair.path("pseudo")
            by_pair.append(shard_paths(Path(folder), pseudo.rounds, pseudo.shards))
        rounds = []
        for of_each_pair in zip(*by_pair, strict=True):
            in_turn = chain.from_iterable(zip(*of_each_pair, strict=True))
            rounds.append(list(map(str, in_turn)))
        return rounds

    def teach_inputs(self, part: str) -> Inputs:
        """`part` is `train`, or `<pair>/round=<r>/shard-<k>`."""
        if part == "train":
            return {"prepared": self.path("data")}
        pair, _, shard = part.partition("/")
        return {"shard": self._layout.path(pair, f"pseudo/{shard}.parquet")}

    def start_from_as_teacher(self) -> Inputs:
        start_from, backbones = self._layout.start_from, map(self._backbone_folder, self._layout.start_members)
        return {"teacher": str(start_from) if start_from else [], "backbones": list(backbones)}

    def student_teacher(self) -> Inputs:
        if self._config.distill.teacher == "final":
            return {"assembled": self.path("model/.assembled")}
        return self.start_from_as_teacher()

    def teach_settings(self, *, distilling: bool) -> Settings:
        failures = self._config.finetune.failures if distilling else 0
        return settings("teach", keeps_labels=not distilling, failures=failures, seed=self._config.seed)

    # the detectors

    def pretraining_passes(self) -> list[list[str]]:
        return _passes(self.rounds("taught" if self._layout.start_from else None), self._config.pretrain.epochs)

    def pretrain_inputs(self, backbone: str) -> Inputs:
        layout, generator = self._layout, self._config.generator.backbone
        shares_vocabulary = self._backbone_folder(backbone) == self.path("vocabulary") and self.name in layout.pairs
        inherits = shares_vocabulary and layout.backbones[generator].kind == "scratch"
        return {
            "datasets": self._datasets(),
            "taught": list(chain(*self.rounds("taught"))) if layout.start_from else [],
            "held_out": self._held_out(),
            "prepared": self.path("data"),
            "generator": self._pairs[0].generator() if inherits else [],
            "start": self._trained_before(backbone),
            "backbone": self._backbone_folder(backbone),
        }

    def pretrain_settings(self, backbone: str) -> Settings:
        config, used = self._config, self._layout.backbone(backbone)
        return settings("pretrain", backbone=used, settings=config.pretrain, weights=self._weights, seed=config.seed)

    def predictor_passes(self) -> list[list[str]]:
        """Over pseudo data, if that is what the predictor reads."""
        predictor = self._config.predictor
        return _passes(self.rounds(), predictor.epochs) if predictor.text == "pseudo" else []

    def predictor_inputs(self, backbone: str) -> Inputs:
        reads_pseudo = self._config.predictor.text == "pseudo"
        inputs = {"prepared": self.path("data"), "backbone": self._backbone_folder(backbone)}
        return inputs | ({"datasets": self._datasets(), "held_out": self._held_out()} if reads_pseudo else {})

    def predictor_settings(self, backbone: str) -> Settings:
        config, used = self._config, self._layout.backbone(backbone)
        return settings("train_predictor", backbone=used, settings=config.predictor, seed=config.seed)

    def _trained_before(self, backbone: str) -> list[str]:
        """The member of start_from that has this name, if one has."""
        start = self._layout.start_members.get(backbone)
        return [str(start.folder)] if start else []

    def pretrained(self, backbone: str) -> str | None:
        """The detector that this run trains before it fine-tunes a member on the backbone."""
        if backbone in self._layout.predictor_backbones:
            return self.path(f"predictors/{backbone}")
        return self.path(f"pretrained/{backbone}") if backbone in self._pretrained_backbones else None

    def finetune_inputs(self, number: int) -> Inputs:
        backbone = self._layout.members[number].backbone
        return {
            "prepared": self.path("data"),
            "taught": self.path("taught/train.parquet") if self._layout.start_from else [],
            "pseudo": self._replayed_shards(backbone),
            "start": self.pretrained(backbone) or self._trained_before(backbone),
            "backbone": self._backbone_folder(backbone),
        }

    def _replayed_shards(self, backbone: str) -> list[str]:
        config = self._config
        if not (config.finetune.replay and config.pseudo.noise.teaches_risk and backbone in self._pretrained_backbones):
            return []
        return list(chain(*self.rounds("taught" if self._layout.start_from else None)))

    def finetune_settings(self, number: int) -> Settings:
        finetune, member = self._config.finetune, self._layout.members[number]
        augmentation = set(Augmentation.model_fields)
        return settings(
            "finetune",
            backbone=self._layout.backbone(member.backbone),
            settings=finetune.model_dump(exclude={"members", "backbone", *augmentation}),
            augmentation=finetune.model_dump(include=augmentation),
            weights=self._weights,
            seed=self._config.seed + number if member.seed is None else member.seed,
        )

    # the final model

    def members(self) -> dict[str, list[str]]:
        """With no training split, the pretrained detectors are the members."""
        if self._has_train:
            backbones = [member.backbone for member in self._layout.members]
            members = [self.path(f"members/{number}") for number in range(len(backbones))]
        else:
            backbones = self._pretrained_backbones
            members = [self.path(f"pretrained/{name}") for name in backbones]
        return {"members": members, "backbones": list(map(self._backbone_folder, backbones))}

    def data_inputs(self) -> Inputs:
        """What `WorkflowJob.dev` chooses from."""
        return {"prepared": self.path("data"), "pseudo_dev": self.dev()}

    def ensemble_inputs(self, *, distilled: bool = False) -> Inputs:
        start_from, student = self._layout.start_from, self._backbone_folder(self._config.distill.backbone)
        members = {"members": [self.path("distilled/student")], "backbones": [student]} if distilled else self.members()
        return members | self.data_inputs() | {"start_manifest": str(start_from / MANIFEST) if start_from else []}

    def ensemble_settings(self) -> Settings:
        chosen = self._config.model_dump(include={"thresholds", "pooled_gap_threshold"})
        return settings("ensemble", description=self._model.description, **chosen)

    def distill_inputs(self) -> Inputs:
        distill = self._config.distill
        return self.data_inputs() | {
            **self.student_teacher(),
            "pseudo": list(chain(*self.rounds("distilled/taught")))[: distill.max_shards],
            "train": self.path("distilled/taught/train.parquet") if self._has_train else [],
            "backbone": self._backbone_folder(distill.backbone),
        }

    def distill_settings(self) -> Settings:
        distill = self._config.distill
        return settings(
            "distill",
            backbone=self._layout.backbone(distill.backbone),
            settings=distill.model_dump(exclude={"enabled", "teacher", "backbone", "max_shards"}),
            weights=self._weights,
            seed=self._config.seed,
        )

    # its scores

    def before_fine_tuning(self) -> dict[str, list[str]]:
        names = self._pretrained_backbones if self._has_train else []
        pretrained = [self.path(f"pretrained/{name}") for name in names]
        return {"pretrained": pretrained, "backbones": list(map(self._backbone_folder, names))}

    def evaluate_settings(self, *, distilled: bool = False) -> Settings:
        """eval.json shows the sections of the stages that this model went through, and no others."""
        config, used = self._config, self._layout.all_settings(distilled)
        predictor_reads_pseudo = self._layout.predictor_backbones and config.predictor.text == "pseudo"
        has_pseudo = self._pseudo_pairs and (self._pretrained_backbones or predictor_reads_pseudo or distilled)
        chosen = [member.backbone for member in self._layout.members] + [config.distill.backbone] * distilled
        if has_pseudo and config.pseudo.needs_generator:
            chosen.append(config.generator.backbone)
        else:
            del used["generator"]
        used["backbones"] = {name: backbone for name, backbone in used["backbones"].items() if name in chosen}
        if not has_pseudo:
            used["pseudo"] = {"rounds": 0}
        if not self._pretrained_backbones:
            del used["pretrain"]
        if not self._has_train:
            used["finetune"] = {"members": used["finetune"]["members"]}
        if all(backbone["kind"] != "scratch" for backbone in used["backbones"].values()):
            del used["vocabulary_size"]
        if config.pooled_gap_threshold:
            used["pooled_gap_threshold"] = True
        if self._model.weights:
            used["weights"] = self._model.weights
        return settings("evaluate", description=self._model.description, settings=used, seed=config.seed)

    def encoders(self, *, distilled: bool = False) -> dict[str, str]:
        """The folder of each pretrained backbone that eval.json names."""
        backbones = self.evaluate_settings(distilled=distilled)["settings"]["backbones"]
        return {name: self._backbone_folder(name) for name, used in backbones.items() if used["kind"] == "pretrained"}

    def report_inputs(self) -> Inputs:
        pseudo_pairs = self._pseudo_pairs if self._pretrained_backbones else []
        generators = [generator for pair in pseudo_pairs for generator in pair.generator()]
        pretrained = [self.pretrained(member.backbone) for member in self._layout.members if self._has_train]
        return self.data_inputs() | {
            "evaluation": self.path("eval.json"),
            "predictions": self.path("predictions"),
            "assembled": self.path("model/.assembled"),
            "datasets": self._datasets() if pseudo_pairs else [],
            "trained": list(dict.fromkeys(filter(None, [*generators, *pretrained, *self.members()["members"]]))),
        }

    def benchmarks(self) -> list[str]:
        """Where Snakemake times each job of the current config, in the order of the stages."""
        layout = self._layout
        jobs = [(pair.name, "prepare") for pair in self._pairs] + [(self.name, "mix"), (self.name, "train_vocabulary")]
        jobs += [(pair.name, job) for pair in self._pseudo_pairs for job in pair.pseudo_jobs()]
        taught = [*chain(*self.rounds("taught")), self.path("taught/train.parquet")] if layout.start_from else []
        model_jobs = [f"teach/{Path(file).relative_to(self.path('taught')).with_suffix('')}" for file in taught]
        model_jobs += [f"pretrain-{name}" for name in self._pretrained_backbones]
        model_jobs += [f"train_predictor-{name}" for name in layout.predictor_backbones]
        model_jobs += [*(f"finetune-{number}" for number in range(len(layout.members))), "ensemble", "evaluate"]
        jobs += [(self.name, job) for job in model_jobs]
        return [layout.path(owner, f"benchmarks/{job}.tsv") for owner, job in jobs]


def _passes(rounds: list[list[str]], epochs: int | None) -> list[list[str]]:
    """Each pass takes the next round. With more passes than rounds, the rounds repeat."""
    return list(islice(cycle(rounds), epochs or len(rounds)))
