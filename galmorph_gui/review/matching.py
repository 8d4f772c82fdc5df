"""Find each image's row in a catalogue, by its place on the sky or else by its file's name."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.spatial import KDTree

from galmorph_gui.images.files import PACKED_SUFFIXES, SUFFIXES, split_hdu
from galmorph_gui.images.sections import Address
from galmorph_gui.photometry import SAME_GALAXY
from galmorph_gui.photometry.catalogue import Catalogue
from galmorph_gui.photometry.sample import on_sphere
from galmorph_gui.review.item import Item
from galmorph_gui.tables.cells import to_text
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.tables.names import plain

_IDENTIFIERS = re.compile(r".*objid\d*|(galaxy|asset)?id|(iau|file)?name|file|path|image")
_ENDING = "({})({})?".format(
    *("|".join(map(re.escape, each)) for each in (SUFFIXES, PACKED_SUFFIXES))
)
_FOLDER_OR_ENDING = rf"^.*[/\\]|{_ENDING}$"
_SURVEY_NUMBER = re.compile(r"\d{15,}")


class Matcher:
    def __init__(self, catalogue: Catalogue) -> None:
        self._rows_with_places = np.flatnonzero(np.isfinite(catalogue.positions[:, 0]))
        self._tree = KDTree(on_sphere(catalogue.positions[self._rows_with_places]))
        self._identifiers = []
        for name, column in zip(catalogue.table.column_names, catalogue.table.columns, strict=True):
            if _IDENTIFIERS.fullmatch(plain(name)):
                text = pc.utf8_lower(pc.utf8_trim(to_text(column), " '"))
                self._identifiers.append(pc.replace_substring_regex(text, _FOLDER_OR_ENDING, ""))

    def match(self, items: Sequence[Item]) -> dict[Item, int]:
        # A file's name says nothing of the other sources in it.
        rows = self._by_name(
            [i for i in items if not (i.path[-1] == "]" and Address.of(i.path).box)]
        )
        placed = {
            item: (result.ra, result.dec)
            for item in items
            if (result := item.result) and result.ra is not None
        }
        if placed and len(self._rows_with_places):
            points = on_sphere(np.array(list(placed.values())))
            distances, nearest = self._tree.query(points, distance_upper_bound=SAME_GALAXY)
            for item, distance, at in zip(placed, distances, nearest, strict=True):
                if np.isfinite(distance):
                    rows[item] = int(self._rows_with_places[at])
        return rows

    def _by_name(self, items: Sequence[Item]) -> dict[Item, int]:
        """An identifier that several rows share, as rounded ones do, matches none."""
        stems = [re.sub(_FOLDER_OR_ENDING, "", split_hdu(item.path)[0].lower()) for item in items]
        names = [[stem, *_SURVEY_NUMBER.findall(stem)] for stem in stems]
        wanted = pa.array([valid_text(name) for each in names for name in each], pa.string())
        rows: dict[Item, int] = {}
        for column in reversed(self._identifiers):
            hits = np.flatnonzero(pc.is_in(column, wanted))
            row_of: dict[str, int | None] = {}
            for name, row in zip(column.take(hits).to_pylist(), hits.tolist(), strict=True):
                row_of[name] = None if name in row_of else row
            for item, candidates in zip(items, names, strict=True):
                for found in map(row_of.get, candidates):
                    if found is not None:
                        rows[item] = found
        return rows
