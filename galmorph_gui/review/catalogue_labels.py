"""What a project says about a catalogue's rows, and the table that is exported with it."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.arrays import Array
from galmorph_gui.classify.photometric import Answers
from galmorph_gui.photometry.catalogue import KEY_STEPS, PLACE_KEY, Catalogue
from galmorph_gui.photometry.diagram import Boundaries
from galmorph_gui.photometry.sample import on_sphere
from galmorph_gui.review.annotation import Annotation
from galmorph_gui.tables.new_columns import with_columns

_SAME_PLACE = 0.5  # arcseconds


def row_keys(catalogue: Catalogue, annotations: Mapping[str, Annotation]) -> pa.Array:
    """Files round positions differently, so a row takes a key that is in use close by."""
    from scipy.spatial import KDTree

    used = [key for key in annotations if key.startswith(f"{PLACE_KEY}:")]
    if not used:
        return catalogue.keys
    places = np.array([key.split(":")[1:] for key in used], float) / KEY_STEPS
    rows = np.flatnonzero(np.isfinite(catalogue.positions[:, 0]))
    points, nearest = on_sphere(catalogue.positions[rows]), np.full(len(catalogue), len(used))
    nearest[rows] = KDTree(on_sphere(places)).query(points, distance_upper_bound=_SAME_PLACE)[1]
    return pc.coalesce(pa.array([*used, None]).take(nearest), catalogue.keys)


def corrections(catalogue: Catalogue, annotations: Mapping[str, Annotation]) -> Array:
    """The type that a person gave each row, or empty text."""
    given = {key: said.galaxy_type for key, said in annotations.items() if said.galaxy_type}
    if not given:
        return np.full(len(catalogue), "", object)
    found = pc.index_in(row_keys(catalogue, annotations), pa.array(given, pa.string())).fill_null(
        len(given)
    )
    return np.array([*given.values(), ""], object)[found.to_numpy()]  # type: ignore[no-any-return]


def exported(
    answers: Answers, boundaries: Boundaries, corrected: Array | None
) -> tuple[pa.Table, dict[str, str]]:
    """Every row with its new columns, and the input columns that had to be renamed."""
    added = answers.columns() | {"diagram_type": boundaries.classify(answers.catalogue.quantities)}
    if corrected is not None:
        final = np.where(corrected != "", corrected, added["predicted_type"])
        added |= {"person_type": corrected, "final_type": final}
    return with_columns(answers.catalogue.table, added)
