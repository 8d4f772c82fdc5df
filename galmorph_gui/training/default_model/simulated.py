"""Sharp, deep, linear images, of a kind that users have and the surveys' pictures lack."""

from dataclasses import replace

import numpy as np

from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.simulator import Sersic, simulate

SIMULATED_CLASSES = ("spiral", "elliptical", "edge-on", "non-galaxy")
_SIZE = 128


def simulated_example(number: int) -> tuple[SkyImage, str]:
    random = np.random.default_rng(number)
    draw = random.uniform
    label = SIMULATED_CLASSES[number % len(SIMULATED_CLASSES)]
    disc = Sersic(draw(0.7, 1.3), draw(10, 22), ellipticity=draw(0, 0.55), rotation=draw(0, 180))
    bulge = Sersic(
        draw(1, 3), disc.radius * draw(0.08, 0.25), 10 ** draw(-0.5, 0.9), 0.2, disc.rotation
    )
    seeing = draw(1.2, 3.5)
    if label == "spiral":
        arms = int(random.choice([2, 2, 3, 4]))
        light = [replace(disc, arms=arms, arm_amplitude=draw(0.4, 0.9), pitch=draw(14, 35)), bulge]
    elif label == "edge-on":
        light = [replace(disc, ellipticity=draw(0.8, 0.92), intensity=2), bulge]
    elif label == "elliptical":
        light = [replace(disc, index=draw(2.5, 6), radius=draw(8, 24))]
    else:  # a star: a seeing disc with faint wings
        seeing = draw(3.5, 9)
        light = [Sersic(0.5, 1, 2 * seeing**2), Sersic(1, seeing, draw(0, 0.1))]
    pixels = simulate(*light, size=_SIZE, seeing=seeing, noise=10 ** draw(-2.5, -0.7), seed=number)
    return SkyImage(pixels), label
