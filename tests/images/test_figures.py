"""A galaxy or a field gives the same result however its picture was shown and saved."""

import io

import cv2
import numpy as np
import pytest
from astropy.io import fits
from PIL import Image
from skimage.data import hubble_deep_field

from galmorph_gui import load_model, read_image, segment
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.cutout import whole_frame
from galmorph_gui.morphology.detection import detect_sources
from galmorph_gui.morphology.simulator import Sersic, simulate


def padded(pixels, level, width=70):
    return np.pad(
        pixels, [(width, width)] * 2 + [(0, 0)] * (pixels.ndim - 2), constant_values=level
    )


def lifted(pixels):
    return (pixels * 0.8 + 40).astype(np.uint8)


def grey(pixels):
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def in_viridis(pixels):
    return cv2.applyColorMap(grey(pixels), cv2.COLORMAP_VIRIDIS)[..., ::-1].copy()


def in_heat(pixels):
    """Black, red, yellow and white, but no map that is known by name."""
    return (2.0 * grey(pixels)[..., None] - [0, 127, 255]).clip(0, 255).astype(np.uint8)


def as_figure(pixels):
    """With axes, a title and a colour bar, saved as JPEG."""
    figure, side = padded(pixels, 255), len(pixels)
    cv2.rectangle(figure, (69, 69), (70 + side, 70 + side), (0, 0, 0))
    cv2.putText(figure, "NGC 1234", (200, 45), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
    figure[70:-70, -50:-30] = np.linspace(255, 0, side)[:, None, None]
    Image.fromarray(figure).save(saved := io.BytesIO(), "JPEG", quality=90)
    return np.asarray(Image.open(saved))


@pytest.fixture
def galaxies(labelled):
    rows = [path for path, row in labelled("gz2", split="val") if row["paper_class"]]
    return [read_image(path).pixels for path in rows[::40]]


@pytest.mark.parametrize(
    ("clean", "shown", "flags"),
    [
        (np.array, as_figure, set()),
        (np.array, lambda pixels: padded(pixels, 255, 6), set()),
        (lifted, lambda pixels: padded(lifted(pixels), 0, 150), set()),
        (np.array, lambda pixels: 255 - pixels, {"negative"}),
        (grey, lambda pixels: 65535 - grey(pixels) * np.float32(257), {"negative"}),
        (lifted, lambda pixels: as_figure(255 - lifted(pixels)), {"negative"}),
        (np.array, lambda pixels: as_figure(255 - pixels), {"negative"}),
        (grey, lambda pixels: as_figure(in_viridis(pixels)), {"false-colour"}),
        (grey, lambda pixels: in_viridis(255 - pixels), {"false-colour", "negative"}),
        (grey, in_heat, {"false-colour"}),
        (grey, lambda pixels: as_figure(in_heat(pixels)), {"false-colour"}),
    ],
)
def test_a_galaxy_keeps_its_label_and_size(galaxies, clean, shown, flags):
    model, kept, sizes = load_model(), [], []
    for pixels in galaxies:
        before, after = SkyImage(clean(pixels)), SkyImage(shown(pixels))
        expected, prediction = model.classify(before), model.classify(after)
        assert set(prediction.flags) & {"negative", "false-colour", "unfamiliar"} == flags
        assert (after.margin is None) == (after.pixels.shape[:2] == pixels.shape[:2])
        kept.append(prediction.label == expected.label)
        sizes.append(segment(after).radius / segment(before).radius)
    assert np.mean(kept) > 0.85 and np.median(sizes) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("name", ["VIRIDIS", "PLASMA", "CIVIDIS", "HOT", "JET", "TURBO"])
def test_a_colour_map_is_undone_level_by_level(name):
    levels = grey(lifted(hubble_deep_field()[:300, :300]))
    shown = cv2.applyColorMap(levels, getattr(cv2, f"COLORMAP_{name}"))[..., ::-1].copy()
    assert np.abs(SkyImage(shown).analysed_pixels.astype(int) - levels).max() <= 1


def test_survey_pictures_are_left_alone(labelled):
    for path, _ in [*labelled("gz2", split="val")[::4], *labelled("decals")[::4]]:
        image = read_image(path)
        assert image.analysed_pixels is image.pixels


@pytest.mark.parametrize("index", [0.5, 1, 4])
def test_the_black_around_a_noiseless_galaxy_is_no_margin(index):
    light = simulate(Sersic(index, radius=18), noise=0)
    masked = np.where(light > 0.01 * light.max(), light, 0)
    assert SkyImage(masked).margin is None
    assert SkyImage((255 * np.sqrt(light / light.max())).astype(np.uint8)).margin is None


def test_the_whole_frame_can_be_had_as_it_was_saved():
    negative = padded(255 - lifted(hubble_deep_field()[:160, :160]), 0, 20)
    assert (whole_frame(SkyImage(negative), plain=True) == negative).all()


@pytest.mark.parametrize(
    "saved",
    [
        lambda field: SkyImage(padded(field, 0, 200)),
        lambda field: SkyImage(padded(field, 255, 200)),
        lambda field: SkyImage(padded(cv2.subtract(field, (9, 9, 9)), 0, 200)),
        lambda field: SkyImage(padded(cv2.subtract(field, (40, 40, 40)), 0, 200)),
        lambda field: SkyImage(padded(255 - lifted(field), 255, 200)),
        lambda field: SkyImage(padded(grey(field) + 1000.0, 0, 200), fits.Header()),
    ],
)
def test_a_padded_or_clipped_field_keeps_its_sources(saved):
    field = hubble_deep_field()
    brightest, found = detect_sources(SkyImage(field))[:200, :2], detect_sources(saved(field))
    distances = np.linalg.norm(brightest[:, None] + 200 - found[:, :2], axis=2).min(axis=1)
    assert np.mean(distances < 4) > 0.9


def test_a_lone_galaxy_on_a_black_sky_is_not_taken_for_a_padded_field(galaxies):
    for pixels in galaxies:
        reach = min(212, round(2 * segment(SkyImage(pixels)).radius))
        middle = slice(212 - reach, 212 + reach)
        found = detect_sources(SkyImage(cv2.subtract(grey(pixels)[middle, middle], 30)))
        assert np.hypot(*(found[:, :2] - reach).T).min(initial=99) < 20


@pytest.mark.parametrize("padding", [0, -3.4e38])
def test_padding_at_any_level_leaves_the_light_alone(padding):
    pixels = (simulate(Sersic(radius=15, intensity=60), noise=2) - 20).astype(np.float32)
    pixels[:, :80] = padding
    analysed = SkyImage(pixels, fits.Header()).analysed_pixels
    assert (analysed[:, 85:] == pixels[:, 85:]).all() and -22 < analysed[0, 0] < -10


def test_a_small_chip_of_a_mosaic_is_not_taken_for_lettering():
    mosaic = np.zeros((300, 400))
    mosaic[:, :250], mosaic[100:180, 300:380] = 100, 100 + simulate(Sersic(radius=5), size=80)
    mosaic[:, :250] += np.random.default_rng(0).normal(0, 0.03, (300, 250))
    (source,) = detect_sources(SkyImage(mosaic, fits.Header()))
    assert source[:2] == pytest.approx((339.5, 139.5), abs=1)
