"""From the config to what the rules need: each job's input paths, and just the settings that shape its result."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from directqe.config.loading import load_config
from directqe.config.pairs import Location, Pair
from directqe.data.locations import data_files, download_name
from directqe.errors import DirectQEError
from directqe.pseudo.dataset import shard_paths

# Raise a stage's version when a change to the code should rerun it. That discards its checkpoints too.
VERSIONS = {
    "fetch": 1,
    "prepare": 2,
    "import_encoder": 3,
    "train_vocabulary": 1,
    "train_generator": 1,
    "generate": 4,
    "collect": 2,
    "pretrain": 1,
    "train_predictor": 1,
    "finetune": 3,
    "ensemble": 3,
    "distill": 3,
    "evaluate": 2,
    "study": 1,
    "report": 1,
}

Settings = dict[str, Any]


def settings(stage: str, **values: Any) -> Settings:
    """A rule's one param: all but its inputs that shapes its result.

    The stage is called with `values`, except `identity`, which stands for arguments that hold paths or URLs.
    """
    plain: Settings = to_jsonable_python({"stage": stage, "version": VERSIONS[stage], **values})
    return plain


class Plan:
    """A method that takes `w` is a rule's input or params function, and `w` is the job's wildcards."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        self.config = config = load_config(overrides)
        self.results = Path(config.results_dir).expanduser().as_posix()
        self.downloads = f"{self.results}/_downloads"
        self.pairs = {pair.name: pair for pair in config.pairs}
        self.targets = ["eval.json", "report.html", *(["distilled/eval.json"] if config.distill.enabled else [])]
        self.fetched = {download_name(location): location for pair in config.pairs for location in pair.locations}
        self._member_backbones = [member.backbone for member in config.finetune.members]
        used = {name: config.backbones[name] for name in self._member_backbones}  # each is pretrained once
        self._detector_backbones = [name for name, backbone in used.items() if not backbone.estimator]
        self._predictor_backbones = [
            name for name, backbone in used.items() if backbone.estimator and backbone.kind == "scratch"
        ]
        self.uses_sample = all(
            location.url.startswith("sample/") for pair in config.pairs for location in pair.locations
        )

    def path(self, w: Any, path: str) -> str:
        return f"{self.results}/{w.pair}/{path}"

    # fetch and prepare

    def archive(self, w: Any) -> list[str]:
        location = self.fetched[w.name]
        return [] if location.is_remote else _existing([Path(location.url).expanduser()])

    def data(self, w: Any) -> list[str]:
        pair, paths = self.pairs[w.pair], []
        for location in pair.locations:
            name = download_name(location)
            paths += [f"{self.downloads}/{name}"] if name else self._files(pair, location)
        return paths

    def _files(self, pair: Pair, location: Location) -> list[str]:
        try:
            return _existing(data_files(pair, location, Path(self.downloads)))
        except DirectQEError as error:
            sys.exit(f"Error: {error}")

    def prepare_settings(self, w: Any) -> Settings:
        config, pair = self.config, self.pairs[w.pair]
        files = [Path(path).name for path in self.data(w) if not path.startswith(self.downloads)]
        return settings(
            "prepare",
            identity=[_without_folders(pair.model_dump(exclude={"description"})), files],
            settings=config.prepare,
            seed=config.seed,
            needs_parallel=bool(config.pseudo.rounds or self._predictor_backbones),
        )

    # backbones

    def backbone_folder(self, w: Any, name: str) -> str:
        is_scratch = self.config.backbones[name].kind == "scratch"
        return self.path(w, "vocabulary") if is_scratch else f"{self.results}/_encoders/{name}"

    def encoder_name(self, w: Any) -> str:
        return str(self.config.backbones[w.backbone].model_dump()["name"])

    def encoder_folder(self, w: Any) -> list[str]:
        folder = Path(self.encoder_name(w)).expanduser()
        return [str(folder)] if folder.is_dir() else []

    def encoder_settings(self, w: Any) -> Settings:
        return settings("import_encoder", identity=None if self.encoder_folder(w) else self.encoder_name(w))

    def _backbone(self, name: str) -> Settings:
        return portable_backbone(self.config.backbones[name].model_dump())

    # the generator and pseudo data

    def generator_backbone(self, w: Any) -> str:
        return self.backbone_folder(w, self.config.generator.backbone)

    def generator_settings(self) -> Settings:
        generator = self.config.generator
        backbone = self._backbone(generator.backbone)
        return settings("train_generator", backbone=backbone, settings=generator, seed=self.config.seed)

    def generate_settings(self, *, sharded: bool) -> Settings:
        pseudo = self.config.pseudo
        return settings("generate", noise=pseudo.noise, seed=self.config.seed, shards=pseudo.shards if sharded else 1)

    def shards(self, w: Any) -> list[str]:
        rounds = shard_paths(Path(self.path(w, "pseudo")), self.config.pseudo.rounds, self.config.pseudo.shards)
        return [str(shard) for round in rounds for shard in round]

    def dataset(self, w: Any) -> str | list[str]:
        return self.path(w, "pseudo/_dataset.json") if self.config.pseudo.rounds else []

    def collect_settings(self) -> Settings:
        return settings("collect", rounds=self.config.pseudo.rounds, shards=self.config.pseudo.shards)

    # the detector

    def pretrain_inputs(self, w: Any) -> dict[str, Any]:
        pseudo = {"dataset": self.path(w, "pseudo/_dataset.json"), "held_out": self.path(w, "pseudo_held_out.parquet")}
        return pseudo | {"generator": self.path(w, "generator"), "backbone": self.backbone_folder(w, w.backbone)}

    def pretrain_settings(self, w: Any) -> Settings:
        config = self.config
        return settings("pretrain", backbone=self._backbone(w.backbone), settings=config.pretrain, seed=config.seed)

    def predictor_inputs(self, w: Any) -> dict[str, Any]:
        inputs = {"prepared": self.path(w, "data"), "backbone": self.backbone_folder(w, w.backbone)}
        if self.config.predictor.text == "parallel":
            return inputs
        return inputs | {"dataset": self.dataset(w), "held_out": self.path(w, "pseudo_held_out.parquet")}

    def predictor_settings(self, w: Any) -> Settings:
        config, backbone = self.config, self._backbone(w.backbone)
        return settings("train_predictor", backbone=backbone, settings=config.predictor, seed=config.seed)

    def start(self, w: Any, backbone: str) -> str | None:
        """The detector that a member is fine-tuned from, if it doesn't start from its backbone."""
        if backbone in self._predictor_backbones:
            return self.path(w, f"predictors/{backbone}")
        is_pretrained = self.config.pseudo.rounds and backbone in self._detector_backbones
        return self.path(w, f"pretrained/{backbone}") if is_pretrained else None

    def finetune_inputs(self, w: Any) -> dict[str, Any]:
        backbone = self._member_backbones[int(w.member)]
        inputs = {"prepared": self.path(w, "data"), "backbone": self.backbone_folder(w, backbone)}
        return inputs | {"pretrained": self.start(w, backbone) or []}

    def finetune_settings(self, w: Any) -> Settings:
        finetune, number = self.config.finetune, int(w.member)
        member = finetune.members[number]
        return settings(
            "finetune",
            backbone=self._backbone(member.backbone),
            settings=finetune.model_dump(exclude={"members", "failures"}),
            failures=finetune.failures,
            seed=self.config.seed + number if member.seed is None else member.seed,
        )

    # the final model

    def dev(self, w: Any) -> str | list[str]:
        """Held-out pseudo data, for a pair whose prepared data has no dev split."""
        qe = self.pairs[w.pair].qe
        return [] if qe.train or qe.dev else self.path(w, "pseudo_held_out.parquet")

    def members(self, w: Any) -> dict[str, list[str]]:
        """With no training split, the pretrained detectors are the members."""
        if self.pairs[w.pair].qe.train:
            backbones = self._member_backbones
            members = [self.path(w, f"members/{number}") for number in range(len(backbones))]
        else:
            backbones = self._detector_backbones
            members = [self.path(w, f"pretrained/{name}") for name in backbones]
        return {"members": members, "backbones": [self.backbone_folder(w, name) for name in backbones]}

    def student_backbone(self, w: Any) -> str:
        return self.backbone_folder(w, self.config.distill.backbone)

    def distill_settings(self) -> Settings:
        config = self.config
        return settings(
            "distill",
            backbone=self._backbone(config.distill.backbone),
            settings=config.distill.model_dump(exclude={"enabled", "backbone", "max_shards"}),
            max_shards=config.distill.max_shards,
            failures=config.finetune.failures,
            seed=config.seed,
        )

    def before_fine_tuning(self, w: Any) -> dict[str, list[str]]:
        is_fine_tuned = self.config.pseudo.rounds and self.pairs[w.pair].qe.train
        names = self._detector_backbones if is_fine_tuned else []
        return {
            "pretrained": [self.path(w, f"pretrained/{name}") for name in names],
            "backbones": [self.backbone_folder(w, name) for name in names],
        }

    def all_settings(self, distilled: bool = False) -> Settings:
        """The config's sections that can shape a model, with the backbones that they choose."""
        config, names = self.config, [self.config.generator.backbone, *self._member_backbones]
        used = config.model_dump(exclude={"results_dir", "mirror", "runtime", "pairs", "seed", "distill", "studies"})
        if not self._predictor_backbones:
            del used["predictor"]
        if distilled:
            used["distill"] = config.distill.model_dump(exclude={"enabled"})
            names.append(config.distill.backbone)
        return used | {"backbones": {name: self._backbone(name) for name in names}}

    def evaluate_settings(self, w: Any, distilled: bool = False) -> Settings:
        """eval.json shows the sections of the stages that this pair's model went through, and no others."""
        config, used = self.config, self.all_settings(distilled)
        is_pretrained = config.pseudo.rounds and self._detector_backbones
        predictor_reads_pseudo = self._predictor_backbones and config.predictor.text == "pseudo"
        has_generator = is_pretrained or predictor_reads_pseudo or (distilled and config.pseudo.rounds)
        if not has_generator:
            del used["generator"]
            used["pseudo"] = {"rounds": 0}
            if config.generator.backbone not in (*self._member_backbones, distilled and config.distill.backbone):
                del used["backbones"][config.generator.backbone]
        if not is_pretrained:
            del used["pretrain"]
        if not self.pairs[w.pair].qe.train:
            used["finetune"] = {"members": used["finetune"]["members"]}
        if all(backbone["kind"] != "scratch" for backbone in used["backbones"].values()):
            del used["vocabulary_size"]
        return settings("evaluate", description=self.pairs[w.pair].description, settings=used, seed=config.seed)

    def encoders(self, w: Any, distilled: bool = False) -> dict[str, str]:
        """The folder of each pretrained backbone that eval.json names."""
        backbones = self.evaluate_settings(w, distilled)["settings"]["backbones"]
        return {name: self.backbone_folder(w, name) for name, used in backbones.items() if used["kind"] == "pretrained"}

    def report_inputs(self, w: Any) -> dict[str, Any]:
        uses_pseudo = self.config.pseudo.rounds and self._detector_backbones
        starts = [self.start(w, name) for name in self._member_backbones] if self.pairs[w.pair].qe.train else []
        trained = [self.path(w, "generator") if uses_pseudo else None, *starts, *self.members(w)["members"]]
        return {
            "evaluation": self.path(w, "eval.json"),
            "predictions": self.path(w, "predictions"),
            "assembled": self.path(w, "model/.assembled"),
            "prepared": self.path(w, "data"),
            "pseudo_dev": self.dev(w),
            "dataset": self.dataset(w) if uses_pseudo else [],
            "trained": list(dict.fromkeys(filter(None, trained))),
        }

    def benchmarks(self, w: Any) -> list[str]:
        """Where Snakemake times each job of the current config, in the order of the stages."""
        pseudo = self.config.pseudo
        jobs = ["prepare", "train_vocabulary"]
        if pseudo.rounds:
            jobs += [
                "train_generator",
                *(f"generate-{r}-{k}" for r in range(pseudo.rounds) for k in range(pseudo.shards)),
            ]
            jobs += ["generate-held_out", *(f"pretrain-{name}" for name in self._detector_backbones)]
        jobs += [f"train_predictor-{name}" for name in self._predictor_backbones]
        jobs += [*(f"finetune-{number}" for number in range(len(self._member_backbones))), "ensemble", "evaluate"]
        return [self.path(w, f"benchmarks/{job}.tsv") for job in jobs]


def portable_backbone(backbone: Settings) -> Settings:
    """As models and eval.json record it: an encoder's folder by its last part alone."""
    folder = Path(backbone.get("name", "")).expanduser()
    is_folder = "name" in backbone and (folder.is_absolute() or folder.is_dir())
    return backbone | {"name": folder.absolute().name} if is_folder else backbone


def _without_folders(value: Any) -> Any:
    """A pair's settings, with each file by its name alone."""
    if isinstance(value, dict):
        named = {"url": Location(url=value["url"]).name} if "url" in value else {}
        return {key: _without_folders(part) for key, part in value.items()} | named
    return list(map(_without_folders, value)) if isinstance(value, list) else value


def _existing(paths: list[Path]) -> list[str]:
    """Snakemake would pass over a missing input, if a result made from another were there."""
    for path in paths:
        if not path.exists():
            sys.exit(f"Error: {path}: no such file")
    return list(map(str, paths))
