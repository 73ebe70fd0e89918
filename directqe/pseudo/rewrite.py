"""Make errors in references with the generator's help, and label them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from directqe.config.settings import Noise
from directqe.data.example import Example, bad_share
from directqe.data.labelled import label_from_post_edit
from directqe.models.batches import Window, encode, group
from directqe.models.generator import Generator, collate_hidden, collate_masked, encode_references
from directqe.models.hardware import inference_batch_subwords, mixed_precision
from directqe.models.threads import on_free_cpus
from directqe.pseudo.edits import draft
from directqe.pseudo.failures import fail
from directqe.pseudo.lexicon import Lexicon


class Rewriter:
    def __init__(self, generator: Generator, lexicon: Lexicon, noise: Noise) -> None:
        self._generator, self._lexicon, self._noise = generator, lexicon, noise
        self._device, self._vocabulary = generator.bias.device, generator.backbone.vocabulary
        self._random = torch.Generator()

    @torch.no_grad()
    def __call__(self, pairs: Sequence[Example], seed: Sequence[int]) -> list[Example]:
        """One pseudo example for each parallel pair, in order. The result depends on the seed alone."""
        self._random.manual_seed(hash((*seed, pairs[0].id)))
        with mixed_precision(self._device):
            return self._edit(pairs, seed) if self._noise.kind == "edits" else self._substitute(pairs, seed)

    def _edit(self, pairs: Sequence[Example], seed: Sequence[int]) -> list[Example]:
        """Edits of whole words, and gross failures, labelled as WMT would label them."""
        edits, randoms = self._noise.edits, [np.random.default_rng([*seed, pair.id]) for pair in pairs]
        drafts = [draft(pair, edits, random) for pair, random in zip(pairs, randoms, strict=True)]
        for windows in self._batches(
            encode((example for example in drafts if any(example.tags or [])), self._vocabulary)
        ):
            self._fill_words(windows)
        for example, random in zip(drafts, randoms, strict=True):
            if random.random() < edits.failures:
                example.mt = fail(example, drafts, random)
        return [label_from_post_edit(replace(example, tags=None)) for example in drafts]

    def _fill_words(self, windows: list[Window]) -> None:
        """Replace each word that its draft's tags mark by a word of the lexicon with as many subwords."""
        tags = [np.array((window.example.tags or [])[window.span("words")], bool) for window in windows]
        lengths = [np.array([len(word.subwords) for word in window.mt], int) for window in windows]
        batch = collate_hidden(windows, self._vocabulary, list(map(np.repeat, tags, lengths)))
        logits = self._generator.logits(batch.to(self._device))  # [hidden subwords, C]
        holes = [
            (w.example, w.mt_start + i)
            for w, is_hidden in zip(windows, tags, strict=True)
            for i in np.flatnonzero(is_hidden)
        ]
        sizes = np.concatenate(lengths)[np.concatenate(tags)]
        starts = sizes.cumsum() - sizes
        for size in sorted({*sizes.tolist()} & {*self._lexicon.words}):
            chosen = np.flatnonzero(sizes == size)
            hole_logits = logits[torch.from_numpy(starts[chosen, None] + np.arange(size))]  # [holes, size, C]
            hidden = [example.mt[place] for example, place in (holes[hole] for hole in chosen)]
            for hole, word in zip(chosen, self._draw(self._lexicon.logits(hole_logits, hidden)).tolist(), strict=True):
                example, place = holes[hole]
                example.mt[place] = self._lexicon.words[size][word]

    def _substitute(self, pairs: Sequence[Example], seed: Sequence[int]) -> list[Example]:
        """The paper's noise and labels: a word that comes back different is BAD, and the score is their share."""
        windows = encode_references(pairs, self._vocabulary)
        for batch_windows in self._batches(windows):
            batch = collate_masked(batch_windows, self._vocabulary, self._noise.masking, seed)
            drawn = self._draw(self._generator.logits(batch.to(self._device)))
            batch.ids[batch.ids == self._vocabulary.mask] = self._generator.candidates.cpu()[drawn]
            self._respell(batch_windows, batch.ids[batch.in_words].tolist())
        examples = list({window.index: window.example for window in windows}.values())
        for example in examples:
            example.tags = [word != original for word, original in zip(example.mt, example.ref or [], strict=True)]
            example.gap_tags, example.score = [False] * (len(example.mt) + 1), bad_share(example)
        return examples

    def _respell(self, windows: Sequence[Window], subwords: list[int]) -> None:
        """Write the refilled MT subwords back as words. A word whose subwords came back keeps its own spelling."""
        start = 0
        for window in windows:
            for place, word in enumerate(window.mt, start=window.mt_start):
                drawn = tuple(subwords[start : start + len(word.subwords)])
                start += len(drawn)
                if drawn != word.subwords:
                    window.example.mt[place] = self._vocabulary.text(drawn)

    def _batches(self, windows: list[Window]) -> Iterator[list[Window]]:
        return on_free_cpus(group(windows, inference_batch_subwords(self._device)))

    def _draw(self, logits: Tensor) -> Tensor:
        """One column for each row, from its `top_k` likeliest."""
        noise = self._noise
        top, columns = (tensor.cpu() for tensor in logits.topk(min(noise.top_k, logits.shape[1])))  # [rows, k]
        possible = top > top[:, :1] - 1e3  # with few candidates, some of the top can't stand at this place
        weights = possible.float() if noise.draw == "uniform" else (top / noise.temperature).softmax(1)
        return columns.gather(1, torch.multinomial(weights, 1, generator=self._random))[:, 0]
