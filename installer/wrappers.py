"""Wrap the frozen folder as each platform expects. Each gives the files that it made."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from galmorph_gui.locations import RESOURCES

RECIPES = Path(__file__).parent
_CONTROL = """Package: galmorph
Version: {version}
Architecture: {architecture}
Maintainer: GalMorph
Installed-Size: {kilobytes}
Depends: libc6 (>= {libc}), libgl1, libegl1, libxcb1
Section: science
Priority: optional
Description: See, classify and label galaxy images, offline
"""


def for_linux(folder: Path, name: str, version: str) -> list[Path]:
    size = sum(file.lstat().st_size for file in folder.rglob("*"))
    # CUDA's libraries are gigabytes that hardly shrink, and xz would take many minutes over them.
    suffix, packer, level = ("xz", "xz -T0 -4", 9) if size < 2 << 30 else ("zst", "zstd -T0", 3)
    archive, package = folder.with_name(f"{name}.tar.{suffix}"), folder.with_name(f"{name}.deb")
    subprocess.run(
        ["tar", "-I", packer, "-cf", archive, "-C", folder.parent, folder.name], check=True
    )
    if not shutil.which("dpkg-deb"):
        return [archive]
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (root := Path(scratch)).chmod(0o755)
        shutil.copytree(folder, root / "opt/galmorph", symlinks=True, copy_function=os.link)
        control = _CONTROL.format(
            version=version,
            architecture=subprocess.check_output(
                ["dpkg", "--print-architecture"], text=True
            ).strip(),
            kilobytes=size >> 10,
            libc=str(os.confstr("CS_GNU_LIBC_VERSION")).split()[-1],
        )
        for path, content in {
            "DEBIAN/control": control,
            "usr/share/applications/galmorph.desktop": (RECIPES / "galmorph.desktop").read_text(),
            "usr/share/icons/hicolor/scalable/apps/galmorph.svg": emblem(),
            "usr/share/doc/galmorph/copyright": (RECIPES.parent / "LICENSE").read_text("utf-8"),
        }.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(content, "utf-8")
        (root / "usr/bin").mkdir()
        (root / "usr/bin/galmorph").symlink_to("/opt/galmorph/galmorph")
        subprocess.run(
            ["dpkg-deb", "--root-owner-group", "-Zzstd", f"-z{level}", "--build", root, package],
            check=True,
        )
    return [archive, package]


def for_windows(folder: Path, name: str, version: str) -> list[Path]:
    compiler = shutil.which("iscc") or r"C:\Program Files (x86)\Inno Setup 6\ISCC.exe"
    subprocess.run(
        [compiler, f"/DVersion={version}", f"/DName={name}", RECIPES / "galmorph.iss"], check=True
    )
    return [folder.with_name(f"{name}.exe")]


def for_macos(folder: Path, name: str, version: str) -> list[Path]:
    image = folder.with_name(f"{name}.dmg")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(
            folder.with_name("GalMorph.app"), Path(scratch, "GalMorph.app"), symlinks=True
        )
        shutil.copytree(folder / "licences", Path(scratch, "Licences"))
        shutil.copy(folder / "LICENSE", scratch)
        Path(scratch, "Applications").symlink_to("/Applications")
        subprocess.run(
            ["hdiutil", "create", "-volname", "GalMorph", "-srcfolder", scratch, "-ov", image],
            check=True,
        )
    return [image]


def emblem() -> str:
    return (RESOURCES / "icons" / "galaxy.svg").read_text("utf-8").replace("#8590a6", "#4d8df0")
