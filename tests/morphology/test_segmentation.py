import cv2
import numpy as np
import pytest
from skimage.segmentation import watershed

from galmorph_gui import read_image, segment
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.basins import find_basins
from galmorph_gui.morphology.cutout import crop_square, whole_frame
from galmorph_gui.morphology.segmentation import image_flags
from galmorph_gui.morphology.simulator import Sersic, simulate

DISC = simulate(Sersic(radius=18, arm_amplitude=0.7), size=240)
NOISE = np.random.default_rng(0).normal(size=(240, 240))


def blob(x, y, height, width):
    rows, columns = np.indices(DISC.shape)
    return height * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * width**2))


def test_real_galaxies_are_found_at_a_steady_size(labelled):
    sources = [segment(read_image(path)) for path, row in labelled("gz2", split="val")[:300]]
    assert np.mean([source.mask[212, 212] for source in sources]) > 0.99
    # Galaxy Zoo 2 scales each cutout to its galaxy.
    assert np.mean([42 < source.radius < 90 for source in sources]) > 0.95


def test_a_brighter_neighbour_is_parted_from_the_central_galaxy():
    source = segment(DISC + blob(175, 120, 20, 9))
    assert source.mask[120, 120] and not source.mask[120, 175]
    assert source.centre == pytest.approx((119.5, 119.5), abs=2.5)
    assert any(
        path[:, 0].min() < 175 < path[:, 0].max() for path in source.outlines(neighbours=True)
    )


def test_a_star_on_the_disc_moves_neither_centre_nor_size():
    clean, starred = segment(DISC), segment(DISC + blob(138, 125, 15, 1.5))
    assert starred.centre == pytest.approx(clean.centre, abs=1)
    assert starred.radius == pytest.approx(clean.radius, rel=0.1)


def test_a_ring_belongs_to_its_galaxy():
    distance = np.hypot(*(np.indices(DISC.shape) - 119.5))
    ring = blob(119.5, 119.5, 3, 7) + np.exp(-((distance - 35) ** 2) / 40) + 0.3 * (distance < 35)
    assert segment(ring + 0.03 * NOISE).mask[120, [85, 155]].all()


def test_the_crop_holds_a_whole_edge_on_disc():
    source = segment(simulate(Sersic(radius=25, intensity=2, ellipticity=0.9), size=240))
    columns = np.flatnonzero(source.mask.any(axis=0))
    assert 3.5 * 25 < np.ptp(columns) < 2 * source.half_size < 1.3 * np.ptp(columns)


@pytest.mark.parametrize(("gain", "sky"), [(1e-22, 0), (300, 1000), (1e40, -1e41)])
def test_units_do_not_matter(gain, sky):
    plain, scaled = SkyImage(DISC), SkyImage(DISC * gain + sky)
    cutouts = [crop_square(image, segment(image)).pixels for image in (plain, scaled)]
    assert cutouts[0].shape == (200, 200)
    assert cutouts[1] == pytest.approx(cutouts[0], abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_the_galaxy_is_found_wherever_it_lies_in_any_frame(seed):
    random = np.random.default_rng(seed)
    height, width = random.integers(260, 1500, 2)
    top, left = random.integers(0, height - 240), random.integers(0, width - 240)
    frame = random.normal(0, 0.03, (height, width))
    frame[top : top + 240, left : left + 240] = DISC
    source = segment(frame)
    assert source.centre == pytest.approx((left + 119.5, top + 119.5), abs=3)
    assert source.radius == pytest.approx(segment(DISC).radius, rel=0.25)


@pytest.mark.parametrize("filler", [np.nan, 0])
def test_missing_borders_change_little(filler):
    holed = DISC + 50
    holed[:, :50] = filler
    holed[119:121, 119:121] = np.nan
    assert segment(holed).radius == pytest.approx(segment(DISC).radius, rel=0.1)


@pytest.mark.parametrize(
    ("pixels", "flag"),
    [
        (np.zeros((50, 50)), "blank"),
        (np.full((50, 50), np.nan), "blank"),
        (np.full((50, 50, 3), 255, np.uint8), "blank"),
        (NOISE, "no-source"),
        (NOISE[:1], "too-small"),
        (NOISE + blob(120, 120, 500, 0.5), "too-small"),
        (blob(120, 120, 1, 0.1), "too-small"),
        (DISC[:, 115:], "at-edge"),
    ],
)
def test_awkward_sources_are_flagged(pixels, flag):
    image = SkyImage(pixels)
    assert flag in image_flags(image, segment(image))


def test_any_array_gives_a_source_or_none():
    random = np.random.default_rng(1)
    found = 0
    for _ in range(150):
        shape = (*random.integers(1, 300, 2), *random.choice([3, 1], 1))
        pixels = (random.random(shape) ** random.choice([1, 30, 3000]) * 255).astype(
            random.choice(["u1", "f4"])
        )
        image = SkyImage(pixels if shape[2] == 3 else pixels[..., 0])
        assert whole_frame(image).shape[:2] == (200, 200)
        if source := segment(image):
            found += 1
            assert source.mask.any() and np.isfinite(crop_square(image, source).pixels).all()
    assert found > 20


def test_a_sloping_sky_does_not_swell_the_outline():
    sloping = DISC + np.linspace(0, 1.5, 240) + np.linspace(0, 0.5, 240)[:, None]
    assert segment(sloping).radius == pytest.approx(segment(DISC).radius, rel=0.05)


@pytest.mark.parametrize("seed", range(10))
def test_the_basins_are_those_of_scikit_images_watershed(seed):
    light = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(70, 90)), (0, 0), 2)
    basins = find_basins(light, noise=0.02)
    markers = np.zeros(light.shape, int)
    markers[*basins.peaks[1:].T] = np.arange(1, len(basins.peaks))
    assert len(basins.peaks) > 20
    assert (basins.labels == watershed(-light, markers, 2, mask=light > 0.04)).all()
