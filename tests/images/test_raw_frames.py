"""A galaxy gives the same result in a frame as it came from the telescope."""

import cv2
import numpy as np
import pytest
from astropy.io.fits import Header, writeto

from galmorph_gui import load_model, read_image, segment
from galmorph_gui.classify.measurement import measure_file
from galmorph_gui.images.banding import unbanded
from galmorph_gui.images.defects import mended
from galmorph_gui.images.edit import Edit
from galmorph_gui.images.holes import filled
from galmorph_gui.images.sky_image import SkyImage, to_grey
from galmorph_gui.images.vignetting import levelled
from galmorph_gui.images.writer import to_fits
from galmorph_gui.morphology.cutout import crop_square
from galmorph_gui.morphology.detection import detect_sources
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.morphology.simulator import Sersic, simulate

SIDE, SKY = 300, 3000
Y, X = np.indices((SIDE, SIDE)) - (SIDE - 1) / 2
DOME = 1 - 0.3 * ((X - 12) ** 2 + Y**2) / SIDE**2


def star(x, y, height, width=2.5):
    return height * (1 + ((X - x) ** 2 + (Y - y) ** 2) / width**2) ** -3.0


def noise(seed=0):
    return np.random.default_rng(seed).normal(0, 5, (SIDE, SIDE))


def as_fits(pixels):
    return SkyImage(pixels.astype(np.float32), Header())


def cosmic_rays(pixels):
    random, pixels = np.random.default_rng(0), pixels.copy()
    for start in random.integers(SIDE, size=(12, 2)):
        cv2.line(pixels, start.tolist(), (start + random.integers(-6, 7, 2)).tolist(), 20_000)
    return pixels


def holes(filler):
    return lambda pixels: np.where((np.hypot(X - 45, Y) < 9) | (abs(Y + 60) < 5), filler, pixels)


@pytest.fixture(scope="module")
def pictures(labelled):
    rows = [path for path, row in labelled("gz2", split="val") if row["paper_class"]]
    return [cv2.resize(read_image(path).pixels, (SIDE, SIDE)) for path in rows[::30]]


def assert_alike(clean, spoilt):
    model = load_model()
    same_labels = same_places = 0
    for images in zip(clean, spoilt, strict=True):
        before, after = sources = [segment(image) for image in images]
        same_labels += (
            len({each.label for each in map(model.predict, images, sources, strict=True)}) == 1
        )
        moved = np.hypot(*np.subtract(before.centre, after.centre))
        same_places += moved + abs(after.radius - before.radius) < 0.25 * before.radius
    assert min(same_labels, same_places) >= 0.85 * len(clean)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pixels: pixels + star(70, -40, 200_000),
        lambda pixels: pixels + star(25, 14, 30_000, 1.8),
        lambda pixels: pixels + 30_000 * (noise(1) > 14),
        lambda pixels: pixels + 5000 * (X == 10.5),
        lambda pixels: pixels * (X != 10.5),
        cosmic_rays,
        holes(0),
        holes(-9999),
        holes(np.nan),
        lambda pixels: pixels * DOME,
        lambda pixels: np.where(X > 138, 500 + noise(1), pixels),
        lambda pixels: pixels * np.tile([[0.7, 1], [1, 0.6]], (SIDE // 2, SIDE // 2)),
        lambda pixels: pixels + 60 * (X > 20),
        lambda pixels: pixels + 40 * (X > 0) - 70 * (Y > 0),
        lambda pixels: pixels + 4 * noise(1)[:, :1],
    ],
)
def test_linear_data(pictures, spoil):
    clean = [60 * np.sinh(to_grey(each) / 73) + SKY + noise() for each in pictures]
    assert_alike([as_fits(each) for each in clean], [as_fits(spoil(each)) for each in clean])


@pytest.mark.parametrize("glow", [np.array([90, 60, 40]), 70 * DOME[..., None] ** 2])
def test_photographs_from_a_town(pictures, glow):
    glowing = [(0.6 * each + glow).round().astype(np.uint8) for each in pictures]
    assert_alike([*map(SkyImage, pictures)], [*map(SkyImage, glowing)])


@pytest.mark.parametrize("white", [1, 65535])
@pytest.mark.parametrize("glow", [(12, 3, 0), (90, 60, 40)])
def test_the_skys_tint_is_treated_alike_at_any_depth(glow, white):
    galaxy = 150 * simulate(Sersic(radius=20), size=SIDE, noise=0) + noise() / 3 + 4
    picture = (galaxy[..., None] + glow).clip(0, 255).round().astype(np.uint8)
    images = SkyImage(picture), SkyImage(picture * np.float32(white / 255))
    skies = [Fisheye().stamp(each, segment(each))[60:80, 60:80].mean((0, 1)) for each in images]
    assert skies[1] == pytest.approx(skies[0], abs=2)


@pytest.mark.parametrize("seed", range(6))
def test_a_galaxy_off_the_middle_is_found_among_brighter_stars(seed):
    random = np.random.default_rng(seed)
    points = np.zeros((1200, 1600))
    points.flat[random.integers(points.size, size=150)] = 10 ** random.uniform(3, 5.7, 150)
    frame = cv2.GaussianBlur(points, (0, 0), 1.5) + random.normal(SKY, 5, points.shape)
    top, left = random.integers(-150, 150, 2) + np.array([450, 650])
    frame[top : top + SIDE, left : left + SIDE] += 60 * simulate(Sersic(radius=15), size=SIDE)
    assert segment(as_fits(frame)).centre == pytest.approx((left + 149.5, top + 149.5), abs=6)


def test_a_small_source_in_the_middle_does_not_give_way():
    frame = np.random.default_rng(0).normal(0, 5, (3 * SIDE, 3 * SIDE))
    frame[:SIDE, :SIDE] += 60 * simulate(Sersic(radius=15), size=SIDE)
    frame[SIDE:-SIDE, SIDE:-SIDE] += star(1, 1, 500, 6)
    assert segment(as_fits(frame)).centre == pytest.approx((450.5, 450.5), abs=1)


def test_a_star_on_the_disc_can_still_be_pointed_out():
    image = as_fits(100 * simulate(Sersic(radius=20), size=SIDE) + star(25, 0, 90_000) + noise())
    assert segment(image).centre == pytest.approx((149.5, 149.5), abs=3)
    assert segment(image.with_edit(Edit((174, 149)))).radius < 6


@pytest.mark.parametrize(
    ("name", "nucleus"), [("sipsample.fits", (148, 66)), ("ceers_f200w_31743.fits", (49, 50))]
)
def test_no_knot_or_arm_is_taken_for_the_nucleus(data, name, nucleus):
    image = read_image(data / "fits_forms" / name)
    x, y = nucleus
    tones = segment(image).tone.apply(image.analysed_pixels)
    assert 0.9 < tones[y - 8 : y + 8, x - 8 : x + 8].max() < 1.4


@pytest.mark.parametrize("seed", range(10))
def test_stars_in_focus_are_left_alone(seed):
    random = np.random.default_rng(seed)
    places = np.array([(x, y) for x in range(-90, 91, 30) for y in range(-90, 91, 30)])
    stars = (
        star(*place + random.random(2), 10 ** random.uniform(1, 6), random.uniform(1.5, 4))
        for place in places
    )
    pixels = sum(stars) + noise(seed)
    assert mended(pixels) is pixels


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_hot_pixels_are_mended_in_every_row_and_any_units(scale):
    clean = np.random.default_rng(0).normal(0, scale, (600, 70))
    hot = clean.copy()
    hot[np.arange(600), 2 + np.arange(600) * 7 % 66] = 500 * scale
    assert np.abs(mended(hot)).max() < 6 * scale
    assert (mended(hot) == clean)[hot == clean].all()


def test_a_hole_takes_the_level_around_it():
    galaxy = 100 * simulate(Sersic(radius=25), size=SIDE, noise=0)
    core, beyond = np.hypot(X, Y) < 8, np.hypot(X, Y) > 50
    assert filled(galaxy, core)[core].min() > galaxy[np.hypot(X, Y) > 14].max()
    assert filled(galaxy, beyond)[beyond].max() < galaxy[np.hypot(X, Y) < 44].min()


@pytest.mark.parametrize("radius", [30, 60, 120])
@pytest.mark.parametrize("index", [1, 4])
def test_a_galaxy_that_fills_the_frame_is_not_taken_for_vignetting(radius, index):
    pixels = 500 * simulate(Sersic(radius=radius, index=index, ellipticity=0), size=SIDE) + SKY
    assert levelled(pixels) is pixels


@pytest.mark.parametrize("seed", range(20))
def test_no_galaxy_is_taken_for_banding(seed):
    """Not even a thin disc that lies along the rows and runs out of the frame."""
    random = np.random.default_rng(seed)
    height = (length := 10 ** random.uniform(1, 2.5)) / random.uniform(3, 25)
    disc = np.exp(-np.hypot(X / length, (Y - random.normal(0, 20)) / height))
    pixels = 10 ** random.uniform(1, 5) * disc + SKY + random.normal(0, 0.3) * Y + noise(seed)
    assert unbanded(pixels) is pixels


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_banding_is_removed_from_its_band_alone_in_any_units(scale):
    galaxy = 100 * simulate(Sersic(radius=15), size=SIDE, noise=0)
    clean = scale * np.dstack([galaxy + noise(seed) for seed in range(3)])
    banded = clean + scale * np.multiply.outer(10 * noise(3)[:1], [0, 1, 0])
    errors = (unbanded(banded) - clean).std(axis=(0, 1)) / scale
    assert errors[0] == errors[2] == 0 and errors[1] < 1.5


@pytest.mark.parametrize("spoil", [cosmic_rays, holes(-9999), holes(0)])
def test_defects_are_not_sources_of_a_field(spoil):
    places = [(-70, 30), (0, 0), (70, 70)]
    clean = sum(star(*place, 400, 4) for place in places) + SKY + noise()
    found = detect_sources(as_fits(spoil(clean * DOME)))
    assert np.array(sorted(found[:, :2].tolist())) - 149.5 == pytest.approx(np.array(places), abs=1)


def test_a_galaxy_cut_out_on_zeros_keeps_its_ground():
    galaxy = 300 * simulate(Sersic(radius=25), size=SIDE)
    image = as_fits((galaxy + noise()) * (galaxy > 100))
    assert (image.analysed_pixels[image.pixels == 0] < 1).mean() > 0.999


@pytest.mark.parametrize("index", [4, 6])
def test_a_sharp_nucleus_is_not_a_hot_pixel(index):
    cusp = np.exp(-2 * index * (np.hypot(X - 0.5, Y - 0.5) / 4 + 0.01) ** (1 / index))
    pixels = 10_000 * cusp / cusp.max() + noise()
    assert mended(pixels).max() == pixels.max()


@pytest.mark.parametrize(("height", "width", "companion"), [(3000, 9, 900), (2000, 5, 60)])
def test_of_a_pair_the_one_nearer_the_middle_is_the_source(height, width, companion):
    disc = companion * np.exp(-np.hypot(X - 50, Y) / 14)
    source = segment(as_fits(star(12, 0, height, width) + disc + noise()))
    assert source.mask[150, 161] and source.centre[0] < 185


def test_a_star_does_not_swamp_the_cutout():
    image = as_fits(100 * simulate(Sersic(radius=20), size=SIDE) + star(25, 0, 90_000) + noise())
    assert crop_square(image, segment(image)).pixels.max() == 2


@pytest.mark.parametrize(
    ("flag", "pattern"),
    [
        ("banded", 1 + 0.02 * (X > 9)),
        ("vignetted", DOME),
        ("bayer", np.tile([[0.7, 1], [1, 0.6]], (150, 150))),
    ],
)
def test_shapes_are_measured_on_the_mended_frame(tmp_path, flag, pattern):
    clean = 100 * simulate(Sersic(radius=15), size=SIDE) + SKY + noise()
    writeto(tmp_path / "raw.fits", clean * pattern)
    measurement = measure_file(str(tmp_path / "raw.fits"))
    assert flag in measurement.flags
    assert measurement.values["sersic_radius_px"] == pytest.approx(15, rel=0.05)


@pytest.mark.parametrize("gap", [abs(X) < 7, abs(Y - 14) < 7, abs(X + Y) < 9])
def test_a_chip_gap_is_bridged_and_flagged(pictures, gap):
    clean = [60 * np.sinh(to_grey(each) / 73) + SKY + noise() for each in pictures]
    spoilt = [as_fits(np.where(gap, np.nan, each)) for each in clean]
    assert_alike([*map(as_fits, clean)], spoilt)
    beside = as_fits(np.where(X > 135, np.nan, clean[0]))
    flags = [load_model().classify(each).flags for each in (spoilt[0], beside)]
    assert ["incomplete" in each for each in flags] == [True, False]


@pytest.mark.parametrize("seed", range(5))
def test_a_slope_goes_on_across_its_holes(seed):
    random, slope = np.random.default_rng(seed), 3 * X - 2 * Y
    is_missing = np.zeros(slope.shape, np.uint8)
    for x, y, radius in random.integers([50, 50, 1], [250, 250, 25], (4, 3)).tolist():
        cv2.circle(is_missing, (x, y), radius, 1, cv2.FILLED)
    assert filled(slope, is_missing > 0) == pytest.approx(slope, abs=15.1)  # 3 pixels each way


def test_a_star_is_not_smeared_past_the_edge():
    pixels = filled(star(0, 100, 1000) + noise(), Y > 101)
    assert np.abs(pixels[Y > 101]).max() < 1


def test_pan_starrs_stacks_are_measured_in_linear_light(tmp_path):
    linear = 500 * simulate(Sersic(2, 15), size=SIDE) + noise()
    cards = Header({"BSOFTEN": 6.0, "BOFFSET": 2.0})
    writeto(tmp_path / "plain.fits", linear)
    writeto(tmp_path / "stack.fits", 2.5 / np.log(10) * np.arcsinh((linear - 2) / 12), cards)
    writeto(tmp_path / "decoded.fits", linear, cards)
    to_fits(read_image(tmp_path / "stack.fits")).writeto(tmp_path / "copy.fits")
    plain, *others = (
        measure_file(str(tmp_path / f"{n}.fits")) for n in ("plain", "stack", "decoded", "copy")
    )
    for other in others:
        assert other.values == pytest.approx(plain.values, rel=1e-3, abs=1e-3)
