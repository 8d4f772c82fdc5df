"""The `galmorph` command. Each module imports what it needs only when it runs."""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Sequence

from galmorph_gui.cli import classify, labels, measure, models, photometry, train, window, zernike
from galmorph_gui.errors import GalMorphError

_COMMANDS = {
    "classify": classify,
    "zernike": zernike,
    "measure": measure,
    "photometry": photometry,
    "train": train,
    "labels": labels,
    "models": models,
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Gives 0 if all went well, 1 if some rows carry an error, and 2 if nothing could be done."""
    multiprocessing.freeze_support()
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in _COMMANDS:
        command = _COMMANDS[words[0]]
        parser = argparse.ArgumentParser(f"galmorph {words.pop(0)}", description=command.__doc__)
    else:
        command = window
        parser = argparse.ArgumentParser(
            "galmorph",
            description=window.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            epilog="commands (each has its own --help):\n"
            + "\n".join(f"  {name:<12}{module.__doc__}" for name, module in _COMMANDS.items()),
        )
    command.add_arguments(parser)
    options = parser.parse_args(words)
    try:
        status: int = command.run(options)
        sys.stdout.flush()
    except GalMorphError as error:
        print(f"galmorph: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\ngalmorph: stopped.", file=sys.stderr)
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        if not isinstance(error, BrokenPipeError):  # as after `| head`
            print(f"galmorph: {error}", file=sys.stderr)
        return 2
    return status
