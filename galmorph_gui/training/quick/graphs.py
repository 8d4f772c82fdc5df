"""The default model's ONNX graph: its own last layer alone, and the whole with a new head."""

from functools import cached_property

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.utils import Extractor

from galmorph_gui.arrays import Array
from galmorph_gui.classify.library import find_model
from galmorph_gui.classify.runtimes import OnnxRuntime
from galmorph_gui.training.quick.head import Head

_HEAD = """
<ir_version: 8, opset_import: ["" : 18]>
head (float[N, F] embedding, float[N, D] default_label) => (float[N, C] label) {
    head_kept = Gemm (default_label, head_keeps, head_fill)
    head_prior = Log (head_kept)
    head_unit = LpNormalization <axis = 1> (embedding)
    head_cosine = MatMul (head_unit, head_anchors)
    head_scaled = Mul (head_cosine, head_sharpness)
    head_exponent = Sub (head_scaled, head_sharpness)
    head_likeness = Exp (head_exponent)
    head_logits = Gemm (head_likeness, head_weights, head_prior)
    label = Softmax (head_logits)
}
"""


class DefaultGraph:
    def __init__(self) -> None:
        self.manifest = find_model()
        self._weights = (self.manifest.folder / self.manifest.stages[0].weights).read_bytes()

    def probabilities(self, embeddings: Array) -> Array:
        """What the default model answers for one view with each embedding."""
        return self._last_layer.run(embeddings, ["label"])[0]

    def with_head(self, head: Head) -> bytes:
        model, added = onnx.load_from_string(self._weights), onnx.parser.parse_model(_HEAD).graph
        graph = model.graph
        for node in graph.node:
            for names in (node.input, node.output):
                names[:] = ["default_label" if name == "label" else name for name in names]
        graph.node.extend(added.node)
        for name, values in vars(head).items():
            graph.initializer.append(numpy_helper.from_array(np.asarray(values), f"head_{name}"))
        label = helper.make_tensor_value_info(
            "label", onnx.TensorProto.FLOAT, [None, len(head.fill)]
        )
        next(output for output in graph.output if output.name == "label").CopyFrom(label)
        del graph.value_info[:]
        return bytes(model.SerializeToString())

    @cached_property
    def _last_layer(self) -> OnnxRuntime:
        part = Extractor(onnx.load_from_string(self._weights)).extract_model(
            ["embedding"], ["label"]
        )
        return OnnxRuntime(part.SerializeToString())
