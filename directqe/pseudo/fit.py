"""The fit stage: what the sources of errors learn from a pair's data, once for all of its shards."""

import logging
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from directqe.config.settings import Edits
from directqe.data.parquet import read_examples, write_examples
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.pseudo.alignment import Aligner
from directqe.pseudo.edit_rates import fit_edits
from directqe.pseudo.meaning.side import Side
from directqe.storage import atomic, read_json, read_manifest, write_json, write_manifest

log = logging.getLogger(__name__)

_KIND, _LEXICON, _ALIGNER, _SAMPLE = "fit of pseudo errors", "lexicon.json", "aligner.safetensors", "sample.parquet"
_EDIT_BLOCKS, _ALIGNED_BLOCKS, _SAMPLE_BLOCKS, _LEXICON_BLOCKS = 8, 12, 8, 100  # they bound time and memory
_MOST_WORDS = 100_000


@dataclass
class Fitted:
    edits: Edits
    words: list[str]  # of the target side, the commonest first
    aligner: Aligner
    languages: list[str]
    sample: list[Example]  # of the parallel pairs

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        """Of the source and of the target."""
        sources, targets = [pair.src for pair in self.sample], [pair.ref or [] for pair in self.sample]
        return Side(self.languages[0], sources), Side(self.languages[1], targets)

    @classmethod
    def load(cls, folder: Path) -> Fitted:
        manifest, lexicon = read_manifest(folder, _KIND), read_json(folder / _LEXICON)
        aligner, sample = Aligner.load(folder / _ALIGNER, lexicon["aligned_words"]), read_examples([folder / _SAMPLE])
        return cls(Edits(**manifest["edits"]), lexicon["words"], aligner, manifest["languages"], sample)


def fit(*, prepared: Path, edits: Edits, out: Path) -> None:
    data = Prepared(prepared)
    if edits.fit and data.has("train"):
        edits = fit_edits(data.open("train").spread(_EDIT_BLOCKS), edits)
        log.info("edits, as fitted to the training split: %s", edits)
    corpus = data.open("parallel")
    counts = Counter(word for pair in corpus.spread(_LEXICON_BLOCKS) for word in pair.ref or [])
    words = [word for word, _ in counts.most_common(_MOST_WORDS)]
    aligner = Aligner.train(corpus.spread(_ALIGNED_BLOCKS))
    with atomic(out) as draft:
        write_manifest(draft, _KIND, {"edits": edits.model_dump(), "languages": data.manifest()["languages"]})
        write_examples(draft / _SAMPLE, list(corpus.spread(_SAMPLE_BLOCKS)))
        write_json(draft / _LEXICON, {"words": words, "aligned_words": aligner.words})
        aligner.save(draft / _ALIGNER)
