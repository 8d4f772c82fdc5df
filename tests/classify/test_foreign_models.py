import numpy as np
import onnx
import pytest

from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.classify.storage import import_model, save_model
from galmorph_gui.errors import ModelError

GRAPH = """<ir_version: 8, opset_import: ["" : 17]>
m (float[N, 3] features) => (float[N, 2] label) { label = MatMul (features, weights) }"""


@pytest.mark.parametrize(
    "place", ["notes.bin", "../notes.bin", "{}/notes.bin", "../../..{}/notes.bin"]
)
def test_a_model_cannot_take_its_weights_from_another_file(tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    values = np.ones((3, 2), np.float32)
    (tmp_path / "notes.bin").write_bytes(values.tobytes())
    model, tensor = onnx.parser.parse_model(GRAPH), onnx.numpy_helper.from_array(values, "weights")
    onnx.external_data_helper.set_external_data(tensor, place.format(tmp_path))
    tensor.ClearField("raw_data")
    model.graph.initializer.append(tensor)
    weights = model.SerializeToString()
    stage = Stage.of(["a", "b"], {"kind": "zernike", "order": 1}, weights, ".onnx")
    save_model(Manifest(tmp_path / "model", "m", [stage]), {stage.weights: weights})
    with pytest.raises(ModelError, match="cannot be loaded"):
        import_model(tmp_path / "model")
