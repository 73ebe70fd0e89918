"""The detector: a head for each trained target, on one backbone."""

from collections.abc import Iterable, Sequence
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from directqe.example import Example
from directqe.models.backbone import Backbone
from directqe.models.batches import Batch, Window, collate, encode, group
from directqe.models.hardware import inference_batch_subwords, mixed_precision
from directqe.models.network import Network
from directqe.models.threads import on_free_cpus
from directqe.targets import SCORES, TARGETS, Flat, Target


class Detector(Network):
    kind = "detector"
    least_int8_agreement = 0.995  # a Pearson of 0.6 with the gold scores then falls by about 0.003 at most

    def __init__(self, backbone: Backbone, trained: Sequence[str] = ()) -> None:
        super().__init__(backbone)
        self.trained: list[str] = []
        self.heads = nn.ModuleDict({"words": self._new_head(TARGETS["words"])})  # every score builds on it
        self.add_targets(trained)

    def description(self) -> dict[str, object]:
        return {"trained": self.trained}

    def add_targets(self, names: Iterable[str]) -> None:
        """A new score starts as one that the detector already has, as all rank translations much alike."""
        known_score = next((name for name in self.trained if name in SCORES), None)
        wanted = {*self.trained, *names}
        self.trained = [name for name in TARGETS if name in wanted]
        for name in (name for name in self.trained if name not in self.heads):
            if known_score and name in SCORES:
                self.heads[name] = deepcopy(self.heads[known_score])
            else:
                self.heads[name] = self._new_head(TARGETS[name])

    def _new_head(self, target: Target) -> nn.Linear:
        """A logit for each subword. For gaps there are two: for the gap before the subword, and for the one after."""
        head = nn.Linear(self.backbone.output_width, 2 if target.level == "gaps" else 1)
        nn.init.normal_(head.weight, std=0.01)
        nn.init.constant_(head.bias, target.first_bias)
        return head

    def logits(self, batch: Batch) -> dict[str, Tensor]:
        vectors = self.backbone(batch).float()
        with torch.autocast(vectors.device.type, enabled=False):
            logits = {name: _pool(head(vectors), TARGETS[name], batch) for name, head in self.heads.items()}
        bad_share = _bad_share(logits["words"], batch).logit()  # a score is near the share of BAD words
        return {name: logits[name] + bad_share if name in SCORES else logits[name] for name in self.trained}

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Squared error of scores and cross-entropy of classes, in the order of `trained`."""
        sums, counts = [], []
        for name, logits in self.logits(batch).items():
            known, gold = ~batch.labels[name].isnan(), batch.labels[name].nan_to_num()
            if name in SCORES:
                losses = (logits.sigmoid() - gold).square()
            else:
                losses = nn.functional.binary_cross_entropy_with_logits(logits, gold, reduction="none")
            sums.append((losses * known).sum())
            counts.append(known.sum())
        return torch.stack(sums), torch.stack(counts)

    @torch.no_grad()
    def detect(self, examples: Sequence[Example]) -> Flat:
        """Scores and probabilities, for the targets that were trained."""
        self.eval()
        device, vocabulary = self.backbone.flags.device, self.backbone.vocabulary
        estimates = {name: _Estimates(TARGETS[name], examples) for name in self.trained}
        encoded = encode(examples, vocabulary, in_context=True)
        with mixed_precision(device, self.allows_bf16):
            for windows in on_free_cpus(group(encoded, inference_batch_subwords(device))):
                for name, logits in self.logits(collate(windows, vocabulary).to(device)).items():
                    estimates[name].add(windows, logits.sigmoid().cpu().numpy())
        return {name: estimates[name].result() for name in self.trained}

    def main_outputs(self, examples: Sequence[Example]) -> Flat:
        estimates = self.detect(examples)
        return {name: estimates[name] for name in estimates if name == "words" or TARGETS[name].level == "sentence"}


def _pool(outputs: Tensor, target: Target, batch: Batch) -> Tensor:
    """One logit for each label, from a head's `outputs` [B, T, 1 or 2]."""
    if target.level == "sentence" and target.classes:  # one word can decide, so a soft maximum
        masked = outputs[..., 0].masked_fill(~batch.attention_mask, -torch.inf)
        return masked.logsumexp(1) - batch.attention_mask.sum(1).log()  # [B]
    if target.level == "sentence":
        return (outputs[..., 0] * batch.attention_mask).sum(1) / batch.attention_mask.sum(1)  # [B]
    by_subword = outputs.flatten(0, 1)  # [B * T, 1 or 2]
    if target.level == "gaps":
        return by_subword[batch.gaps, 0] + by_subword[batch.gaps - 1, 1]  # [W + B]
    counts = batch.word_subwords
    sums = outputs.new_zeros(len(counts) + 1).index_add(0, batch.word_of_subword.flatten(), by_subword[:, 0])
    owners = counts.nonzero()[:, 0][(counts > 0).cumsum(0) - 1]  # a word with no subword shares the last one's
    by_word = sums[owners] / counts[owners]  # [W + S]
    mt_words = len(batch.row_of_word)
    return by_word[:mt_words] if target.level == "words" else by_word[mt_words:]


def _bad_share(word_logits: Tensor, batch: Batch) -> Tensor:
    """Each row's mean probability of BAD, drawn a little towards a half so that its logit is finite."""
    zeros = word_logits.new_zeros(len(batch.ids))
    bad = zeros.index_add(0, batch.row_of_word, word_logits.sigmoid())
    return (bad + 0.05) / (zeros.index_add(0, batch.row_of_word, torch.ones_like(word_logits)) + 0.1)


class _Estimates:
    """Puts one target's outputs back in input order. Where windows meet, longer ones count for more."""

    def __init__(self, target: Target, examples: Sequence[Example]) -> None:
        self._target, self._examples = target, examples
        self._starts = target.starts(examples)
        self._sums, self._weights, self._greatest = np.zeros((3, self._starts[-1]))

    def add(self, windows: Sequence[Window], values: np.ndarray) -> None:
        spans = [window.span(self._target.level) for window in windows]
        starts = self._starts[[window.index for window in windows]]
        places = np.concatenate([np.arange(span.start, span.stop) + at for span, at in zip(spans, starts, strict=True)])
        weights = np.repeat([window.subwords + 1 for window in windows], [span.stop - span.start for span in spans])
        np.add.at(self._sums, places, values * weights)
        np.add.at(self._weights, places, weights)
        np.maximum.at(self._greatest, places, values)

    def result(self) -> np.ndarray:
        target = self._target
        is_fault_anywhere = target.level == "sentence" and target.classes  # one window's critical error is the whole's
        values: np.ndarray = self._greatest if is_fault_anywhere else self._sums / self._weights
        for example, start in zip(self._examples, self._starts, strict=False):
            if not (example.src and example.mt):  # with a side empty, all of the other is wrong
                is_wrong = bool(example.src if target.level == "gaps" else example.src or example.mt)
                values[start : start + target.count(example)] = is_wrong
        return values
