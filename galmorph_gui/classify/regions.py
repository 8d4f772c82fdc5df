"""A field's classified sources as DS9 regions."""

import re
from collections.abc import Iterable
from pathlib import Path

from galmorph_gui.class_colours import class_colour_code
from galmorph_gui.classify.fields import REACH, Field, FieldSource
from galmorph_gui.images.sections import Address, Box
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.tables.writer import writing

UNLABELLED_COLOUR = "#6b7386"


def ring_radius(box: Box) -> float:
    """In pixels: a little outside the source that the section was cut for."""
    return 1.15 * box.width / REACH


def write_regions(path: Path, labelled: Iterable[tuple[Field, FieldSource, str | None]]) -> None:
    """On the sky where that is known, and otherwise in DS9's pixels, which run upwards from 1."""
    lines = ["# Region file format: DS9 version 4.1"]
    for field, source, label in labelled:
        radius = ring_radius(Address.of(source.path).box or Box(0, 0, 0, 0))
        y = source.y + 1 if field.is_fits else field.height - source.y
        shape = f"image;circle({source.x + 1:.2f},{y:.2f},{radius:.2f})"
        if field.arcseconds and source.ra is not None:
            shape = (
                f'icrs;circle({source.ra:.7f},{source.dec:.7f},{radius * field.arcseconds:.3f}")'
            )
        # DS9 runs region files through Tcl, and has no way to escape these.
        text = re.sub(r"[^\w .,+/()-]", "_", valid_text(label or ""))
        colour = class_colour_code(label) if label else UNLABELLED_COLOUR
        lines.append(f"{shape} # color={colour}" + f" text={{{text}}}" * bool(text))
    with writing(path) as stream:
        stream.write("\n".join([*lines, ""]).encode())
