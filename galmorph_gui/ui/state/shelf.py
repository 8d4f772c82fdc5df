"""The library of models, and the ones that are chosen for images and for photometry."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from galmorph_gui.classify import storage
from galmorph_gui.classify.library import list_models
from galmorph_gui.classify.manifest import Manifest, Reads
from galmorph_gui.ui.preferences import Preferences
from galmorph_gui.ui.state.lane import Lane

_SETTINGS: dict[Reads, str] = {"images": "model", "photometry": "photometric_model"}
_OPINIONS_SHOWN = 6


class Shelf(QObject):
    changed = Signal()

    def __init__(self, settings: Preferences, lane: Lane, parent: QObject) -> None:
        super().__init__(parent)
        self.library: list[Manifest] = []
        self.chosen: dict[Reads, Manifest] = {}
        self._settings, self._lane = settings, lane

    def of_kind(self, reads: Reads) -> list[Manifest]:
        return [manifest for manifest in self.library if manifest.reads == reads]

    def others(self) -> list[Manifest]:
        """The image models whose opinions show beside the chosen one's."""
        others = [each for each in self.of_kind("images") if each is not self.chosen["images"]]
        return others[:_OPINIONS_SHOWN]

    def reload(self, choose: str | None = None, then: Callable[[], object] | None = None) -> None:
        def use(library: list[Manifest]) -> None:
            if {manifest.reads for manifest in library} != set(_SETTINGS):
                self._lane.failed.emit("The bundled models are missing: install GalMorph again.")
            else:
                self.library = library
                self.choose(choose)

        self._lane.submit(list_models, use, key="models", finally_=then)

    def rename(self, manifest: Manifest, name: str, *, choose: bool = False) -> None:
        is_chosen = choose or manifest in self.chosen.values()
        self._lane.submit(
            lambda: storage.rename_model(manifest, name),
            lambda renamed: self.reload(renamed.name if is_chosen else None),
        )

    def choose(self, name: str | None) -> None:
        """For images or for photometry, whichever it reads. The other choice stays."""
        for reads, setting in _SETTINGS.items() if self.library else ():
            models = {manifest.name: manifest for manifest in self.of_kind(reads)}
            wanted = name, self._settings.text(setting), next(iter(models))
            self.chosen[reads] = next(models[each] for each in wanted if each in models)
            self._settings.setValue(setting, self.chosen[reads].name)
        if self.chosen:
            self.changed.emit()
