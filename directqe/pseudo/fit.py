"""The fit stage: what the sources of errors learn from a pair's data, once for all of its shards."""

import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from directqe.config.settings import Edits
from directqe.data.prepared import Prepared
from directqe.pseudo.alignment import Aligner
from directqe.pseudo.edit_rates import fit_edits
from directqe.storage import atomic, read_json, read_manifest, write_json, write_manifest

log = logging.getLogger(__name__)

_KIND, _LEXICON, _ALIGNER = "fit of pseudo errors", "lexicon.json", "aligner.safetensors"
_EDIT_BLOCKS, _ALIGNED_BLOCKS, _LEXICON_BLOCKS = 8, 12, 100  # samples, which bound time and memory
_MOST_WORDS = 100_000


@dataclass
class Fitted:
    edits: Edits
    words: list[str]  # of the target side, the commonest first
    aligner: Aligner

    @classmethod
    def load(cls, folder: Path) -> "Fitted":
        edits, lexicon = Edits(**read_manifest(folder, _KIND)["edits"]), read_json(folder / _LEXICON)
        return cls(edits, lexicon["words"], Aligner.load(folder / _ALIGNER, lexicon["aligned_words"]))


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
        write_manifest(draft, _KIND, {"edits": edits.model_dump()})
        write_json(draft / _LEXICON, {"words": words, "aligned_words": aligner.words})
        aligner.save(draft / _ALIGNER)
