"""The one training loop: the generator and both stages of the detector run through it."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from directqe.config.settings import Training
from directqe.errors import DirectQEError
from directqe.models.backbone import Backbone
from directqe.models.hardware import mixed_precision
from directqe.models.network import Network
from directqe.models.threads import on_free_cpus
from directqe.progress import Progress
from directqe.training.checkpoint import Checkpoint
from directqe.training.processes import ProcessGroup
from directqe.training.stream import Position, Step, Stream

log = logging.getLogger(__name__)

_NEW_LAYER_BOOST = 10  # layers added to a pretrained encoder have further to go than the encoder has
_ADAPTER_BOOST = 20  # a step of two thin matrices, one of them zero at first, moves their product little
_HIGHEST_BOOSTED_RATE = 2e-3  # a backbone whose own rate is already high would stop learning
_MAX_GRADIENT_NORM = 1.0


@dataclass(kw_only=True)
class Task:
    """What a stage gives the loop."""

    network: Network
    stream: Stream
    loss_weights: Sequence[float]
    validate: Callable[[], dict[str, float]]  # its "quality", higher being better, chooses the weights to keep
    settings: Training


@dataclass
class _State:
    """With the weights and the optimiser, all that resuming needs: the random generator is seeded anew at each step."""

    step: int = 0
    position: tuple[int, int] = (0, 0)
    done: float = 0.0
    loss_sum: float = 0.0
    curves: list[dict[str, Any]] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)
    since_best: int = 0
    has_learned: bool = False  # whether any batch had a label that counts


class Trainer:
    def __init__(self, task: Task, checkpoint: Checkpoint, group: ProcessGroup) -> None:
        self.task, self.settings, self.checkpoint, self.group = task, task.settings, checkpoint, group
        self.network = task.network.to(group.device)
        self._trainable = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimizer = _optimizer(self.network.backbone, self._trainable, task.settings)
        self.loss_weights = torch.tensor(task.loss_weights, device=group.device)
        self.state = _State()
        if saved := checkpoint.load():
            self.network.load_trained_weights(saved["network"])
            self.optimizer.load_state_dict(saved["optimizer"])
            self.state = _State(**saved["state"])
            log.info("resuming from step %d", self.state.step)
        self.wrapped = group.wrap(self.network)

    def run(self, out: Path) -> None:
        """Train, then save the weights that did best on dev."""
        if self.settings.max_steps != 0:
            self.train()
            if not self.state.has_learned:
                self.checkpoint.discard()
                raise nothing_to_learn()
            self.network.load_trained_weights(self.state.best)
        if self.group.is_main:
            self.network.save(out, self.state.curves)
            self.checkpoint.discard()

    def train(self) -> None:
        state, settings = self.state, self.settings
        progress = Progress("training", state.done)
        for step in on_free_cpus(self.group.steps(self.task.stream, Position(*state.position))):
            done = max(step.done, (state.step + 1) / (settings.max_steps or math.inf))
            state.loss_sum += self.update(step, _schedule((state.done + done) / 2, settings))
            state.step, state.position, state.done = state.step + 1, (step.next.pool, step.next.batch), done
            progress.advance(step.sentences, done)
            if done * settings.validations >= len(state.curves) + 1 or done == 1:
                self._validate()
            if done == 1 or state.since_best == settings.patience:
                return
            if self.group.is_main and self.checkpoint.is_due():
                weights = {"network": self.network.trained_weights(), "optimizer": self.optimizer.state_dict()}
                self.checkpoint.save(weights | {"state": vars(state)})
        if state.step > (state.curves[-1]["step"] if state.curves else 0):  # sampling left the last pool empty
            self._validate()

    def update(self, step: Step, rate: float) -> float:
        torch.manual_seed(hash((self.task.stream.seed, self.state.step, self.group.rank)))
        with mixed_precision(self.group.device):
            sums, counts = self.wrapped.train()(step.batch.to(self.group.device))
        is_counted = int(not step.is_filler)
        label_counts = self.group.all_reduce(counts * is_counted)
        loss = (self.loss_weights * sums * is_counted / label_counts.clamp(min=1)).sum()
        (loss * self.group.world_size).backward()  # the processes' gradients are averaged, and we want their sum
        norm = nn.utils.clip_grad_norm_(self._trainable, _MAX_GRADIENT_NORM)
        total: float = self.group.all_reduce(loss.detach()).item()
        self.state.has_learned = self.state.has_learned or bool((self.loss_weights * label_counts).any())
        if not math.isfinite(total + norm.item()):
            self.checkpoint.discard()
            raise DirectQEError(
                f"Training diverged at step {self.state.step + 1}: the loss is {total} and the gradient's norm is "
                f"{norm.item()}. No model was saved. Try a lower learning_rate."
            )
        for parameters in self.optimizer.param_groups:
            parameters["lr"] = parameters["peak"] * rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        return total

    def _validate(self) -> None:
        state = self.state
        scores = self.group.broadcast(self.task.validate())
        if not all(map(math.isfinite, scores.values())):
            raise DirectQEError(f"Training diverged: the dev scores are {scores}. No model was saved.")
        steps = state.step - (state.curves[-1]["step"] if state.curves else 0)
        state.since_best += 1
        if all(scores["quality"] >= point["quality"] for point in state.curves):
            weights = self.network.trained_weights()  # the last need no copy, as no step will change them
            state.best = {name: tensor.to("cpu", copy=state.done < 1) for name, tensor in weights.items()}
            state.since_best = 0
        state.curves.append({"step": state.step, "train_loss": state.loss_sum / steps, **scores})
        state.loss_sum = 0.0
        log.info(", ".join(f"{name} {value:.5g}" for name, value in state.curves[-1].items()))


def nothing_to_learn() -> DirectQEError:
    return DirectQEError("This stage has nothing to learn from: no example has a label whose weight is above 0.")


def _optimizer(backbone: Backbone, weights: list[nn.Parameter], settings: Training) -> torch.optim.Optimizer:
    peak = settings.learning_rate or backbone.settings.learning_rate
    adapter_peak = max(min(peak * _ADAPTER_BOOST, _HIGHEST_BOOSTED_RATE), peak)
    boost = _NEW_LAYER_BOOST if backbone.settings.kind == "pretrained" else 1
    in_encoder = set(backbone.encoder.parameters())
    groups = [
        {
            "params": [weight for weight in weights if weight in in_encoder],
            "peak": adapter_peak if backbone.has_adapters else peak,
        },
        {"params": [weight for weight in weights if weight not in in_encoder], "peak": peak * boost},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _schedule(done: float, settings: Training) -> float:
    """The learning rate as a share of its peak, by the share of training that is done."""
    if done < settings.warmup:
        return done / settings.warmup
    if settings.decay == "linear":
        return (1 - done) / (1 - settings.warmup)
    return math.sqrt(settings.warmup / done) if settings.warmup else 1.0
