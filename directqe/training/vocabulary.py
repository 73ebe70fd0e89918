"""The stage that trains the subword vocabulary of a pair's scratch backbones."""

import io
from collections.abc import Iterator
from pathlib import Path

import sentencepiece
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from directqe.data.prepared import Prepared
from directqe.errors import DirectQEError
from directqe.models.scratch import MAX_SUBWORDS
from directqe.models.vocabulary import describe_layout
from directqe.storage import atomic, write_manifest

_VOCABULARY_BLOCKS = 500  # half a million pairs are plenty to choose subwords by
_SPECIAL = ["<unk>", "<s>", "</s>", "<mask>"]


def train_vocabulary(*, prepared: Path, size: int, out: Path, threads: int = 1) -> None:
    """One SentencePiece vocabulary for both languages. It normalises nothing, so `，` and `,` stay apart."""
    tokenizer = Tokenizer(models.Unigram(_train_subwords(prepared, size, threads), unk_id=0))
    tokenizer.add_special_tokens(_SPECIAL)
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A </s> <s> $B </s>", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    with atomic(out) as draft:
        draft.mkdir()
        (draft / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")
        layout = describe_layout(tokenizer, mask=3, unknown=0, max_subwords=MAX_SUBWORDS)
        write_manifest(draft, "backbone", {"layout": layout})


def _train_subwords(prepared: Path, size: int, threads: int) -> list[tuple[str, float]]:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=_sentences(Prepared(prepared)),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            normalization_rule_name="identity",
            control_symbols=["<mask>"],
            num_threads=threads,
            minloglevel=2,
        )
    except RuntimeError as error:
        raise DirectQEError(f"config key vocabulary_size: {str(error).rsplit('] ', 1)[-1]}") from error
    trained = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [(trained.id_to_piece(subword), trained.get_score(subword)) for subword in range(len(trained))]


def _sentences(prepared: Prepared) -> Iterator[str]:
    for part, target in (("parallel", "ref"), ("train", "mt")):
        for example in prepared.open(part).spread(_VOCABULARY_BLOCKS) if prepared.has(part) else ():
            yield " ".join(example.src)
            yield " ".join(getattr(example, target))
