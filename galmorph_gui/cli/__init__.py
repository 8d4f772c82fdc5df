"""The `galmorph` command. Each module imports what it needs only when it runs."""

import argparse
import io
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from types import ModuleType

from galmorph_gui.errors import GalMorphError

_COMMANDS = ("classify", "zernike", "measure", "photometry", "train", "labels", "models")


def main(arguments: Sequence[str] | None = None) -> int:
    """Gives 0 if all went well, 1 if some rows carry an error, and 2 if nothing could be done."""
    multiprocessing.freeze_support()
    command, options = parse(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # as the tables are, whatever the locale
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signals: list[int] = []
    try:
        with nullcontext() if command is _module("window") else _interruptible(signals):
            status: int = command.run(options)
            sys.stdout.flush()
    except BaseException as error:
        # A library that is interrupted may raise an error of its own instead.
        if signals or isinstance(error, KeyboardInterrupt):
            print("\ngalmorph: stopped.", *getattr(error, "__notes__", ()), file=sys.stderr)
            return 128 + next(iter(signals), signal.SIGINT)
        if not isinstance(error, GalMorphError | OSError | MemoryError):
            raise
        if isinstance(error, OSError):  # or exit would try to flush the output again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # as after `| head`
            print(f"galmorph: {_in_words(error)}", file=sys.stderr)
        return 2
    return status


def parse(arguments: Sequence[str]) -> tuple[ModuleType, argparse.Namespace]:
    words = list(arguments)
    if words and words[0] in _COMMANDS:
        command = _module(words[0])
        parser = argparse.ArgumentParser(f"galmorph {words.pop(0)}", description=command.__doc__)
    else:
        command = _module("window")
        parser = argparse.ArgumentParser(
            "galmorph",
            description=command.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            epilog="commands (each has its own --help):\n"
            + "\n".join(f"  {name:<12}{_module(name).__doc__}" for name in _COMMANDS),
        )
    command.add_arguments(parser)
    return command, parser.parse_args(words)


def _module(name: str) -> ModuleType:
    """Imported only on demand, since every worker process imports this package too."""
    return import_module(f"{__name__}.{name}")


@contextmanager
def _interruptible(signals: list[int]) -> Iterator[None]:
    """A scheduler's or a shutdown's SIGTERM unwinds as Ctrl+C does, which saves what is done."""

    def stop(number: int, frame: object) -> None:
        signals.append(number)
        raise KeyboardInterrupt

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or 'The output'} cannot be used: {error.strerror or error}."
    return "There is not enough memory." if isinstance(error, MemoryError) else str(error)
