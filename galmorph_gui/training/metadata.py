"""Absolute magnitudes from a table, joined to examples by identifier."""

import os
from pathlib import Path

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.errors import TrainingError
from galmorph_gui.tables.cells import to_numbers
from galmorph_gui.tables.reader import read_table
from galmorph_gui.training.datasets import Example

_COLUMNS = {
    "id": ("dr7objid", "objid", "id", "identifier", "GalaxyID", "asset_id", "file", "path", "name"),
    "magnitude": ("PETROMAG_MR", "M_r", "abs_mag", "abs_mag_r", "absolute_magnitude"),
}


def absolute_magnitudes(table: Path, examples: list[Example]) -> Array:
    """NaN where unknown. An identifier may be an SDSS one, or the image's file name."""
    rows = read_table(table, _COLUMNS)
    known = dict(zip(rows["id"].map(_stem), to_numbers(rows["magnitude"]), strict=True))
    values = np.array(
        [known.get(each.identifier or "\0", known.get(_stem(each.name))) for each in examples],
        float,
    )
    values[~((values > -40) & (values < 0))] = np.nan  # catalogues write −9999 or 0 for missing
    if np.isnan(values).all():
        raise TrainingError(
            f"{table} gives an absolute magnitude for none of the images: check its identifiers."
        )
    return values


def _stem(name: str) -> str:
    name = os.path.basename(name.strip())
    return os.path.splitext(name)[0] if name[-1:].isalpha() else name
