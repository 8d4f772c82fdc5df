"""In place of PyInstaller's own, which fails on astropy's plotting package without matplotlib."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

hiddenimports = collect_submodules(
    "astropy", lambda name: not ("wcsaxes" in name or ".tests" in name)
)
hiddenimports += ["numpy.lib.recfunctions"]
datas = collect_data_files("astropy") + copy_metadata("astropy") + copy_metadata("numpy")
datas += collect_data_files(
    "astropy", include_py_files=True, includes=["**/*_parsetab.py", "**/*_lextab.py"]
)
