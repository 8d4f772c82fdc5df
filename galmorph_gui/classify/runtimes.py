"""Run a weights file: a batch of features in, named arrays out."""

import io
import os
from types import ModuleType
from typing import Protocol, cast

import numpy as np

from galmorph_gui.arrays import Array

_ACCELERATORS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_EXTERNAL_WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"


def load_onnxruntime() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    return cast(ModuleType, onnxruntime)


class Runtime(Protocol):
    device: str

    def run(self, batch: Array, outputs: list[str]) -> list[Array]:
        """The output `label` holds the class probabilities."""


class OnnxRuntime:
    def __init__(self, weights: bytes) -> None:
        onnxruntime = load_onnxruntime()
        options = onnxruntime.SessionOptions()
        # Batches get a process per core; one thread also keeps every answer reproducible.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = False  # which would keep hundreds of megabytes
        # A model may name other files that hold its weights. Here, there are none to find.
        options.add_session_config_entry(_EXTERNAL_WEIGHTS_FOLDER, os.devnull)
        installed = onnxruntime.get_available_providers()
        providers = [name for name in _ACCELERATORS if name in installed]
        self._session = onnxruntime.InferenceSession(
            weights, options, [*providers, "CPUExecutionProvider"], enable_fallback=False
        )
        self._input = self._session.get_inputs()[0].name
        self.device: str = self._session.get_providers()[0].removesuffix("ExecutionProvider")

    def run(self, batch: Array, outputs: list[str]) -> list[Array]:
        return list(self._session.run(outputs, {self._input: batch.astype(np.float32, order="C")}))


class JoblibRuntime:
    """A bundled estimator. Unpickling runs code, so no other model may use this."""

    device = "CPU"

    def __init__(self, weights: bytes) -> None:
        import joblib

        self._estimator = joblib.load(io.BytesIO(weights))

    def run(self, batch: Array, outputs: list[str]) -> list[Array]:
        return [self._estimator.predict_proba(batch)]
