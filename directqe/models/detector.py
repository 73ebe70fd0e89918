"""The detector: a sentence score and word, gap and source tags from one backbone."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from directqe.data.example import LEVELS, TAG_LEVELS, Example, Level, tag_count
from directqe.metrics import Flat
from directqe.models.backbone import Backbone
from directqe.models.batches import Batch, Window, collate, encode, group
from directqe.models.hardware import inference_batch_subwords, mixed_precision
from directqe.models.network import Network
from directqe.models.threads import on_free_cpus

# Each subword has a logit for each of these, in the order of the stored weights. The values are their first biases.
_HEADS = {"sentence": 0.0, "word": 0.0, "source_word": 0.0, "gap_before": -1.5, "gap_after": -1.5}  # few gaps are BAD


class Detector(Network):
    kind = "detector"

    def __init__(self, backbone: Backbone, trained: Sequence[Level] = ()) -> None:
        self.trained = list(trained)
        super().__init__(backbone, trained=self.trained)
        self.heads = nn.Linear(backbone.output_width, len(_HEADS))
        nn.init.normal_(self.heads.weight, std=0.01)
        self.heads.bias.data = torch.tensor(list(_HEADS.values()))

    def mark_trained(self, levels: Iterable[Level]) -> None:
        trained = {*self.trained, *levels}
        self.trained[:] = [level for level in LEVELS if level in trained]

    def logits(self, batch: Batch) -> dict[Level, Tensor]:
        vectors = self.backbone(batch)
        with torch.autocast(vectors.device.type, enabled=False):
            outputs = self.heads(vectors.float()).flatten(0, 1)  # [B * T, heads]
        sums = outputs.new_zeros(len(batch.word_subwords) + 1, len(_HEADS))
        sums = sums.index_add(0, batch.word_of_subword.flatten(), outputs)
        by_subword = _by_head(outputs)  # [B * T]
        by_word = _by_head(sums[:-1] / batch.word_subwords[:, None])  # [W + S]
        mt_words, mask = len(batch.row_of_word), batch.attention_mask
        words = by_word["word"][:mt_words]
        pooled = (by_subword["sentence"].view_as(mask) * mask).sum(1) / mask.sum(1)  # [B]
        return {
            "sentence": pooled + _bad_share(words, batch).logit(),  # the score is near the share of BAD words
            "words": words,
            "gaps": by_subword["gap_before"][batch.gaps] + by_subword["gap_after"][batch.gaps - 1],
            "source": by_word["source_word"][mt_words:],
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
        with mixed_precision(device, self.allows_bf16):
            for windows in on_free_cpus(group(encode(examples, vocabulary), inference_batch_subwords(device))):
                logits = self.logits(collate(windows, vocabulary).to(device))
                estimates.add(windows, {level: values.sigmoid().cpu().numpy() for level, values in logits.items()})
        return {level: estimates.mean(level) for level in self.trained}


def _by_head(outputs: Tensor) -> dict[str, Tensor]:
    return dict(zip(_HEADS, outputs.unbind(1), strict=True))


def _bad_share(word_logits: Tensor, batch: Batch) -> Tensor:
    """Each row's mean probability of BAD, drawn a little towards a half so that its logit is finite."""
    zeros = word_logits.new_zeros(len(batch.ids))
    bad = zeros.index_add(0, batch.row_of_word, word_logits.sigmoid())
    return (bad + 0.05) / (zeros.index_add(0, batch.row_of_word, torch.ones_like(word_logits)) + 0.1)


class _Estimates:
    """Puts the windows' outputs back in input order. Where windows meet, longer ones count for more."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._starts = {level: np.cumsum([0, *(tag_count(example, level) for example in examples)]) for level in LEVELS}
        self._sums = {level: np.zeros((2, starts[-1])) for level, starts in self._starts.items()}

    def add(self, windows: Sequence[Window], outputs: Flat) -> None:
        for level, values in outputs.items():
            spans = [window.span(level) if level in TAG_LEVELS else slice(0, 1) for window in windows]
            starts = self._starts[level][[window.index for window in windows]]
            places = np.concatenate([np.arange(s.start, s.stop) + at for s, at in zip(spans, starts, strict=True)])
            weights = np.repeat([window.subwords + 1 for window in windows], [s.stop - s.start for s in spans])
            np.add.at(self._sums[level][0], places, values * weights)
            np.add.at(self._sums[level][1], places, weights)

    def mean(self, level: Level) -> np.ndarray:
        values: np.ndarray = self._sums[level][0] / self._sums[level][1]
        for example, start in zip(self._examples, self._starts[level], strict=False):
            if not (example.src and example.mt):  # with a side empty, all of the other is wrong
                is_wrong = bool(example.src if level == "gaps" else example.src or example.mt)
                values[start : start + tag_count(example, level)] = is_wrong
        return values
