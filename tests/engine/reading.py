import torch

from engine.kernels.reference import Sight


@torch.inference_mode()
def read_target(network, source, target, count):
    """The likeliest tokens after each one of a given target, step by step as the search would find them."""
    kernels, decoder = network.kernels, network.architecture.decoder
    memory = kernels.memory(decoder.layers, len(source) + len(target), 2 * decoder.inner_width)
    network.encode([source], memory)
    places = torch.arange(memory.shape[1], dtype=torch.int32, device=kernels.device)[None]
    steps = []
    for position, token in enumerate(target):
        at = places.new_tensor([position])
        past = Sight(places[:, len(source) :], at + 1, at)
        whole_source = Sight(places, places.new_tensor([len(source)]), at)
        steps.append(
            network.step(at * 0 + token, past, whole_source, memory, (at + len(source)).long(), count)
        )
    return [torch.cat(parts).cpu() for parts in zip(*steps, strict=True)]
