"""Rewriting an encoder's ONNX file to multiply in 8 bits.

Each piece's activations are scaled by their own largest value. ONNX Runtime's usual dynamic
quantisation takes the largest of the batch, so a sentence's parse would depend on its neighbours.
"""

from collections.abc import Collection, Iterator

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from fairseq_drs.parsers.encoders.bundle import SCALE

_STEP, _ZERO, _LAST_AXIS = "int8.step", "int8.zero", "int8.last_axis"
_RUNTIME = "com.microsoft"


def quantise(model: ModelProto, matrices: Collection[str]) -> None:
    """`matrices` names the weights that are stored in 8 bits."""
    graph = model.graph
    transposed = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose"}
    rounded: set[str] = set()
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type == "MatMul" and transposed.get(node.input[1]) in matrices:
            if node.input[0] not in rounded:  # Queries, keys and values have one input.
                nodes += _rounding(node.input[0])
                rounded.add(node.input[0])
            nodes += _product(node, transposed[node.input[1]] + SCALE)
        elif node.op_type == "Gather" and node.input[0] in matrices:
            nodes += _lookup(node)
        else:
            nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)
    del graph.value_info[:]
    for weight in [each for each in graph.initializer if each.name in matrices]:
        weight.CopyFrom(numpy_helper.from_array(np.zeros(weight.dims, np.int8), weight.name))
        scale = np.zeros(weight.dims[0], np.float32)
        graph.initializer.append(numpy_helper.from_array(scale, weight.name + SCALE))
    constants = {
        _STEP: np.float32(1 / 127),
        _ZERO: np.uint8(128),
        _LAST_AXIS: np.array([-1], np.int64),
    }
    constants["int8.least"] = np.float32(1e-12)
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items()
    )
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))


def _rounding(x: str) -> Iterator[NodeProto]:
    # Abs and Div over all of it would take twice as long.
    yield helper.make_node("ReduceMax", [x], [f"{x}.most"], axes=[-1])
    yield helper.make_node("ReduceMin", [x], [f"{x}.least"], axes=[-1])
    yield helper.make_node("Neg", [f"{x}.least"], [f"{x}.depth"])
    yield helper.make_node("Max", [f"{x}.most", f"{x}.depth", "int8.least"], [f"{x}.largest"])
    yield helper.make_node("Reciprocal", [f"{x}.largest"], [f"{x}.factor"])
    yield helper.make_node("Mul", [x, f"{x}.factor"], [f"{x}.unit"])
    yield helper.make_node("QuantizeLinear", [f"{x}.unit", _STEP, _ZERO], [f"{x}.bytes"])


def _product(node: NodeProto, scale: str) -> Iterator[NodeProto]:
    (x, weights), (y,) = node.input, node.output
    inputs = [f"{x}.bytes", weights, _STEP, scale, _ZERO]
    yield helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}.unit"], domain=_RUNTIME)
    yield helper.make_node("Mul", [f"{y}.unit", f"{x}.largest"], [y])


def _lookup(node: NodeProto) -> Iterator[NodeProto]:
    (table, ids), (y,) = node.input, node.output
    yield helper.make_node("Gather", [table, ids], [f"{y}.bytes"])
    yield helper.make_node("Cast", [f"{y}.bytes"], [f"{y}.whole"], to=TensorProto.FLOAT)
    yield helper.make_node("Gather", [table + SCALE, ids], [f"{y}.scales"])
    yield helper.make_node("Unsqueeze", [f"{y}.scales", _LAST_AXIS], [f"{y}.scale"])
    yield helper.make_node("Mul", [f"{y}.whole", f"{y}.scale"], [y])
