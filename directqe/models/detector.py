"""The detector: a sentence score and word, gap and source tags from one backbone."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from directqe.data.example import LEVELS, TAG_LEVELS, Example, Level, tag_count
from directqe.metrics import Flat
from directqe.models.backbone import Backbone
from directqe.models.batches import Batch, Window, collate, encode, group
from directqe.models.hardware import inference_batch_pieces, mixed_precision
from directqe.models.network import Network
from directqe.models.threads import on_free_cpus


class Detector(Network):
    kind = "detector"

    def __init__(self, backbone: Backbone, trained: Sequence[Level] = ()) -> None:
        self.trained = list(trained)
        super().__init__(backbone, trained=self.trained)
        # A piece's say on: the sentence, its MT word, its source word, the gap before it, the gap after it.
        self.heads = nn.Linear(backbone.output_width, 5)
        nn.init.normal_(self.heads.weight, std=0.01)
        self.heads.bias.data = torch.tensor([0, 0, 0, -1.5, -1.5])  # few gaps are BAD

    def mark_trained(self, levels: Iterable[Level]) -> None:
        trained = {*self.trained, *levels}
        self.trained[:] = [level for level in LEVELS if level in trained]

    def logits(self, batch: Batch) -> dict[Level, Tensor]:
        vectors = self.backbone(batch)
        with torch.autocast(vectors.device.type, enabled=False):
            votes = self.heads(vectors.float()).flatten(0, 1)  # [B * T, 5]
        sums = votes.new_zeros(len(batch.word_pieces) + 1, 5).index_add(0, batch.word_of_piece.flatten(), votes)
        by_word = sums[:-1] / batch.word_pieces[:, None]  # [W + S, 5]
        words, source = by_word[: len(batch.row_of_word), 1], by_word[len(batch.row_of_word) :, 2]
        pooled = (votes[:, 0].view_as(batch.real) * batch.real).sum(1) / batch.real.sum(1)  # [B]
        return {
            "sentence": pooled + _bad_share(words, batch).logit(),  # the score is near the share of BAD words
            "words": words,
            "gaps": votes[batch.gaps, 3] + votes[batch.gaps - 1, 4],
            "source": source,
        }

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Squared error of the score and cross-entropy of the tags, in the order of `LEVELS`."""
        sums, counts = [], []
        for level, logits in self.logits(batch).items():
            known, gold = ~batch.labels[level].isnan(), batch.labels[level].nan_to_num()
            if level == "sentence":
                losses = (logits.sigmoid() - gold).square()
            else:
                losses = nn.functional.binary_cross_entropy_with_logits(logits, gold, reduction="none")
            sums.append((losses * known).sum())
            counts.append(known.sum())
        return torch.stack(sums), torch.stack(counts)

    @torch.no_grad()
    def detect(self, examples: Sequence[Example]) -> Flat:
        """Scores and probabilities of BAD, for the levels that were trained."""
        self.eval()
        device, vocabulary = self.heads.weight.device, self.backbone.vocabulary
        estimates = _Estimates(examples)
        with mixed_precision(device):
            for windows in on_free_cpus(group(encode(examples, vocabulary), inference_batch_pieces(device))):
                logits = self.logits(collate(windows, vocabulary).to(device))
                estimates.add(windows, {level: each.sigmoid().cpu().numpy() for level, each in logits.items()})
        return {level: estimates.mean(level) for level in self.trained}


def _bad_share(word_logits: Tensor, batch: Batch) -> Tensor:
    """Each row's mean probability of BAD, drawn a little towards a half so that its logit is finite."""
    zeros = word_logits.new_zeros(len(batch.ids))
    bad = zeros.index_add(0, batch.row_of_word, word_logits.sigmoid())
    return (bad + 0.05) / (zeros.index_add(0, batch.row_of_word, torch.ones_like(word_logits)) + 0.1)


class _Estimates:
    """Puts the windows' outputs back in input order. Where windows meet, longer ones count for more."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._starts = {level: np.cumsum([0, *(tag_count(each, level) for each in examples)]) for level in LEVELS}
        self._sums = {level: np.zeros((2, starts[-1])) for level, starts in self._starts.items()}

    def add(self, windows: Sequence[Window], outputs: Flat) -> None:
        for level, values in outputs.items():
            spans = [window.span(level) if level in TAG_LEVELS else slice(0, 1) for window in windows]
            starts = self._starts[level][[window.index for window in windows]]
            places = np.concatenate([np.arange(s.start, s.stop) + at for s, at in zip(spans, starts, strict=True)])
            weights = np.repeat([window.pieces + 1 for window in windows], [s.stop - s.start for s in spans])
            np.add.at(self._sums[level][0], places, values * weights)
            np.add.at(self._sums[level][1], places, weights)

    def mean(self, level: Level) -> np.ndarray:
        values: np.ndarray = self._sums[level][0] / self._sums[level][1]
        for example, start in zip(self._examples, self._starts[level], strict=False):
            if not (example.src and example.mt):  # with a side empty, all of the other is wrong
                is_wrong = bool(example.src if level == "gaps" else example.src or example.mt)
                values[start : start + tag_count(example, level)] = is_wrong
        return values
