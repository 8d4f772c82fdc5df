# PyInstaller's recipe. build_installer.py passes the icon, and --with-training if it is wanted.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

import galmorph_gui

icon, with_training = sys.argv[1], "--with-training" in sys.argv
root = Path(SPECPATH).parent
package = Path(galmorph_gui.__file__).parent

networks = ["torch", "torchvision", "timm", "onnxscript", "onnx_ir", "triton", "sympy", "huggingface_hub"]
unused = ["tkinter", "matplotlib", "IPython", "pytest", "dask", "distributed", "statmorph", "photutils", "mypy", "_pytest", "cuda", "tornado", "readline", "PyQt5", "PyQt6"]
unused += ["astropy.visualization.wcsaxes"]  # on Windows the build imports it, which needs matplotlib
datas = [(str(root / name), f"galmorph_gui/{name}") for name in ("models", "resources", "docs")]
datas += copy_metadata("galmorph-gui") + collect_data_files("pyqtgraph", includes=["colors/**"])
modules, libraries = collect_submodules("galmorph_gui"), []
if with_training:
    modules += collect_submodules("onnxscript") + collect_submodules("timm")
    # It loads its operators by file name, which PyInstaller cannot see.
    libraries += collect_dynamic_libs("torchvision", search_patterns=["*.so", "*.pyd", "*.dll", "*.dylib"])

analysis = Analysis(
    [str(root / "installer" / "launcher.py")],
    pathex=[str(package.parent)],
    binaries=libraries,
    datas=datas,
    hookspath=[str(root / "installer" / "hooks")],
    hiddenimports=modules,
    excludes=unused + ([] if with_training else networks),
    # These read their own source when they export a network.
    module_collection_mode={"onnxscript": "pyz+py", "timm": "pyz+py", "galmorph_gui": "pyz+py"},
)
needless = ["/tests/", "pyarrow/include/", "pyarrow/src/", "Qt/translations/", "libqgtk3", "libgtk-3"]
needless += [f"{kind}{service}" for kind in ("libarrow_", "pyarrow/_") for service in ("flight", "s3", "gcs", "azure")]
binaries, datas = (
    [entry for entry in entries if not any(part in Path(entry[0]).as_posix() for part in needless)]
    for entries in (analysis.binaries, analysis.datas)
)
code = PYZ(analysis.pure)


def program(name, console):
    return EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


# A windowed program on Windows has no standard output, so the commands need a second one.
programs = [program("galmorph", True)]
if sys.platform != "linux":
    programs.append(program("galmorph-window", False))
folder = COLLECT(*programs, binaries, datas, name="galmorph")
if sys.platform == "darwin":
    # The bundle starts the first program that it is given.
    BUNDLE(programs[-1], folder, name="GalMorph.app", icon=icon, version=version("galmorph-gui"))
