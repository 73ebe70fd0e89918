"""The inputs and settings of the jobs that a pair has, whichever models use it: from its files to its pseudo data."""

import sys
from pathlib import Path
from typing import Any

from directqe.config.pairs import Location
from directqe.data.locations import data_files, download_name
from directqe.errors import DirectQEError
from directqe.pseudo.dataset import shard_paths
from directqe.workflow.layout import Layout
from directqe.workflow.settings import Settings, settings


class PairPlan:
    def __init__(self, layout: Layout, name: str) -> None:
        self._layout, self._config, self.name, self.pair = layout, layout.config, name, layout.pairs[name]

    def path(self, path: str) -> str:
        return self._layout.path(self.name, path)

    def data(self) -> list[str]:
        paths = []
        for location in self.pair.locations:
            name = download_name(location)
            paths += [f"{self._layout.downloads}/{name}"] if name else self._files(location)
        return paths

    def _files(self, location: Location) -> list[str]:
        try:
            return existing(data_files(self.pair, location, Path(self._layout.downloads)))
        except DirectQEError as error:
            sys.exit(f"Error: {error}")

    def prepare_settings(self) -> Settings:
        config, pair = self._config, self.pair
        files = [Path(path).name for path in self.data() if not path.startswith(self._layout.downloads)]
        return settings(
            "prepare",
            identity=[_without_folders(pair.model_dump(exclude={"description"})), files],
            settings=config.prepare,
            seed=config.seed,
            needs_parallel=pair.gives_pseudo_data and bool(config.pseudo.rounds or self._layout.predictor_backbones),
        )

    def generator_backbone(self) -> str:
        return self._layout.backbone_folder(self.name, self._config.generator.backbone)

    def generator_settings(self) -> Settings:
        generator = self._config.generator
        backbone = self._layout.backbone(generator.backbone)
        return settings("train_generator", backbone=backbone, settings=generator, seed=self._config.seed)

    def generator(self) -> list[str]:
        """Nothing, if no source of errors needs one."""
        return [self.path("generator")] if self._config.pseudo.needs_generator else []

    def generate_inputs(self) -> dict[str, Any]:
        inputs = {"prepared": self.path("data"), "fitted": self.path("fitted"), "generator": self.generator()}
        return inputs | {"backbone": [self.generator_backbone() for _ in self.generator()]}

    def generate_settings(self, *, sharded: bool) -> Settings:
        pseudo = self._config.pseudo
        return settings("generate", noise=pseudo.noise, seed=self._config.seed, shards=pseudo.shards if sharded else 1)

    def shards(self) -> list[str]:
        rounds = shard_paths(Path(self.path("pseudo")), self._config.pseudo.rounds, self._config.pseudo.shards)
        return [str(shard) for round in rounds for shard in round]

    def collect_settings(self) -> Settings:
        return settings("collect", rounds=self._config.pseudo.rounds, shards=self._config.pseudo.shards)

    def pseudo_jobs(self) -> list[str]:
        """Their names in benchmarks/."""
        pseudo = self._config.pseudo
        shards = [f"generate-{round}-{shard}" for round in range(pseudo.rounds) for shard in range(pseudo.shards)]
        return [*("train_generator" for _ in self.generator()), "fit", *shards, "generate-held_out"]


def existing(paths: list[Path]) -> list[str]:
    """Snakemake would pass over a missing input, if a result made from another were there."""
    for path in paths:
        if not path.exists():
            sys.exit(f"Error: {path}: no such file")
    return list(map(str, paths))


def _without_folders(value: Any) -> Any:
    """A pair's settings, with each file by its name alone."""
    if isinstance(value, dict):
        named = {"url": Location(url=value["url"]).name} if "url" in value else {}
        return {key: _without_folders(part) for key, part in value.items()} | named
    return list(map(_without_folders, value)) if isinstance(value, list) else value
