"""The models that can be chosen by name: the bundled ones and the user's own."""

import os
from contextlib import suppress
from pathlib import Path

from galmorph_gui.classify.manifest import MANIFEST_FILE, Manifest
from galmorph_gui.errors import ModelError
from galmorph_gui.locations import BUNDLED_MODELS, user_folder

DEFAULT_MODEL = "galmorph"


def user_models() -> Path:
    return user_folder() / "models"


def is_bundled(folder: Path) -> bool:
    return folder.resolve().parent == BUNDLED_MODELS.resolve()


def list_models() -> list[Manifest]:
    """The default model, the other bundled ones, then the user's. Broken ones are left out."""
    manifests = []
    for library in (BUNDLED_MODELS, user_models()):
        for file in sorted(library.glob(f"[!.]*/{MANIFEST_FILE}")):
            with suppress(ModelError):
                manifests.append(Manifest.read(file.parent))
    return sorted(manifests, key=lambda manifest: manifest.name != DEFAULT_MODEL)


def find_model(name_or_folder: str | os.PathLike[str] = DEFAULT_MODEL) -> Manifest:
    """A library name wins over a folder of the same name; write `./name` for the folder."""
    known = list_models()
    for manifest in known:
        if manifest.name == name_or_folder:
            return manifest
    path = Path(name_or_folder)
    folder = path.parent if path.name == MANIFEST_FILE else path
    if folder.is_dir():
        return Manifest.read(folder)
    names = ", ".join(manifest.name for manifest in known)
    raise ModelError(f"There is no model or folder called '{path}'. The models are: {names}.")
