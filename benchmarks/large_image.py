"""An 8,192 × 8,192 FITS image in the window, and finding its sources."""

import time
from pathlib import Path

import numpy as np
from astropy.io import fits
from common import DATA, scratch, watch
from PySide6.QtWidgets import QApplication

from galmorph_gui import read_image
from galmorph_gui.ui.application import open_window

if __name__ == "__main__":
    with scratch() as home:
        field, path = (
            read_image(DATA / "fits_forms" / "reprojected_sdss_r.fits.bz2"),
            Path(home, "large.fits"),
        )
        fits.writeto(path, np.tile(field.pixels, (17, 13))[:8192, :8192], field.wcs.to_header())
        started = time.perf_counter()
        fits.getdata(path, memmap=False).astype(np.float32)
        print(f"astropy reads it in {time.perf_counter() - started:.2f} s")
        application = QApplication([])
        window = open_window([], None)
        watch(window, "start", lambda: None)
        viewer = window.inspect.viewer
        watch(
            window,
            "until it shows",
            lambda: window.session.open([str(path)]),
            lambda: viewer.layer.renderer,
        )
        watch(window, "settle", lambda: None)
        watch(window, "zoom", lambda: viewer.canvas.box.scaleBy((0.2, 0.2)))
        for _ in range(3):
            watch(window, "pan", lambda: viewer.canvas.box.translateBy((300, 200)))
        watch(window, "histogram", window.commands["histogram"].trigger)
        watch(window, "drag a limit", lambda: viewer.layer.histogram.region.setRegion((0, 1)))
        window.close()
