"""The models that can be chosen by name: the bundled ones and the user's own."""

import os
from contextlib import suppress
from pathlib import Path

from galmorph_gui.classify.manifest import MANIFEST_FILE, Manifest, Reads
from galmorph_gui.errors import ModelError
from galmorph_gui.locations import BUNDLED_MODELS, user_folder

DEFAULT_MODEL, DEFAULT_PHOTOMETRIC_MODEL = "galmorph", "best"
DEFAULTS = (DEFAULT_MODEL, DEFAULT_PHOTOMETRIC_MODEL)


def user_models() -> Path:
    return user_folder() / "models"


def is_bundled(folder: Path) -> bool:
    return folder.resolve().parent == BUNDLED_MODELS.resolve()


def list_models(reads: Reads | None = None) -> list[Manifest]:
    """The default models, the other bundled ones, then the user's. Broken ones are left out."""
    manifests = []
    for library in (BUNDLED_MODELS, user_models()):
        for file in sorted(library.glob(f"[!.]*/{MANIFEST_FILE}")):
            with suppress(ModelError):
                manifests.append(Manifest.read(file.parent))
    manifests.sort(key=lambda manifest: (manifest.reads, manifest.name not in DEFAULTS))
    return [manifest for manifest in manifests if reads in (None, manifest.reads)]


def find_model(
    name_or_folder: str | os.PathLike[str] = DEFAULT_MODEL, reads: Reads = "images"
) -> Manifest:
    """A library name wins over a folder of the same name; write `./name` for the folder."""
    known, path = list_models(), Path(name_or_folder)
    manifest = next((each for each in known if each.name == name_or_folder), None)
    if manifest is None:
        folder = path.parent if path.name == MANIFEST_FILE else path
        if not folder.is_dir():
            names = ", ".join(each.name for each in known if each.reads == reads)
            raise ModelError(
                f"There is no model or folder called '{path}'. The models are: {names}."
            )
        manifest = Manifest.read(folder)
    if manifest.reads != reads:
        raise ModelError(f"{manifest.name} classifies {manifest.reads}, not {reads}.")
    return manifest
