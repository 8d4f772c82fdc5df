"""The user's settings, and the controls whose state is kept in them."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QComboBox, QSlider, QSplitter

from galmorph_gui.locations import user_folder


class Preferences(QSettings):
    def __init__(self, parent: QObject) -> None:
        super().__init__(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat, parent)

    def event(self, event: QEvent) -> bool:
        """Changes are written at the end. Qt would do it at once, and wait for a busy disk."""
        return event.type() == QEvent.Type.UpdateRequest or super().event(event)

    def write_now(self, name: str, text: str) -> None:
        """For what must outlive a crash."""
        if text != self.text(name):
            self.setValue(name, text)
            self.sync()

    def text(self, name: str, default: str = "") -> str:
        return str(self.value(name, default))

    def state(self, name: str) -> QByteArray:
        """What a window or a splitter saved, or else nothing."""
        return saved if isinstance(saved := self.value(name), QByteArray) else QByteArray()

    def keep(
        self, name: str, control: QAction | QActionGroup | QComboBox | QSlider | QSplitter
    ) -> None:
        """Set a control as it was left, and note each change."""

        def save(value: object) -> None:
            self.setValue(name, value)

        def save_choice(choice: str, is_chosen: bool) -> None:
            if is_chosen:
                save(choice)

        match control:
            case QAction():
                control.setChecked(bool(self.value(name, control.isChecked(), bool)))
                control.toggled.connect(save)
            case QActionGroup():
                for action in control.actions():
                    if action.objectName() == self.text(name):
                        action.setChecked(True)
                    action.toggled.connect(partial(save_choice, action.objectName()))
            case QComboBox():
                control.setCurrentText(self.text(name))
                control.currentTextChanged.connect(save)
            case QSlider():
                if self.text(name).isdecimal():
                    control.setValue(min(int(self.text(name)), control.maximum()))
                control.valueChanged.connect(save)
            case QSplitter():
                control.restoreState(self.state(name))
                control.splitterMoved.connect(lambda: save(control.saveState()))
