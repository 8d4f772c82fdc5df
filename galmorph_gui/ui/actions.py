"""Every command as data, from which the menus and the keys are built."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from galmorph_gui.ui.theme import icon, switch_icon


class Command(NamedTuple):
    name: str
    title: str
    keys: str = ""  # separated by spaces
    icon: str = ""
    checked: bool | None = None  # the first state of a switch


MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("open_files", "Open Images…", "Ctrl+O", "image"),
        Command("open_folder", "Open Folder…", "Ctrl+Shift+O", "folder"),
        Command("recent", "Open Recent"),
        Command("samples", "Open the Samples", "Ctrl+Shift+S", "galaxy"),
        Command("sample_field", "Open the Sample Field", "Ctrl+Shift+H"),
        None,
        Command("new_project", "New Project…", "Ctrl+N"),
        Command("open_project", "Open Project…", "Ctrl+P"),
        None,
        Command("import_labels", "Import Labels…", "Ctrl+I"),
        Command("export", "Export What Is Shown…", "Ctrl+E", "export"),
        Command("export_shapes", "Export with Shape Statistics…", "Ctrl+Alt+E"),
        Command("export_labels", "Export All Labels…", "Ctrl+Shift+E"),
        Command("copy_images", "Copy Images into Class Folders…", "Ctrl+Shift+C"),
        None,
        Command("quit", "Quit", "Ctrl+Q"),
    ],
    "&Label": [
        Command("accept", "Accept the Model’s Label", "A", "check"),
        Command("unsure", "Unsure", "U"),
        Command("clear_label", "Clear the Label", "Backspace Delete"),
        Command("note", "Write a Note", "N"),
        Command("tags", "Edit Tags", "T"),
        None,
        Command("undo", "Undo", "Ctrl+Z", "undo"),
        Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", "redo"),
        Command("select_all", "Select All Shown", "Ctrl+A"),
        None,
        Command("review_queue", "Review Queue", "Q", "queue"),
        Command("blind", "Blind Mode", "B", "blind", False),
        Command("classes", "Classes and Keys…", "Ctrl+K"),
        Command("labeller", "Your Name…", "Ctrl+Shift+K"),
    ],
    "&Classify": [
        Command("classify", "Classify the Rest", "Ctrl+R", "play"),
        Command("ask_others", "Ask the Other Models", "Ctrl+Shift+R"),
        Command("pause", "Pause or Resume", "Ctrl+Space", "pause"),
        Command("cancel", "Cancel", "Ctrl+.", "close"),
        None,
        Command("find_similar", "Find Similar", "Ctrl+J"),
        Command("unusual_first", "Most Unusual First", "Ctrl+Shift+J"),
        Command("learn", "Learn from My Labels…", "Ctrl+Shift+A", "train"),
        None,
        Command("next_model", "Next Model", "Ctrl+M"),
        Command("train", "Train…", "Ctrl+Shift+T", "train"),
        Command("models", "Manage Models…", "Ctrl+Shift+M"),
    ],
    "&Image": [
        Command("find_galaxies", "Find Galaxies", "Ctrl+Shift+F", "field"),
        Command("cut_out", "Cut Out Positions from a Table…", "Ctrl+Alt+F"),
        Command("whole_field", "Whole Field", "Alt+Up", "chevron_up"),
        Command("regions", "Export DS9 Regions…", "Ctrl+Alt+X"),
        None,
        Command("edit", "Correct the Segmentation", "F2", "pencil", False),
        Command("choose_source", "Choose", "Alt+1", "", False),
        Command("paint", "Paint", "Alt+2", "", False),
        Command("erase", "Erase", "Alt+3", "", False),
        Command("crop", "Crop", "Alt+4", "", False),
        Command("reset_edit", "Reset", "Alt+0"),
        None,
        Command("header", "FITS Header", "H", "header"),
        Command("next_hdu", "Next HDU", "Alt+Down"),
        Command("next_plane", "Next Plane", "Alt+Right"),
        Command("previous_plane", "Previous Plane", "Alt+Left"),
        Command("composite", "Colour Composite…", "Ctrl+Alt+K"),
        None,
        Command("save_view", "Save the View as PNG…", "Ctrl+S"),
        Command("save_figure", "Save as a Figure…", "Ctrl+Alt+S"),
    ],
    "&Photometry": [
        Command("open_catalogue", "Open Catalogue…", "Ctrl+Alt+O"),
        Command("close_catalogue", "Close Catalogue", "Ctrl+Alt+W"),
        Command("one_galaxy", "Classify One Galaxy…", "Ctrl+Alt+G"),
        None,
        Command("columns", "Columns…", "Ctrl+Alt+C"),
        Command("paper_cuts", "Paper’s Cuts", "Ctrl+Alt+P", "", False),
        Command("drop_duplicates", "No Duplicates", "Ctrl+Alt+U", "", False),
        Command("fit_boundaries", "Fit the Boundaries to a Table…", "Ctrl+Alt+B"),
        Command("reset_boundaries", "Reset the Boundaries", "Ctrl+Alt+R"),
        None,
        Command("early", "Label the Rows Early", "1"),
        Command("late", "Label the Rows Late", "2"),
        Command("clear_type", "Clear the Rows’ Labels", "Backspace Delete"),
        Command("open_image", "Open the Row’s Image", "I"),
    ],
    "La&b": [
        Command("lab_simulator", "Simulator", "Ctrl+Alt+1", "sliders", True),
        Command("lab_basis", "Basis", "Ctrl+Alt+2", "pyramid", False),
        Command("lab_compare", "Compare", "Ctrl+Alt+3", "compare", False),
        Command("lab_figures", "Paper", "Ctrl+Alt+4", "book", False),
        Command("lab_classes", "Classes", "Ctrl+Alt+5", "densities", False),
        None,
        Command("lab_subject", "Simulated or Open Image", "Ctrl+Alt+6"),
        Command("lab_next", "Next Preset, Image or Figure", "Ctrl+Alt+]"),
        Command("lab_previous", "Previous Preset, Image or Figure", "Ctrl+Alt+["),
        None,
        Command("lab_pin", "Pin This Galaxy to Compare", "Ctrl+Alt+7"),
        Command("lab_measure", "Measure the Open Images", "Ctrl+Alt+8"),
        Command("lab_all_on", "Switch Every Moment On", "Ctrl+Alt+0"),
    ],
    "&View": [
        Command("inspect", "Inspect", "Ctrl+1", "galaxy", True),
        Command("gallery", "Gallery", "Ctrl+2", "grid", False),
        Command("catalogue", "Catalogue", "Ctrl+3", "scatter", False),
        Command("lab", "Lab", "Ctrl+4", "flask", False),
        None,
        Command("overlay", "Segmentation Overlay", "O", "outline", True),
        Command("evidence", "What Decided the Label", "Ctrl+D", "spark", False),
        Command("measurements", "Measurements", "F6", "ruler", True),
        Command("histogram", "Histogram", "F3", "histogram", False),
        Command("guides", "Compass and Scale Bar", "F4", "", True),
        None,
        Command("stretch", "Next Stretch", "Ctrl+T"),
        Command("limits", "Next Limits", "Ctrl+L"),
        Command("colour_map", "Next Colour Map", "Ctrl+U"),
        Command("lower_order", "Lower Order", "["),
        Command("higher_order", "Higher Order", "]"),
        None,
        Command("table", "Gallery as a Table", "Ctrl+G", "table", False),
        Command("search", "Search", "Ctrl+F", "search"),
        Command("refresh", "Filter and Sort Again", "F5"),
        Command("clear_filters", "Clear the Filters", "Ctrl+0"),
        None,
        Command("light", "Light Theme", "Ctrl+Shift+L", "", False),
    ],
    "&Go": [
        Command("next", "Next Image", "Right"),
        Command("previous", "Previous Image", "Left"),
        None,
        Command("zoom_to_galaxy", "Zoom to the Galaxy", "Z", "target", True),
        Command("zoom_in", "Zoom In", "+ ="),
        Command("zoom_out", "Zoom Out", "-"),
        Command("reset_zoom", "Reset the Zoom", "F"),
        None,
        Command("pan_left", "Pan Left", "Ctrl+Left"),
        Command("pan_right", "Pan Right", "Ctrl+Right"),
        Command("pan_up", "Pan Up", "Ctrl+Up"),
        Command("pan_down", "Pan Down", "Ctrl+Down"),
    ],
    "&Help": [
        Command("manual", "Manual", "F1"),
        Command("keys", "Keys", "Ctrl+/"),
        Command("about", "About GalMorph", "Shift+F1"),
    ],
}

VIEWS = "inspect", "gallery", "catalogue", "lab"
LAB_PAGES = "lab_simulator", "lab_basis", "lab_compare", "lab_figures", "lab_classes"

# These share keys, and act on what only their own view shows.
ON_ROWS = ("early", "late", "clear_type", "open_image")
_ON_IMAGES = ("accept", "unsure", "clear_label", "select_all", "next", "previous")

RESERVED_KEYS = {
    key: command.title
    for commands in MENUS.values()
    for command in filter(None, commands)
    for key in command.keys.split()
    if command.name not in ON_ROWS
}


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        for title, commands in MENUS.items():
            menu = self.menus[title.replace("&", "")] = QMenu(title, window)
            window.menuBar().addMenu(menu)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                else:
                    self[command.name] = _action(command, window)
                    menu.addAction(self[command.name])
        self.views, self.lab_pages = self._group(VIEWS, window), self._group(LAB_PAGES, window)
        self.on_rows, self.on_images = self._group(ON_ROWS, window), self._group(_ON_IMAGES, window)

    def on(self, name: str, handler: Callable[[], object]) -> None:
        self[name].triggered.connect(lambda: handler())

    def _group(self, names: tuple[str, ...], window: QMainWindow) -> QActionGroup:
        group = QActionGroup(window)
        for name in names:
            group.addAction(self[name])
        return group


def _action(command: Command, window: QMainWindow) -> QAction:
    action = QAction(command.title, window)
    action.setObjectName(command.name)
    keys = [QKeySequence(key) for key in command.keys.split()]
    action.setShortcuts(keys)
    if keys:
        key = keys[0].toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{command.title.rstrip('…')} ({key})")
    action.setIconText(command.title)
    if command.icon:
        action.setIcon((icon if command.checked is None else switch_icon)(command.icon))
    if command.checked is not None:
        action.setCheckable(True)
        action.setChecked(command.checked)
        action.setIconVisibleInMenu(False)
    return action
