"""Build, in dist/, a GalMorph that needs no Python, and this platform's installer for it."""

import argparse
import platform
import shutil
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from installer import wrappers
from installer.licences import copy_licences
from installer.trial import try_out

ROOT = Path(__file__).resolve().parent
WORK, DIST = ROOT / "build", ROOT / "dist"
WRAPPERS = {
    "linux": wrappers.for_linux,
    "win32": wrappers.for_windows,
    "darwin": wrappers.for_macos,
}


def draw_icon() -> Path:
    from PySide6.QtGui import QImage

    large = wrappers.emblem().replace('width="64" height="64"', 'width="512" height="512"')
    WORK.mkdir(exist_ok=True)
    QImage.fromData(large.encode()).save(str(icon := WORK / "galmorph.png"))
    return icon


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--with-training", action="store_true", help="the edition with PyTorch")
    with_training = parser.parse_args().with_training
    if with_training and not find_spec("timm"):
        sys.exit('That edition needs the train extra: pip install ".[installer,train]"')
    import PyInstaller.__main__

    recipe = [str(wrappers.RECIPES / "galmorph.spec"), "--", str(draw_icon()), *sys.argv[1:]]
    places = ["--distpath", str(DIST), "--workpath", str(WORK)]
    PyInstaller.__main__.run(["--noconfirm", "--clean", "--log-level", "WARN", *places, *recipe])
    folder, release = DIST / "galmorph", version("galmorph-gui")
    copy_licences(WORK / "galmorph", folder / "licences")
    shutil.copy(ROOT / "LICENSE", folder)
    try_out(folder / "galmorph", with_training=with_training)
    name = (
        f"galmorph{'-training' * with_training}-{release}-{platform.system()}-{platform.machine()}"
    )
    made = WRAPPERS[sys.platform](folder, name.lower(), release)
    for file in made:
        print(f"{file}: {file.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
