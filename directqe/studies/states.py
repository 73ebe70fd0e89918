"""A detector's or a predictor's hidden state for each MT word, layer by layer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from directqe.example import Example
from directqe.models.backbone import Backbone
from directqe.models.baselines.nmt import NmtBackbone, word_contexts
from directqe.models.batches import STARTS_WORD, Batch, collate, encode, group
from directqe.models.hardware import inference_batch_subwords
from directqe.models.scratch import ScratchBackbone, Sides


@torch.no_grad()
def word_states(backbone: Backbone, examples: Sequence[Example], device: torch.device) -> np.ndarray:
    """[layers, words, width], at each word's first subword, with the words in the order of the examples."""
    backbone.eval().to(device)
    starts, states, places = np.cumsum([0, *(len(example.mt) for example in examples)]), [], []
    for windows in group(encode(examples, backbone.vocabulary), inference_batch_subwords(device)):
        batch = collate(windows, backbone.vocabulary).to(device)
        by_subword = torch.stack(_subword_states(backbone, batch))
        states.append(by_subword[:, batch.flags[..., STARTS_WORD][batch.in_words]].cpu())
        places += [starts[window.index] + window.mt_start + np.arange(len(window.mt)) for window in windows]
    return np.asarray(torch.cat(states, 1).numpy()[:, np.concatenate(places).argsort()])


def _subword_states(backbone: Any, batch: Batch) -> list[Tensor]:
    """For each layer that reads the MT, [subwords of MT words, width]. A predictor's are those it predicts from."""
    if isinstance(backbone, NmtBackbone):
        outputs = _outputs(backbone, batch, backbone.decoder, backbone.leftwards_decoder)
        return [word_contexts(batch, *pair)[0] for pair in zip(*outputs, strict=True)]
    if isinstance(backbone, ScratchBackbone):
        in_words, _ = Sides.of(batch).target(batch.in_words[..., None])
        return [states[in_words[..., 0]] for states in _outputs(backbone, batch, backbone.decoder)[0]]
    rows = batch.in_words[batch.attention_mask].nonzero()[:, 0]
    return [states[rows] for states in _outputs(backbone, batch, backbone.encoder)[0]]


def _outputs(backbone: Backbone, batch: Batch, *stacks: Any) -> list[list[Tensor]]:
    seen: dict[object, Tensor] = {}
    layers = [layer for stack in stacks for layer in stack.layers]
    hooks = [module.register_forward_hook(lambda layer, _, output: seen.update({layer: output})) for module in layers]
    backbone(batch)
    for hook in hooks:
        hook.remove()
    return [[seen[layer] for layer in stack.layers] for stack in stacks]
