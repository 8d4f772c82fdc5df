"""Set GalMorph up in .venv and run it.

python run.py [PATH…]       open the window; any `galmorph` command works too
python run.py test          run the tests
python run.py train-extra   add PyTorch, for training networks
"""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION = (ROOT / ".python-version").read_text().strip()  # onnxruntime has no build for a later one

# What Qt needs from Linux: each library, and its package in Debian and Ubuntu.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_libraries() -> None:
    if sys.platform == "linux" and (missing := [name for name in LIBRARIES if not loads(name)]):
        print("Qt needs these system libraries:", *missing, file=sys.stderr)
        provide([LIBRARIES[name] for name in missing], [f'"{name}()(64bit)"' for name in missing])


def provide_compiler() -> None:
    if sys.platform == "linux" and not shutil.which("cc"):
        print("The library sep has to be built, and there is no C compiler.", file=sys.stderr)
        provide(["gcc", "libc6-dev"], ["gcc"])


def provide(for_apt: list[str], for_dnf: list[str]) -> None:
    """Install these packages, or say how to."""
    if shutil.which("apt-get"):
        command = f"apt-get update && apt-get install -y {' '.join(for_apt)}"
    elif shutil.which("dnf"):
        command = f"dnf install -y {' '.join(for_dnf)}"
    else:
        print("Use your system's package manager.", file=sys.stderr)
        return
    if os.geteuid() == 0:
        subprocess.run(command, shell=True, stdout=sys.stderr)
    else:
        print(f"Run: sudo sh -c '{command}'", file=sys.stderr)


def version_of(python: list[str]) -> list[int]:
    """Its major and minor number, or none if it does not run."""
    if not shutil.which(python[0]):
        return []
    command = [*python, "-c", "import sys; print(*sys.version_info[:2])"]
    asked = subprocess.run(command, capture_output=True, cwd=ROOT)
    return [] if asked.returncode else list(map(int, asked.stdout.split()))


def provide_environment() -> None:
    """On Python VERSION, or else on this one if it is newer. One on another Python is replaced."""
    wanted, present = list(map(int, VERSION.split("."))), version_of([str(PYTHON)])
    if present >= wanted and any(VENV.glob("installed*")):
        return
    pythons = [[sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"]]
    python = next((each for each in pythons if version_of(each) == wanted), pythons[0])
    if (chosen := version_of(python)) < wanted:
        sys.exit(f"GalMorph needs Python {VERSION}. Install it, and run this again.")
    command = [*python, "-m", "venv", *([] if present == chosen else ["--clear"]), str(VENV)]
    subprocess.run(command, check=True, cwd=ROOT, stdout=sys.stderr)


def install(extras: str) -> None:
    """Does nothing while pyproject.toml is as it was at the last installation."""
    stamp, project = (
        VENV / f"installed{extras}",
        (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT),
    )
    if stamp.exists() and stamp.read_bytes() == project:
        return
    provide_environment()
    provide_compiler()
    print("Installing GalMorph into .venv. This happens only once.", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    subprocess.run(pip, check=True, cwd=ROOT, stdout=sys.stderr)
    stamp.write_bytes(project)


def main(arguments: list[str]) -> int:
    provide_libraries()
    if arguments[:1] == ["test"]:
        install("[train,test]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    if arguments == ["train-extra"]:
        install("[train]")
        return 0
    install("")
    return subprocess.call([PYTHON, "-m", "galmorph_gui", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit(f"The installation failed: see above. It needs Python {VERSION} and a C compiler.")
    except KeyboardInterrupt:
        sys.exit(130)
