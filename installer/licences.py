"""Gather the licences of everything that a frozen program holds."""

import ast
import re
import shutil
import sys
import sysconfig
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_LONGEST_NAME = 120


def copy_licences(work: Path, target: Path) -> None:
    """`work` is PyInstaller's folder, whose tables list the modules and libraries."""
    (contents,) = ast.literal_eval((work / "COLLECT-00.toc").read_text("utf-8"))
    _, modules = ast.literal_eval((work / "PYZ-00.toc").read_text("utf-8"))
    packages = {re.split(r"[./\\]", name)[0] for name, *_ in (*contents, *modules)}
    owners = packages_distributions()
    for name in {name for package in packages for name in owners.get(package, ())}:
        owner = distribution(name)
        (folder := target / name).mkdir(parents=True)
        (folder / "METADATA").write_text(owner.read_text("METADATA") or "", "utf-8")
        for file in owner.files or ():
            if _LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                # Windows allows a whole path only 260 characters.
                shutil.copyfile(file.locate(), folder / "_".join(file.parts)[-_LONGEST_NAME:])
    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    for own in Path(python).glob("LICENSE*"):
        shutil.copyfile(own, target / "Python.txt")
    # Debian keeps the licences of the system's libraries, and the texts of Qt's.
    if Path("/usr/share/common-licenses").is_dir():
        shutil.copytree("/usr/share/common-licenses", target / "common")
        taken = {
            Path(source).name
            for _, source, _ in contents
            if source.startswith(("/lib", "/usr/lib"))
        }
        for listing in Path("/var/lib/dpkg/info").glob("*.list"):
            if taken & {Path(line).name for line in listing.read_text("utf-8").splitlines()}:
                package = listing.stem.partition(":")[0]
                if (notice := Path("/usr/share/doc", package, "copyright")).is_file():
                    shutil.copyfile(notice, target / f"{package}.txt")
