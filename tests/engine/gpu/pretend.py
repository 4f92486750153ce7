"""Tiny models, and a workspace on the host that stands in for a GPU's."""

from collections import Counter
from contextlib import nullcontext

import torch
from sentencepiece import SentencePieceTrainer
from transformers import T5Config, T5ForConditionalGeneration

from engine.kernels.cuda.workspace import Workspace
from engine.models.checkpoint import read_json
from engine.models.neural import FAMILIES, NeuralModel
from engine.models.weights import load_weights
from engine.search.beam import Task
from tests.engine.checkpoints import ENGLISH

# No power of two anywhere.
ODD = {
    "d_model": 36,
    **{f"{stack}_layers": 1 for stack in ("encoder", "decoder")},
    **{f"{stack}_attention_heads": 3 for stack in ("encoder", "decoder")},
    **{f"{stack}_ffn_dim": 40 for stack in ("encoder", "decoder")},
}


class HostWorkspace(Workspace):
    def __init__(self, device="cpu"):
        super().__init__(torch.device(device), card_bytes=2**34)
        self.recorded, self.replayed = [], Counter()

    def run_and_record(self, step):
        (rows,) = step.args
        self.recorded.append(rows)

        def replay():
            self.replayed[rows] += 1
            step()

        step()
        return replay

    def _as_current(self):
        return nullcontext()


def seeded_task(lengths, limits, seed=0, first=None):
    draw = torch.Generator().manual_seed(seed)
    return Task(
        [[*torch.randint(2, 90, (n - 1,), generator=draw).tolist(), 0] for n in lengths], limits, first
    )


def assert_same_hypotheses(found, expected):
    assert [(one.tokens, one.finished) for one in found] == [(one.tokens, one.finished) for one in expected]
    torch.testing.assert_close(
        [one.score for one in found], [one.score for one in expected], atol=1e-4, rtol=0
    )


def on_triton(folder, precision, device="cpu"):
    """A model on the Triton kernels, without the check at load."""
    from engine.kernels.cuda.fused import TritonKernels

    config = read_json(folder / "config.json")
    checkpoint = FAMILIES[config["model_type"]](folder, config)
    kernels = TritonKernels(HostWorkspace(device), precision, checkpoint.architecture.decoder)
    return NeuralModel("tested", checkpoint, kernels, load_weights(folder, checkpoint, kernels))


def save_t5(folder):
    torch.manual_seed(0)
    shape = {"d_model": 24, "d_kv": 6, "num_heads": 3, "d_ff": 40, "num_layers": 1, "vocab_size": 200}
    config = T5Config(**shape, feed_forward_proj="gated-gelu", tie_word_embeddings=False)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    SentencePieceTrainer.train(
        sentence_iterator=iter(ENGLISH),
        model_prefix=folder / "spiece",
        vocab_size=100,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    return folder
