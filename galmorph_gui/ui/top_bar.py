"""The bar above the views: their tabs, the commonest commands, and the menu of models."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.shelf import Shelf


class ModelBox(QComboBox):
    """Photometric models on the Catalogue view, and image models elsewhere."""

    def __init__(self, shelf: Shelf, actions: Actions) -> None:
        super().__init__()
        self._shelf, self._catalogue = shelf, actions["catalogue"]
        self.setToolTip("The model that classifies")
        self.setAccessibleName(self.toolTip())
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        actions.on("next_model", lambda: shelf.choose(widgets.cycle(self)))
        self.textActivated.connect(shelf.choose)
        shelf.changed.connect(self._list)
        self._catalogue.toggled.connect(self._list)

    def _list(self) -> None:
        self.clear()
        models = self._shelf.of_kind("photometry" if self._catalogue.isChecked() else "images")
        for row, manifest in enumerate(models):
            self.addItem(manifest.name)
            self.setItemData(
                row, widgets.tooltip(manifest.description), Qt.ItemDataRole.ToolTipRole
            )
            if manifest in self._shelf.chosen.values():
                self.setCurrentIndex(row)


def top_bar(actions: Actions, model_box: ModelBox) -> widgets.Part:
    tabs = [widgets.tool(view, with_text=True) for view in actions.views.actions()]
    tools = [widgets.tool(actions[n]) for n in ("open_files", "open_folder", "export", "blind")]
    train = widgets.tool(actions["train"], with_text=True)
    model = widgets.text("Model ", "muted"), model_box
    return widgets.row(*tabs, 14, *tools, None, *model, 4, train, spacing=4)
