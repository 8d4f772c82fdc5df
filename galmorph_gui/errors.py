"""Faults that a user can mend. Each message is one plain sentence that names the cause."""


class GalMorphError(Exception):
    """Shown to the user as it is, without a traceback."""


class ImageError(GalMorphError):
    """An image file cannot be read."""


class ModelError(GalMorphError):
    """A model cannot be found or loaded."""


class TableError(GalMorphError):
    """A table cannot be read or written."""


class ProjectError(GalMorphError):
    """A project or a journal cannot be opened or saved."""


class TrainingError(GalMorphError):
    """Training cannot start or go on."""
