"""Whether a fast search agrees with the reference kernels.

Rounding can tip a search between two close hypotheses, so the outputs are not compared. Instead the
reference scores what the fast search wrote, and must arrive at the same score.
"""

import math
from collections.abc import Callable, Sequence

import torch

from engine.kernels.reference import Sight
from engine.models.packing import Sentences
from engine.models.transformer import Transformer
from engine.search.beam import Hypothesis, SearchRules, Task

Search = Callable[[Task, int], list[Hypothesis]]

# The first takes several passes of the attention kernels' loops, over its source and over its output.
PROBES = (
    "The committee will meet again on Thursday, 17 March, in Berlin, where its 42 members will discuss the "
    "budget for 2031, the repair of three bridges, a new library, the price of water, and whether the old "
    "harbour, which has stood empty since the flood, should be sold, let, or turned into a public garden.",
    "Water boils at 100 degrees.",
)
LIMITS = (20, 4)  # One sentence ends first.
BEAM = 4
PLAUSIBLE = 32  # A token that the reference ranks lower cannot have been chosen rightly.
TOLERANCES = {"float32": 0.005, "float16": 0.05, "bfloat16": 0.1}  # in log-probability for each token


class Disagreement(Exception):
    """The fast kernels computed something other than the reference did."""


@torch.inference_mode()
def check_search(
    search: Search, reference: Transformer, rules: SearchRules, sources: Sentences, precision: str
) -> None:
    for source, found in zip(sources, search(Task(sources, LIMITS), BEAM), strict=True):
        # An end that the limit forced adds to the length, but not to the sum.
        written = [rules.start, *found.tokens, *[rules.end] * found.finished]
        expected = _log_probability(reference, source, written) / (len(found.tokens) + 1)
        if not abs(found.score - expected) <= TOLERANCES[precision]:
            raise Disagreement(f"a probe scored {found.score:.3f}, and {expected:.3f} by the reference")


def _log_probability(network: Transformer, source: Sequence[int], target: list[int]) -> float:
    """Of all but the first token of the target, which is read in one step with a row for each position."""
    rows, decoder = len(target) - 1, network.architecture.decoder
    if not rows:
        return math.nan
    memory = network.kernels.memory(decoder.layers, len(source) + rows, 2 * decoder.inner_width)
    network.encode([source], memory)
    tokens, positions = torch.tensor(target), torch.arange(rows)
    places = torch.arange(memory.shape[1]).expand(rows, -1)
    past = Sight(places[:, len(source) :], positions + 1, positions)
    whole_source = Sight(places, torch.full((rows,), len(source)), positions)
    gains, best = network.step(tokens[:-1], past, whole_source, memory, len(source) + positions, PLAUSIBLE)
    return float(gains.masked_fill(best != tokens[1:, None], -math.inf).amax(1).sum())
