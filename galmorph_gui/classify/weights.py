"""A stage's weights file, checked against its manifest as it loads and as it runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from galmorph_gui.arrays import Array
from galmorph_gui.classify.library import is_bundled
from galmorph_gui.classify.manifest import Manifest, Stage, sha256
from galmorph_gui.classify.runtimes import JoblibRuntime, OnnxRuntime, Runtime
from galmorph_gui.errors import ModelError


class Weights:
    def __init__(self, manifest: Manifest, stage: Stage) -> None:
        self._stage, self._file = stage, manifest.folder / stage.weights
        is_pickle = self._file.suffix == ".joblib"
        if is_pickle and not is_bundled(manifest.folder):
            raise ModelError(
                f"{self._file} is a pickle, which could run code: only ONNX is loaded."
            )
        try:
            content = self._file.read_bytes()
        except OSError as error:
            raise ModelError(f"{self._file} cannot be read: {error.strerror}.") from error
        if sha256(content) != stage.sha256:
            raise ModelError(f"{self._file} is damaged: its hash is not the one in model.json.")
        with plain_load_errors(manifest):
            self._runtime: Runtime = JoblibRuntime(content) if is_pickle else OnnxRuntime(content)
        self.device = self._runtime.device

    def run(self, batch: Array) -> list[Array]:
        """The class probabilities, then the other outputs in the stage's `widths`."""
        widths = self._stage.widths
        try:
            answers = self._runtime.run(batch, list(widths))
        except Exception as error:
            raise ModelError(f"{self._file} does not fit its model.json: {error}") from error
        for answer, width in zip(answers, widths.values(), strict=True):
            if answer.shape != (len(batch), width or answer.shape[-1]):
                raise ModelError(f"{self._file} does not give the classes that model.json lists.")
        return answers


@contextmanager
def plain_load_errors(manifest: Manifest) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # onnxruntime's errors share no base class
        raise ModelError(f"The model in {manifest.folder} cannot be loaded: {error}") from error
