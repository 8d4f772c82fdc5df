"""Save a trained model; and refuse its folder before the training rather than after it."""

import errno
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.classify.storage import METRICS_FILE, REPORT_FILE, save_model
from galmorph_gui.errors import TrainingError

_FREE_BYTES_NEEDED = 300 << 20


def model_name(folder: Path) -> str:
    return folder.resolve().name


def save_trained(
    folder: Path,
    stages: list[Stage],
    weights: Mapping[str, bytes],
    *,
    metrics: dict[str, Any],
    summary: str,
    report: str,
    **about: Any,
) -> Manifest:
    """`about` has the manifest's other fields."""
    manifest = Manifest(folder.absolute(), model_name(folder), stages, **about)
    return save_scored(manifest, metrics, summary, {**weights, REPORT_FILE: report.encode()})


def save_scored(
    manifest: Manifest, metrics: dict[str, Any], summary: str, files: Mapping[str, bytes]
) -> Manifest:
    headline = {"summary": summary, "accuracy": metrics["accuracy"], "tss": metrics["tss"]}
    return save_model(replace(manifest, metrics=headline), {**files, **_metrics_file(metrics)})


def finish_bundled(manifest: Manifest, test_scores: Mapping[str, Any]) -> dict[str, Any]:
    """Add its scores on the `test` split, drop its report, and give all its metrics."""
    # Its worst mistakes are the data set's, not ours to ship.
    (manifest.folder / REPORT_FILE).unlink()
    metrics = {
        **json.loads((manifest.folder / METRICS_FILE).read_bytes()),
        "test_split": test_scores,
    }
    save_model(manifest, _metrics_file(metrics))
    return metrics


def _metrics_file(metrics: dict[str, Any]) -> dict[str, bytes]:
    return {METRICS_FILE: (json.dumps(metrics, indent=1) + "\n").encode()}


def _check_room(folder: Path) -> None:
    existing = next(
        each for each in (folder.absolute(), *folder.absolute().parents) if each.exists()
    )
    tempfile.TemporaryFile(dir=existing).close()
    if shutil.disk_usage(existing).free < _FREE_BYTES_NEEDED:
        raise OSError(errno.ENOSPC, "No space left", str(existing))


@contextmanager
def saving_to(folder: Path) -> Iterator[None]:
    """Also puts a lack of memory or space in plain words."""
    try:
        _check_room(folder)
        yield
    except MemoryError as error:
        raise TrainingError("There is not enough memory: use fewer or smaller images.") from error
    except OSError as error:
        place = Path(error.filename).parent if error.filename else "A folder"
        if error.errno == errno.ENOSPC:
            raise TrainingError(
                "There is no disk space left: free some, and start again to go on."
            ) from error
        raise TrainingError(f"{place} cannot be written: {error.strerror}.") from error
