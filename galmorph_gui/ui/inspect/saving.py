"""Save what the viewer shows: as it is on screen, or as a figure."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QBuffer, QRectF

from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.files import split_hdu
from galmorph_gui.tables.writer import writing
from galmorph_gui.ui import dialogs
from galmorph_gui.ui.inspect.figure import Figure
from galmorph_gui.ui.qimages import to_image
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.ui.inspect.viewer import Viewer


def save_view(viewer: Viewer, session: Session) -> None:
    if viewer.layer.renderer and (
        path := dialogs.save_path(viewer, "Save the view", "view", "PNG (*.png)")
    ):
        picture = viewer.canvas.viewport().grab().toImage()

        def content() -> bytes:
            picture.save(buffer := QBuffer(), "PNG")
            return bytes(buffer.data().data())

        _write(session, path, content)


def save_figure(viewer: Viewer, session: Session) -> None:
    renderer, inspection, kinds = (
        viewer.layer.renderer,
        viewer.inspection,
        "PDF (*.pdf);;PNG (*.png)",
    )
    if not (renderer and inspection and (image := inspection.image)):
        return
    if not (path := dialogs.save_path(viewer, "Save as a figure", "figure", kinds)):
        return
    view = viewer.canvas.box.viewRect()
    seen = view.intersected(QRectF(-0.5, -0.5, *image.pixels.shape[1::-1]))
    if seen.isEmpty():
        session.failed.emit("None of the image is in view: reset the zoom first.")
        return
    side = min(seen.width(), seen.height())
    x = float(np.clip(view.center().x(), seen.left() + side / 2, seen.right() - side / 2))
    y = float(np.clip(view.center().y(), seen.top() + side / 2, seen.bottom() - side / 2))
    table = viewer.layer.colour_table
    outlines = [(ring.pen().color(), ring.path()) for ring in viewer.marks.rings.values()]
    if (curve := viewer.canvas.overlay["galaxy"]).isVisible():
        outlines.append((curve.opts["pen"].color(), curve.getPath()))

    def content() -> bytes:
        tile = renderer.tile((x, y), side / 2 + 2)
        colours = tile.levels
        if colours.ndim == 2:
            colours = np.dstack([colours] * 3) if table is None else table[colours][..., :3]
        square = QRectF(x - side / 2, y - side / 2, side, side)
        picture, is_dark = to_image(colours), bool(np.median(colours) < 128)
        parts = image.is_fits, renderer.bearings, outlines, is_dark
        return Figure(picture, QRectF(*tile.rectangle), square, *parts).content(path)

    _write(session, path, content)


def _write(session: Session, path: Path, content: Callable[[], bytes]) -> None:
    items = session.collection.items

    def write() -> str:
        files = (Path(split_hdu(item.path)[0]) for item in items if path.name in item.path)
        if path.exists() and any(file.exists() and file.samefile(path) for file in files):
            raise GalMorphError(f"{path} is one of the open images, which are never overwritten.")
        with writing(path) as stream:
            stream.write(content())
        return f"Saved {path}"

    session.lane.submit(write, session.said.emit)
