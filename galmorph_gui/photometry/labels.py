"""The types that a catalogue's own column gives its rows."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from galmorph_gui.arrays import Array
from galmorph_gui.photometry.catalogue import Catalogue, read_catalogue
from galmorph_gui.photometry.columns import Overrides
from galmorph_gui.photometry.diagram import Boundaries
from galmorph_gui.photometry.types import finest_type
from galmorph_gui.tables.cells import to_text
from galmorph_gui.tables.names import find

LABEL_COLUMN = "label"


def written_labels(catalogue: Catalogue, column: str = LABEL_COLUMN) -> tuple[Array, list[str]]:
    """Each row's finest type or empty text, and the labels that name no type."""
    encoded = to_text(catalogue.column(column)).combine_chunks().dictionary_encode()
    words = encoded.dictionary.to_pylist()
    kinds = np.array([finest_type(word) for word in words], object)
    unknown = [word for word, kind in zip(words, kinds, strict=True) if word.strip() and not kind]
    return kinds[encoded.indices.to_numpy()], unknown


def fitted_boundaries(table: Path, overrides: Overrides) -> Boundaries:
    catalogue = read_catalogue(table, overrides)
    labels = np.where(in_test_split(catalogue), "", written_labels(catalogue)[0])
    return Boundaries.fit(catalogue.quantities, labels)


def has_column(catalogue: Catalogue, name: str) -> bool:
    return bool(find(catalogue.table.column_names, {name: [name]}))


def in_test_split(catalogue: Catalogue) -> Array:
    if not has_column(catalogue, "split"):
        return np.zeros(len(catalogue), bool)
    splits = to_text(catalogue.column("split"))
    return np.asarray(pc.match_substring_regex(splits, r"^\s*test\s*$", ignore_case=True))
