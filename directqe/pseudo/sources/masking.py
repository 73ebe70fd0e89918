"""The paper's noise and labels: a masked word that comes back different is BAD, and the score is their share."""

from collections.abc import Sequence

from directqe.example import Example, bad_share
from directqe.models.batches import Window
from directqe.models.generator import collate_masked, encode_references
from directqe.models.vocabulary import Vocabulary
from directqe.pseudo.sampler import Sampler
from directqe.pseudo.sources.source import Draw, ErrorSource


class PaperMasking(ErrorSource):
    takes_restyled_pairs = False

    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        sampler = Sampler(self.generator, self.noise, (*draw, pairs[0].id))
        vocabulary = sampler.vocabulary
        windows = encode_references(pairs, vocabulary)
        for batch_windows in sampler.batches(windows):
            batch = collate_masked(batch_windows, vocabulary, self.noise.masking, draw)
            drawn = sampler.draw(sampler.logits(batch))
            batch.ids[batch.ids == vocabulary.mask] = sampler.generator.candidates.cpu()[drawn]
            _respell(batch_windows, batch.ids[batch.in_words].tolist(), vocabulary)
        examples = list({window.index: window.example for window in windows}.values())
        for example in examples:
            example.tags = [word != original for word, original in zip(example.mt, example.ref or [], strict=True)]
            example.gap_tags, example.score = [False] * (len(example.mt) + 1), bad_share(example)
        return examples


def _respell(windows: Sequence[Window], subwords: list[int], vocabulary: Vocabulary) -> None:
    """Write the refilled MT subwords back as words. A word whose subwords came back keeps its own spelling."""
    start = 0
    for window in windows:
        for place, word in enumerate(window.mt, start=window.mt_start):
            drawn = tuple(subwords[start : start + len(word.subwords)])
            start += len(drawn)
            if drawn != word.subwords:
                window.example.mt[place] = vocabulary.text(drawn)
