"""Tracing the torch modules into ONNX files."""

import inspect
import io
import warnings
from collections.abc import Collection, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from fairseq_drs.base.outputs import replacing
from fairseq_drs.parsers.encoders import bundle
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.pointer.network.passes import FirstPass, SecondPass
from fairseq_drs.parsers.pointer.network.scorer import PointerNetwork
from fairseq_drs.parsers.pointer.traced import stored
from fairseq_drs.parsers.pointer.traced.quantising import quantise

_OPSET = 17
_INNER = "network."  # Before the names of an encoder's weights, while it is traced.


class _Encoding(nn.Module):
    def __init__(self, model: LanguageModel, network: nn.Module) -> None:
        super().__init__()
        self._model, self.network = model, network

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        # Given as scores to add. transformers would look at a plain mask's values, and drop it.
        return self._model.states(self.network, ids, (mask[:, None, None].float() - 1) * 1e9)


def write_encoder(folder: Path, model: LanguageModel) -> dict[str, list[str]]:
    """Trace the encoder, and return the names of the weights that it takes."""
    network = model.load_network()
    network.set_attn_implementation("eager")  # type: ignore[operator]
    ids = torch.full((2, 5), model.padding + 1)
    graph = _traced(_Encoding(model, network), (ids, torch.ones_like(ids)), [2, 2])
    for weight in graph.graph.initializer:
        weight.name = weight.name.removeprefix(_INNER)
    for node in graph.graph.node:
        node.input[:] = [name.removeprefix(_INNER) for name in node.input]
    names = bundle.read(Path(model.name)).keys()
    onnx_files = {stored.ENCODING: graph}
    if matrices := {name for name in names if name + bundle.SCALE in names}:
        onnx_files[stored.QUICK_ENCODING] = deepcopy(graph)
        quantise(onnx_files[stored.QUICK_ENCODING], matrices)
    return {
        name: _save(each, stored.path_of(folder, name), names) for name, each in onnx_files.items()
    }


def write_passes(folder: Path, networks: Sequence[PointerNetwork]) -> dict[str, list[str]]:
    """Trace the two passes, and return the names of the weights that each takes."""
    first = networks[0]
    vectors, ends = torch.zeros(2, 4, first.input.in_features), torch.tensor([3, 2])
    bags = torch.zeros(len(networks), 3, first.features.embedding_dim)
    table = torch.tensor([[0, 0, 1], [0, 1, 0], [0, 1, 0], [0, 0, 1], [1, 1, 2]])
    common = ends, torch.tensor([0, 1]), bags
    words = torch.zeros(len(networks), 2, 4, first.input.out_features)
    nodes, kinds = torch.zeros(5, 2, 3).long(), torch.zeros(2, 3, 3).long()
    bars = torch.zeros(7, first.pair_scores.out_features - 2)
    reading, linking = FirstPass(networks), SecondPass(networks)
    onnx_files = {
        stored.READING: _traced(
            reading, (vectors, *common, table, torch.tensor(3)), [2, 1, 1, (1,), (1,), 0]
        ),
        stored.LINKING: _traced(
            linking, (words, *common, nodes, bars, kinds), [(1, 2), 1, 1, (1,), (1, 2), 1, 3]
        ),
    }
    names = reading.state_dict()
    return {
        name: _save(each, stored.path_of(folder, name), names) for name, each in onnx_files.items()
    }


def write_head(folder: Path, head: Any) -> dict[str, list[str]]:
    """Trace the head for anaphora, and return the names of the weights that it takes."""
    inputs = head.sample_inputs()
    graph = _traced(head, inputs, [1] * len(inputs))
    return {stored.HEAD: _save(graph, stored.path_of(folder, stored.HEAD), head.state_dict())}


def _traced(
    module: nn.Module, inputs: tuple[Tensor, ...], free: Sequence[int | tuple[int, ...]]
) -> onnx.ModelProto:
    """`free` has each input's axes of any size, or how many of its first are."""
    module = deepcopy(module).eval()
    with torch.no_grad():  # Weights that happen to be equal would become one.
        for number, weight in enumerate(module.state_dict().values()):
            weight.add_(number * 1e-3)
    names = list(inspect.signature(module.forward).parameters)
    axes = {
        name: {
            n: f"{name}{n}" for n in (range(free_axes) if isinstance(free_axes, int) else free_axes)
        }
        for name, free_axes in zip(names, free, strict=True)
    }
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            inputs,
            file := io.BytesIO(),  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes=axes,
            opset_version=_OPSET,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _save(model: onnx.ModelProto, path: Path, stored_weights: Collection[str]) -> list[str]:
    """The stored weights are left out, for the runtime to hand in."""
    weights = [each for each in model.graph.initializer if each.name in stored_weights]
    for weight in weights:
        weight.ClearField("raw_data")
        weight.data_location = onnx.TensorProto.EXTERNAL
        weight.external_data.add(key="location", value="weights")
    for node in model.graph.node:
        node.ClearField("doc_string")  # It has the paths of the source files.
    with replacing(path) as scratch:
        Path(scratch).write_bytes(model.SerializeToString())
    return [each.name for each in weights]
