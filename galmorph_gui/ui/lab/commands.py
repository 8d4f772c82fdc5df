"""The Lab's menu. `LabView.run` carries each command out."""

from galmorph_gui.ui.actions import Command

LAB_COMMANDS: list[Command | None] = [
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
]
