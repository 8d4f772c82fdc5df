"""The colours that a grey image's levels can be shown in."""

import numpy as np
import pyqtgraph as pg

from galmorph_gui.arrays import Array

COLOUR_MAPS = ("Own colours", "Grey", "Inverted", "Viridis", "Magma", "Inferno", "Cividis")


def colour_table(name: str) -> Array | None:
    if name in COLOUR_MAPS[:2]:
        return None
    if name == "Inverted":
        return np.arange(256, dtype=np.uint8)[::-1].repeat(3).reshape(256, 3)
    return np.asarray(pg.colormap.get(name.lower()).getLookupTable(nPts=256))
