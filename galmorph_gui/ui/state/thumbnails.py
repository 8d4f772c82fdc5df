"""Thumbnails, made in the background for whatever is on screen."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage, QPixmap, QPixmapCache

from galmorph_gui.classify.worker import Worker
from galmorph_gui.errors import ImageError
from galmorph_gui.review.item import Item
from galmorph_gui.ui.qimages import to_image
from galmorph_gui.ui.state import isolated
from galmorph_gui.ui.state.inspector import Inspector
from galmorph_gui.ui.state.lane import Lane

_CACHE_KILOBYTES = 64 << 10


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, inspector: Inspector, parent: QObject) -> None:
        super().__init__(parent)
        self.lane, self._inspector = Lane(self), inspector
        self._maker: Worker | None = None
        self._wanted: dict[str, int] = {}  # sizes by path, in the order to make them
        self._unreadable: set[str] = set()
        inspector.painted.connect(self._make_next)
        QPixmapCache.setCacheLimit(_CACHE_KILOBYTES)

    def start(self) -> Worker:
        self._maker = self._maker or Worker(isolated.thumbnail, niceness=5)
        return self._maker

    def fetch(self, items: list[Item], size: int) -> list[QPixmap]:
        """What there is so far, null where nothing. The rest replace any that were wanted."""
        size = min(size, isolated.THUMBNAIL_SIZE)
        pixmaps = [QPixmap() for _ in items]
        self._wanted = {}
        for item, pixmap in zip(items, pixmaps, strict=True):
            QPixmapCache.find(ascii(item.path), pixmap)
            if pixmap.width() < size and not item.error and item.path not in self._unreadable:
                self._wanted[item.path] = size
        self._make_next()
        return pixmaps

    def forget(self) -> None:
        QPixmapCache.clear()
        self._unreadable.clear()

    def close(self) -> None:
        self.lane.close(waiting_on=self._maker)

    def _make_next(self) -> None:
        """The inspector goes first. If it is slow, only the file that it is reading waits."""
        awaited = self._inspector.awaited
        if (awaited and self._inspector.inspection) or not self._inspector.is_idle:
            return
        path = next((each for each in self._wanted if not (awaited and each == awaited.path)), None)
        if path and self.lane.is_idle:
            make = partial(_make, self.start(), path, self._wanted[path])
            self.lane.submit(make, partial(self._keep, path))

    def _keep(self, path: str, image: QImage | None) -> None:
        self._wanted.pop(path, None)
        if image is None:
            self._unreadable.add(path)
        else:
            QPixmapCache.insert(ascii(path), QPixmap.fromImage(image))
        self._make_next()
        self.arrived.emit()


def _make(maker: Worker, path: str, size: int) -> QImage | None:
    pixels = maker.call(path)
    if isinstance(pixels, ImageError):
        return None
    return to_image(pixels).scaledToWidth(size, Qt.TransformationMode.SmoothTransformation)
