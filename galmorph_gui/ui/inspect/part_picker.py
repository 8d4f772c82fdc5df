"""Choose another HDU of the file on screen, or one plane of its cube."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from galmorph_gui.images.sections import Address
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session


class PartPicker(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._address = session, Address("")
        self._usual: tuple[str, int | None] | None = None  # the HDU that a plain path gave
        self.hdu = widgets.choice([], "The HDU")
        self.hdu.setFixedWidth(120)
        self.hdu.view().setMinimumWidth(260)
        self.plane = QSpinBox(prefix="Plane ")
        self.plane.setAccessibleName("The cube’s plane")
        self.plane.setKeyboardTracking(False)
        self.setLayout(widgets.row(self.hdu, self.plane, spacing=6))
        self.hdu.activated.connect(self._choose_hdu)
        self.plane.valueChanged.connect(self._choose_plane)
        actions.on("next_hdu", self._next_hdu)
        actions.on("next_plane", partial(self._step, 1))
        actions.on("previous_plane", partial(self._step, -1))
        session.inspector.inspected.connect(self._show)
        self._show()

    def _show(self) -> None:
        inspection, lane = self._session.inspector.inspection, self._session.inspector.opinion_lane
        if inspection is None and self._address.file:  # the next part is on its way
            return
        image, before = inspection and inspection.image, self._address
        self._address = address = Address.of(inspection.item.path if inspection else "")
        is_whole = bool(image and image.is_fits and not address.box)
        self.plane.setVisible(bool(is_whole and image and image.planes > 1))
        if address.file != before.file or not is_whole:
            lane.drop("hdus")
            self.hdu.clear()
            self.hdu.hide()
        if not (image and is_whole):
            return
        if address.hdu is None:
            self._usual = address.file, image.hdu
        with QSignalBlocker(self.plane):
            is_first = "first-plane" in image.flags
            self.plane.setRange(int(is_first), image.planes)
            self.plane.setSpecialValueText("" if is_first else "All planes")
            self.plane.setValue(0 if address.plane is None else address.plane + 1)
        if self.hdu.count():
            self.hdu.setCurrentIndex(self.hdu.findData(image.hdu))
        else:
            lane.submit(partial(_hdus, address.file), partial(self._list, image.hdu), key="hdus")

    def _list(self, current: int | None, hdus: dict[int, str]) -> None:
        for number, title in hdus.items():
            self.hdu.addItem(title, number)
        self.hdu.setCurrentIndex(self.hdu.findData(current))
        self.hdu.setVisible(len(hdus) > 1)

    def _step(self, by: int) -> None:
        if self.plane.isVisible():
            self.plane.setValue(self.plane.value() + by)

    def _next_hdu(self) -> None:
        if self.hdu.isVisible():
            widgets.cycle(self.hdu)
            self._choose_hdu()

    def _choose_hdu(self) -> None:
        part = self._address.file, self.hdu.currentData()
        self._session.peek(part[0] if part == self._usual else f"{part[0]}[{part[1]}]")

    def _choose_plane(self, number: int) -> None:
        self._session.peek(str(self._address._replace(plane=number - 1 if number else None)))


def _hdus(file: str) -> dict[int, str]:
    from galmorph_gui.images.fits import list_images

    return list_images(file)
