"""The frozen program's entry point."""

import os
import sys

from galmorph_gui.cli import main

if sys.stdout is None:  # as in the windowed program on Windows
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
sys.exit(main())
