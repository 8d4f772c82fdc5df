"""Where the bundled files and the user's own files live."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
MANUAL = _ROOT / "docs"
BUNDLED_MODELS = _ROOT / "models"


def user_folder() -> Path:
    """The folder for settings, the default project and the user's models."""
    return Path(os.environ.get("GALMORPH_HOME") or user_data_path("galmorph", appauthor=False))


def cache_folder() -> Path:
    """The folder for features and checkpoints. It can be deleted at any time."""
    home = os.environ.get("GALMORPH_HOME")
    return Path(home, "cache") if home else user_cache_path("galmorph", appauthor=False)
