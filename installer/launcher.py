"""The frozen program's entry point."""

import sys

from galmorph_gui.cli import main

sys.exit(main())
