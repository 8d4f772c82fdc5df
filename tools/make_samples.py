"""Make the images in resources/samples."""

import numpy as np
from astropy.io import fits
from PIL import Image
from skimage.data import hubble_deep_field

from galmorph_gui.locations import RESOURCES
from galmorph_gui.morphology.simulator import Sersic, simulate

# The x and y of each galaxy in scikit-image's picture, and the half side of its cutout.
HUBBLE = {
    "hubble_1": (124, 401, 48),
    "hubble_2": (422, 717, 52),
    "hubble_3": (580, 406, 32),
    "hubble_4": (447, 152, 44),
    "hubble_5": (485, 65, 40),
    "hubble_6": (754, 578, 44),
}
SIMULATED = {
    "simulated_spiral": [
        Sersic(radius=30, ellipticity=0.25, rotation=30, arm_amplitude=0.7),
        Sersic(index=2, radius=5, intensity=3),
    ],
    "simulated_elliptical": [Sersic(index=4, radius=22, ellipticity=0.2, rotation=110)],
    "simulated_edge_on": [
        Sersic(radius=30, intensity=2, ellipticity=0.88, rotation=-25),
        Sersic(index=2, radius=6, intensity=2, ellipticity=0.3, rotation=-25),
    ],
}

if __name__ == "__main__":
    folder, field = RESOURCES / "samples", hubble_deep_field()
    for name, (x, y, half) in HUBBLE.items():
        Image.fromarray(field[y - half : y + half, x - half : x + half]).save(
            folder / f"{name}.png"
        )
    for name, parts in SIMULATED.items():
        pixels = simulate(*parts, size=220, noise=0.05).astype(np.float32)
        hdu = fits.CompImageHDU(pixels, fits.Header({"OBJECT": name.replace("_", " ")}))
        hdu.writeto(folder / f"{name}.fits", overwrite=True)
