"""Rewriting the recogniser to make it quicker."""

from collections.abc import Iterator, Sequence

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, helper, numpy_helper

from formats.ocr.reading.networks import SKIMMER_HEIGHT
from formats.ocr.reading.tokens import SQUARE

BLOCK = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
OUTPUT = ["MatMul", "Add", "Softmax"]
CONTRIB = "com.microsoft"
ROWS_TO_A_FEATURE = 16
FIRST_EMOJI = "\U0001f000"
LARGEST_WEIGHT = 63  # With all 8 bits, sums overflow on processors that lack VNNI.


def for_latin(network: bytes) -> bytes:
    """A recogniser for lower strips, without the Chinese and Japanese that are most of its alphabet."""
    model = onnx.load_from_string(network)
    graph = model.graph
    graph.input[0].type.tensor_type.shape.dim[2].dim_value = SKIMMER_HEIGHT
    [pool] = (node for node in graph.node if node.op_type == "AveragePool")
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = SKIMMER_HEIGHT // ROWS_TO_A_FEATURE

    [listed] = model.metadata_props
    alphabet = ["", *listed.value.splitlines(), " "]
    kept = [index for index, text in enumerate(alphabet) if text < FIRST_EMOJI and not SQUARE.match(text)]
    listed.value = "\n".join(alphabet[index] for index in kept[1:-1])
    graph.output[0].type.tensor_type.shape.dim[2].dim_value = len(kept)
    for tensor in graph.initializer:
        if tensor.dims[-1:] == [len(alphabet)]:
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor)[..., kept], tensor.name))
    return model.SerializeToString()


def quantised(network: bytes) -> bytes:
    """Most of its arithmetic is in 8 bits.

    Its time goes on blocks of two 1×1 convolutions with a GELU between them. ONNX Runtime has no quick 8-bit
    convolution that needs no calibration, but it has such a matrix product: with channels last, they are one.
    """
    model = onnx.load_from_string(network)
    nodes = _without_identities(model.graph)
    rewritten: list[NodeProto] = []
    while nodes:
        kinds = [node.op_type for node in nodes[: len(BLOCK)]]
        if kinds == BLOCK:
            rewritten += _block(model.graph, nodes[: len(BLOCK)])
            del nodes[: len(BLOCK)]
        elif kinds == OUTPUT:
            rewritten.append(
                _product(model.graph, nodes[0].input[0], nodes.pop(0), nodes[0], nodes.pop(0).output[0])
            )
        else:
            rewritten.append(nodes.pop(0))
    used = {name for node in rewritten for name in node.input}
    weights = [tensor for tensor in model.graph.initializer if tensor.name in used]
    model.graph.CopyFrom(
        helper.make_graph(rewritten, "8-bit", model.graph.input, model.graph.output, weights)
    )
    model.opset_import.append(helper.make_opsetid(CONTRIB, 1))
    return model.SerializeToString()


def _without_identities(graph: GraphProto) -> list[NodeProto]:
    same: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        node.input[:] = [same.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            same[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    return nodes


def _block(graph: GraphProto, nodes: Sequence[NodeProto]) -> Iterator[NodeProto]:
    widen, first_bias, *_, narrow, second_bias = nodes
    output = second_bias.output[0]
    rows, wide, active, narrowed = (f"{output}.{step}" for step in range(4))
    yield helper.make_node("Transpose", [widen.input[0]], [rows], perm=[0, 2, 3, 1])
    yield _product(graph, rows, widen, first_bias, wide)
    yield helper.make_node("Gelu", [wide], [active], domain=CONTRIB)
    yield _product(graph, active, narrow, second_bias, narrowed)
    yield helper.make_node("Transpose", [narrowed], [output], perm=[0, 3, 1, 2])


def _product(
    graph: GraphProto, source: str, product: NodeProto, addition: NodeProto, output: str
) -> NodeProto:
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    weights, bias = (numpy_helper.to_array(tensors[node.input[1]]) for node in (product, addition))
    if product.op_type == "Conv":
        weights = weights[:, :, 0, 0].T  # (inputs, outputs)
    scales = np.maximum(abs(weights).max(axis=0), 1e-12) / LARGEST_WEIGHT
    arrays = [np.round(weights / scales).astype(np.int8), scales, bias.ravel()]
    names = [f"{output}.{part}" for part in ("weights", "scales", "bias")]
    graph.initializer.extend(map(numpy_helper.from_array, arrays, names, strict=True))
    return helper.make_node(
        "DynamicQuantizeMatMul", [source, *names[:2], "", names[2]], [output], domain=CONTRIB
    )
