"""Write model folders, and keep the user's library: import, export, rename, delete and chain."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from galmorph_gui.classify.library import is_bundled, list_models, user_models
from galmorph_gui.classify.manifest import MANIFEST_FILE, Manifest
from galmorph_gui.errors import ModelError
from galmorph_gui.safe_writing import replacing
from galmorph_gui.unpacking import DAMAGED, check_unpacked_size

METRICS_FILE, REPORT_FILE = "metrics.json", "report.html"
_PAPERS = (METRICS_FILE, REPORT_FILE, "README.md")


def save_model(manifest: Manifest, files: Mapping[str, bytes]) -> Manifest:
    """Nothing is replaced until every file is on disk, and the manifest goes last."""
    folder, outdated = manifest.folder, set()
    with suppress(ModelError):
        outdated = {stage.weights for stage in Manifest.read(folder).stages}
    with _plain_errors(folder), _made(folder):
        with ExitStack() as unfinished:
            for name, content in {MANIFEST_FILE: manifest.to_json().encode(), **files}.items():
                unfinished.enter_context(replacing(folder / name)).write_bytes(content)
        for name in outdated - {stage.weights for stage in manifest.stages}:
            (folder / name).unlink(missing_ok=True)
    return manifest


def free_name(wanted: str) -> str:
    """A name that no model in the library has, and that is safe for a folder."""
    base = re.sub(r"[^\w+-]+", "-", wanted).strip("-")[:60] or "model"
    taken = {manifest.name.casefold() for manifest in list_models()}
    names = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(n for n in names if n.casefold() not in taken and not (user_models() / n).exists())


def import_model(source: Path) -> Manifest:
    """Copy a model's folder or zip into the library, once it has shown that it loads."""
    from galmorph_gui.classify.model import Model
    from galmorph_gui.classify.photometric import check_photometric

    with _plain_errors(source), tempfile.TemporaryDirectory() as scratch:
        if source.name == MANIFEST_FILE:
            source = source.parent
        manifest = Manifest.read(source if source.is_dir() else _unzip(source, Path(scratch)))
        _refuse_pickles(manifest)
        if manifest.reads == "images":
            Model(manifest)
        else:
            check_photometric(manifest)
        name = free_name(manifest.name)
        return save_model(
            replace(manifest, name=name, folder=user_models() / name), _files(manifest)
        )


def export_model(manifest: Manifest, archive: Path) -> None:
    _refuse_pickles(manifest)
    with (
        _plain_errors(archive),
        replacing(archive) as partial,
        zipfile.ZipFile(partial, "w") as packed,
    ):
        for name, content in {
            MANIFEST_FILE: manifest.to_json().encode(),
            **_files(manifest),
        }.items():
            packed.writestr(name, content, zipfile.ZIP_DEFLATED)


def rename_model(manifest: Manifest, wanted: str) -> Manifest:
    _refuse_bundled(manifest)
    name = free_name(wanted)
    with _plain_errors(manifest.folder):
        folder = manifest.folder.rename(user_models() / name)
    return save_model(replace(manifest, name=name, folder=folder), {})


def delete_model(manifest: Manifest) -> None:
    _refuse_bundled(manifest)
    with _plain_errors(manifest.folder):
        shutil.rmtree(manifest.folder)


def chain_models(gate: Manifest, types: Manifest, folder: Path) -> Manifest:
    """One model in which `types` divides up what `gate` calls a galaxy."""
    if "galaxy" not in gate.classes or set(gate.classes) & set(types.classes):
        raise ModelError(
            "The gate must have the class “galaxy”, and share none with the type model."
        )
    first, *rest = types.stages
    stages = [*gate.stages, replace(first, refines="galaxy"), *rest]
    weights: dict[str, bytes] = {}
    for part in (gate, types):
        _refuse_pickles(part)
        weights |= {name: data for name, data in _files(part).items() if name not in _PAPERS}
    description = f"The gate {gate.identity}, then {types.identity}."
    return save_model(Manifest(folder, folder.resolve().name, stages, description), weights)


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """A new folder goes again if nothing comes to be in it."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _files(manifest: Manifest) -> dict[str, bytes]:
    names = [stage.weights for stage in manifest.stages]
    names += [name for name in _PAPERS if (manifest.folder / name).is_file()]
    if any((manifest.folder / name).is_symlink() for name in names):
        raise ModelError(f"{manifest.folder} holds a link, but a model must be complete in itself.")
    return {name: (manifest.folder / name).read_bytes() for name in names}


def _unzip(archive: Path, scratch: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as packed:
            check_unpacked_size(sum(member.file_size for member in packed.infolist()))
            packed.extractall(scratch)
    except (zipfile.BadZipFile, RuntimeError, ValueError, *DAMAGED) as error:  # or has a password
        raise ModelError(f"{archive} is neither a model’s folder nor a whole zip file.") from error
    for file in scratch.rglob(MANIFEST_FILE):
        return file.parent
    raise ModelError(f"{archive} holds no {MANIFEST_FILE}.")


def _refuse_bundled(manifest: Manifest) -> None:
    if is_bundled(manifest.folder):
        raise ModelError(f"{manifest.name} is bundled with GalMorph, and cannot be changed.")


def _refuse_pickles(manifest: Manifest) -> None:
    if any(stage.weights.endswith(".joblib") for stage in manifest.stages):
        raise ModelError(f"{manifest.name} is a pickle, which could run code: only ONNX is shared.")


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(f"{path} cannot be read or written: {error.strerror or error}.") from error
