"""Shape statistics against statmorph, and the Sérsic fit against known profiles."""

import sys
import warnings

import cv2
import numpy as np
import statmorph
from astropy.modeling.models import Sersic2D
from astropy.stats import sigma_clipped_stats
from common import DATA, median_seconds
from photutils.segmentation import deblend_sources, detect_sources
from scipy.stats import spearmanr

from galmorph_gui import read_image, segment
from galmorph_gui.classify.shapes import measure_source
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.shapes.psf import Seeing
from galmorph_gui.morphology.shapes.statistics import measure_arrays
from galmorph_gui.morphology.simulator import Sersic, simulate

SEEING = Seeing(3, is_in_pixels=True)
PEER_NAMES = {
    **{name: name for name in ("concentration", "asymmetry", "gini", "m20", "smoothness")},
    "petrosian_radius": "rpetro_circ",
    "petrosian_semimajor": "rpetro_ellip",
    "half_light_radius": "rhalf_circ",
    "half_light_semimajor": "rhalf_ellip",
}


class Peer(statmorph.SourceMorphology):
    """statmorph, spared the statistics that GalMorph does not give."""

    def _calculate_morphology(self):
        for name in (*PEER_NAMES.values(), "sn_per_pixel", "sersic_n"):
            self[name]

    def _check_segmaps(self):
        pass


def real_galaxies():
    return [read_image(path).pixels for path in sorted(DATA.glob("fits_galaxies/*.fits"))]


def simulated_galaxies(count=30):
    random = np.random.default_rng(0)
    for seed in range(count):
        radius, flattening, angle, arms = random.uniform((8, 0, 0, 0), (20, 0.7, 180, 0.8))
        disc = Sersic(1, radius, 1, flattening, angle, int(random.integers(1, 4)), arms)
        bulge = Sersic(3, radius / 3, random.uniform(0, 2) ** 2, flattening / 2, angle)
        yield simulate(disc, bulge, noise=random.uniform(0.02, 0.15), seed=seed)


def peer_inputs(pixels, contrast=1):
    """Sky, noise and segments from astropy and photutils. A contrast of 1 deblends nothing."""
    _, sky, noise = sigma_clipped_stats(pixels)
    light = pixels.astype(np.float64) - sky
    smooth = cv2.GaussianBlur(light, (0, 0), 1.5)
    found = detect_sources(smooth, noise, 10)
    found = deblend_sources(smooth, found, 10, contrast=contrast, progress_bar=False).data
    label = found[len(found) // 2, found.shape[1] // 2]
    return light, found, label, np.full(light.shape, noise)


def both(inputs, psf=None):
    """A call of each program on the same pixels and masks."""
    light, found, label, sigma = inputs
    own, others = found == label, (found != label) & (found > 0)
    return (
        lambda: measure_arrays(light, own, masked=others, sigma=sigma, psf=psf),
        lambda: Peer(light, found, label, weightmap=sigma, psf=psf),
    )


def measured(pixels, psf=None):
    image = SkyImage(pixels)
    return measure_source("", image, segment(image), psf).values


def agreement(galaxies, contrast=1):
    rows = []
    for pixels in galaxies:
        ours, peer = (call() for call in both(peer_inputs(pixels, contrast)))
        own = measured(pixels)
        rows.append(
            [
                (getattr(ours, name), peer[other], own.get(name, own.get(f"{name}_px", np.nan)))
                for name, other in PEER_NAMES.items()
            ]
        )
    for name, (ours, peer, own) in zip(PEER_NAMES, np.transpose(rows, (1, 2, 0)), strict=True):
        gaps = abs(ours - peer)
        close = np.sum(gaps <= np.maximum(0.02, 0.02 * abs(peer)))
        print(
            f"  {name:21} same mask: {close} of {len(peer)} within 2% or 0.02, median gap "
            f"{np.median(gaps):.4f}, worst {gaps.max():.3f}; rank {spearmanr(own, peer)[0]:.3f}"
        )
    return np.array(rows)[..., 1].T


def speed(galaxies):
    inputs = [peer_inputs(pixels) for pixels in galaxies]
    for title, psf in (("no PSF", None), ("PSF", SEEING.kernel(None))):
        ours, peer = np.transpose([[median_seconds(c, 1) for c in both(i, psf)] for i in inputs])
        print(
            f"  {title}: {ours.mean() * 1e3:.1f} ms; statmorph {peer.mean() * 1e3:.0f} ms; "
            f"{peer.sum() / ours.sum():.1f}× in all, median {np.median(peer / ours):.1f}×, "
            f"least {min(peer / ours):.1f}×"
        )


def recovery(count=15, side=200, fine=9):
    """Through our own segmentation and sky. astropy draws the truth, on a finer grid."""
    random = np.random.default_rng(0)
    y, x = (np.mgrid[: side * fine, : side * fine] + 0.5) / fine - side / 2
    for index in (0.7, 1, 2, 4):
        errors = []
        for _ in range(count):
            radius, flat, angle, dx, dy = random.uniform((5, 0.1, 0, 0, 0), (18, 0.7, 180, 1, 1))
            truth = Sersic2D(1, radius, index, dx, dy, flat, np.radians(angle))(x, y)
            sharp = cv2.resize(truth, (side, side), interpolation=cv2.INTER_AREA)
            pixels = cv2.GaussianBlur(sharp, (0, 0), 3 / 2.355) + random.normal(0, 0.1, sharp.shape)
            fit = measured(pixels, SEEING)
            errors.append(
                [
                    100 * (fit["sersic_index"] / index - 1),
                    100 * (fit["sersic_radius_px"] / radius - 1),
                    fit["sersic_ellipticity"] - flat,
                    (fit["sersic_position_angle_deg"] + angle) % 180 - 90,
                    100 * (measured(pixels)["sersic_index"] / index - 1),
                ]
            )
        print(f"  n = {index}: median", np.median(errors, 0), "worst", np.abs(errors).max(0))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    np.set_printoptions(precision=3, suppress=True)
    parts = sys.argv[1:] or ["agreement", "speed", "recovery"]
    if "agreement" in parts:
        print("Simulated galaxies")
        agreement(simulated_galaxies())
        peers = []
        for contrast in (1, 0.1, 0.01):
            print(f"Real galaxies, with statmorph's masks deblended at a contrast of {contrast}")
            peers.append(agreement(real_galaxies(), contrast))
        ranks = [spearmanr(*pair)[0] for pair in zip(peers[1], peers[2], strict=True)]
        print("statmorph's rank correlation with itself, at 0.1 and 0.01:", np.array(ranks))
    if "speed" in parts:
        for galaxies in (real_galaxies, simulated_galaxies):
            print(galaxies.__name__)
            speed(galaxies())
    if "recovery" in parts:
        print(
            "errors in index (%), radius (%), ellipticity, angle (°), and index without the seeing"
        )
        recovery()
