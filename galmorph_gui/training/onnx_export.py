"""A torch network as the bytes of an ONNX file."""

import copy
import logging
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

_HALVED_ABOVE = 2048  # smaller tensors, such as biases, keep full precision


def to_onnx(network: torch.nn.Module, shape: Sequence[int], outputs: Sequence[str]) -> bytes:
    """`shape` is that of one input, without the batch."""
    on_cpu: Any = copy.deepcopy(network).cpu().eval()
    on_cpu.to(memory_format=torch.contiguous_format)  # or the graph spells out the other's strides
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            on_cpu,
            (torch.ones(2, *shape),),
            input_names=["features"],
            output_names=list(outputs),
            dynamic_shapes=({0: torch.export.Dim.AUTO},),
            opset_version=18,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    _halve_weights(model.graph)
    graph = model.graph
    # The exporter's notes quote source files and their paths.
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer]
    for part in (*parts, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]
    return bytes(model.SerializeToString())


def _halve_weights(graph: onnx.GraphProto) -> None:
    """Store large weights in 16 bits. onnxruntime widens them once, as it loads."""
    for tensor in graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if (
            values.dtype == np.float32
            and values.size > _HALVED_ABOVE
            and np.abs(values).max() < 6e4
        ):
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
