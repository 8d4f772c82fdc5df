"""Open the GalMorph window, or run one of the commands below."""

import argparse
import os
import sys

from galmorph_gui.cli import common
from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.files import file_state


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"GalMorph {version('galmorph-gui')}")
        parser.exit()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="images or folders to open; file.fits[2] and file.fits[SCI] choose an HDU",
    )
    common.add_project(parser, "the project to work in (default: the last one used)")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")


def run(options: argparse.Namespace) -> int:
    if options.paths and not any(map(file_state, options.paths)):
        raise GalMorphError(
            f"{options.paths[0]} is no file, folder or command: see galmorph --help."
        )
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise GalMorphError("There is no display for the window. `galmorph classify` needs none.")
    if sys.platform == "win32":  # there, its libraries fail to load after Qt's
        from galmorph_gui.classify.runtimes import load_onnxruntime

        load_onnxruntime()
    from galmorph_gui.ui.application import run_window

    return run_window(options.paths, options.project)
