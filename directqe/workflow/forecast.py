"""Before a run: the data that it found, and about how much time and disk its jobs will take on this machine's CPUs."""

import shutil
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from directqe.config.settings import BackboneSettings, Training, parse_backbone
from directqe.data.census import TEXTS, Size, census, in_words
from directqe.data.locations import download_name
from directqe.machine import cpu_count, visible_gpus
from directqe.workflow.plan import Plan
from directqe.workflow.receipts import Step

WANTS_FORECAST = "DIRECTQE_FORECAST"  # `directqe run` sets it

# Layers, weights in each, and bytes once imported. Before its download, only an encoder's name says how large it is.
_ENCODERS = {"large": (24, 12.6e6, 1.75e9), "minilm": (12, 1.75e6, 0.3e9), "": (12, 7.1e6, 1e9)}
# Products of each weight with each subword, times the share of a large product's speed that the work loses
_PREDICTING, _GENERATING, _TRAINING = 1.1, 2.0, 4.5
_SECONDS_PER_JOB, _SECONDS_PER_STEP, _SECONDS_PER_SUBWORD = 5, 0.02, 15e-6  # of Python's own work
_BYTES_PER_SUBWORD = 5  # in Parquet
_ADAPTERS_SHARE = 0.07  # of the weights in the layers


def forecast(plan: Plan, running: Collection[Step], cores: int) -> str:
    if not running:
        return "All is up to date."
    names = (download_name(location) for pair in plan.pairs.values() for location in pair.locations)
    if not all(Path(plan.downloads, name).exists() for name in names if name):
        return "Some of the data is still to be downloaded, so there is no estimate of time and disk."
    most = plan.config.prepare.max_pairs
    sizes = {name: census(pair, Path(plan.downloads), most) for name, pair in plan.pairs.items()}
    threads = min(cores, cpu_count())
    costs = _Costs(plan, sizes, _products_per_second(threads))
    minutes, gigabytes = sum(map(costs.seconds, running)) / 60, sum(map(costs.bytes, running)) / 1e9
    duration = f"{minutes / 60:.1f} hours" if minutes > 90 else f"{max(minutes, 1):.0f} min"
    free = shutil.disk_usage(
        next(filter(Path.exists, (Path(plan.results), *Path(plan.results).absolute().parents)))
    ).free
    on_gpu = " (less on a GPU)" if visible_gpus() else ""
    return "\n".join(
        [
            *(in_words(plan.pairs[name], found) for name, found in sizes.items()),
            f"{len(running):,} jobs: about {duration} on {threads} CPU cores{on_gpu}, "
            f"and {gigabytes:.2g} GB of disk, of which {free / 1e9:,.0f} GB are free.",
        ]
    )


def _products_per_second(threads: int) -> float:
    """Multiplications in a large matrix product, in the precision that training uses."""
    import torch

    from directqe.models.hardware import mixed_precision

    torch.set_num_threads(threads)
    inputs, weights, times = torch.randn(1024, 3072), torch.randn(3072, 768), []
    with mixed_precision(torch.device("cpu")):
        inputs, weights = (operand.to((inputs @ weights).dtype) for operand in (inputs, weights))
        for _ in range(10):
            start = time.perf_counter()
            torch.mm(inputs, weights)
            times.append(time.perf_counter() - start)
    return inputs.numel() * weights.shape[1] / min(times)


class _Costs:
    """A step's cost follows from the subwords that it reads, and from the size of its encoder."""

    def __init__(self, plan: Plan, sizes: Mapping[str, Mapping[str, Size]], products_per_second: float) -> None:
        self._plan, self._config, self._sizes, self._speed = plan, plan.config, sizes, products_per_second
        self._members = [plan.backbones[member.backbone] for member in plan.members]

    def seconds(self, step: Step) -> float:
        config, owner, member = self._config, self._owner(step), self._members[0]
        parallel, pseudo, train = self._parallel(owner), self._pseudo(owner), self._labelled(owner, "train")
        dev = self._labelled(owner, "dev") or train * config.prepare.dev_share
        shard_share, generator = 1 / config.pseudo.shards, config.backbones[config.generator.backbone]
        match step.stage:
            case "prepare" | "fit" | "mix":
                work = (parallel + train) * _SECONDS_PER_SUBWORD
            case "train_generator":
                work = self._training(generator, config.generator, parallel * config.generator.epochs)
            case "generate" if "held_out" not in step.outputs[0].name:
                read = parallel + self._judged(owner) * config.pseudo.judging_passes
                work = self._pass(generator, read * shard_share, _GENERATING * config.pseudo.needs_generator)
            case "teach":
                rows = train if step.outputs[0].name == "train.parquet" else pseudo * shard_share
                work = self._pass(member, rows, _PREDICTING)
            case "pretrain":
                passes = config.pretrain.epochs or config.pseudo.rounds
                work = self._training(self._backbone(step), config.pretrain, pseudo * passes)
            case "finetune":
                seen = train * config.finetune.epochs * (1 + config.finetune.replay + config.finetune.failures)
                work = self._training(self._backbone(step), config.finetune, seen)
                work += self._pass(member, min(dev * config.finetune.validations, seen), _GENERATING)
            case "distill":
                seen = pseudo * config.pseudo.rounds + train * config.distill.epochs
                work = self._training(self._backbone(step), config.distill, seen)
            case "ensemble" | "evaluate":
                subwords = 2 * (dev + self._labelled(owner, "test")) + 2e4  # with the checks of int8
                work = sum(self._pass(backbone, subwords, _PREDICTING) for backbone in self._members)
            case _:
                work = 0
        return _SECONDS_PER_JOB + work

    def bytes(self, step: Step) -> float:
        owner, distinct = self._owner(step), {backbone.model_dump_json(): backbone for backbone in self._members}
        match step.stage:
            case "import_encoder":
                return _size(self._plan.backbones[step.outputs[0].name])[1]
            case "ensemble":
                encoders = sum(_size(backbone)[1] for backbone in distinct.values())
                return encoders + sum(map(self._trained_bytes, self._members))
            case "pretrain" | "finetune" | "distill" | "train_generator":
                return self._trained_bytes(self._backbone(step))
            case "prepare" | "mix":
                return _BYTES_PER_SUBWORD * (self._parallel(owner) + self._labelled(owner, ""))
            case "generate" | "teach":
                return _BYTES_PER_SUBWORD * self._pseudo(owner) / self._config.pseudo.shards
        return 1e5

    def _trained_bytes(self, backbone: BackboneSettings) -> float:
        if backbone.kind == "scratch":
            return 4 * (_size(backbone)[0] + self._config.vocabulary_size * backbone.width)
        return 4 * _size(backbone)[0] * (_ADAPTERS_SHARE if backbone.adapter_rank else 1)

    def _owner(self, step: Step) -> str:
        return step.outputs[0].relative_to(self._plan.results).parts[0]

    def _backbone(self, step: Step) -> BackboneSettings:
        return parse_backbone(step.settings["backbone"])

    def _of_pairs(self, owner: str) -> list[Mapping[str, Size]]:
        return [self._sizes[name] for name in self._plan.models[owner].pairs] if owner in self._plan.models else []

    def _labelled(self, owner: str, split: str) -> float:
        """Subwords, in the splits whose names start so."""
        splits = (item for sizes in self._of_pairs(owner) for item in sizes.items() if item[0] not in TEXTS)
        most = self._config.prepare.max_labelled
        return sum(_capped(size, most if name == "train" else None) for name, size in splits if name.startswith(split))

    def _parallel(self, owner: str) -> float:
        """Subwords, with those of the post-edits."""
        total = 0.0
        for sizes in self._of_pairs(owner):
            corpus, train = sizes["parallel"], sizes.get("train", Size())
            both = Size(corpus.rows + train.post_edits, corpus.subwords + _capped(train, train.post_edits))
            total += _capped(both, self._config.prepare.max_pairs)
        return total

    def _judged(self, owner: str) -> float:
        """Subwords of unlabelled MT in one round."""
        share = sum(source.weight for source in self._config.pseudo.noise.sources if source.kind == "judged")
        most = self._config.prepare.max_pairs
        return share * sum(_capped(sizes["unlabelled"], most) for sizes in self._of_pairs(owner))

    def _pseudo(self, owner: str) -> float:
        """Subwords in one round. A change of meaning comes with its twin, and fragments are short."""
        rows = {"meaning": 2.0, "fragments": 0.2, "mt": 0.0, "judged": 0.0}
        sources = self._config.pseudo.noise.sources
        rows_per_pair = sum(source.weight * rows.get(source.kind, 1) for source in sources)
        return self._parallel(owner) * rows_per_pair + self._judged(owner)

    def _pass(self, backbone: BackboneSettings, subwords: float, products: float) -> float:
        return subwords * (_size(backbone)[0] * products / self._speed + _SECONDS_PER_SUBWORD)

    def _training(self, backbone: BackboneSettings, settings: Training, subwords: float) -> float:
        steps = subwords / settings.batch_pieces
        steps = steps if settings.max_steps is None else min(steps, settings.max_steps)
        products = _TRAINING * (1 if getattr(backbone, "adapter_rank", None) else 1.6)
        return self._pass(backbone, steps * settings.batch_pieces, products) + steps * _SECONDS_PER_STEP


def _capped(size: Size, most_rows: int | None) -> float:
    return size.subwords * (1 if most_rows is None else min(most_rows / max(size.rows, 1), 1))


def _size(backbone: BackboneSettings) -> tuple[float, float]:
    if backbone.kind == "pretrained":
        layers, per_layer, stored = next(size for name, size in _ENCODERS.items() if name in backbone.name.lower())
        return (backbone.layers or layers) * per_layer, stored
    weights = 2 * backbone.layers * backbone.width * (6 * backbone.width + 2 * backbone.feed_forward)
    return weights, 0
