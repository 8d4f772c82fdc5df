import math

import cv2
import numpy as np
import pytest
from scipy.special import gammaincinv

from galmorph_gui import read_image, segment, zernike_moments
from galmorph_gui.images.quality import Quality
from galmorph_gui.morphology.shapes.framing import cut_stamp, frame
from galmorph_gui.morphology.shapes.gini_m20 import gini
from galmorph_gui.morphology.shapes.psf import Seeing
from galmorph_gui.morphology.shapes.statistics import measure_arrays
from galmorph_gui.morphology.simulator import Sersic, simulate

SEEING = Seeing(3, is_in_pixels=True).kernel(None)
STATISTICS = ("concentration", "asymmetry", "gini", "m20")


def outline(light, level=0.1):
    return cv2.GaussianBlur(light, (0, 0), 2) > level


def disc(seed=0, noise=0.03, **changes):
    return simulate(Sersic(**{"radius": 10} | changes), size=140, noise=noise, seed=seed)


def statistics(shape):
    return [getattr(shape, name) for name in STATISTICS]


def assert_agrees_with_statmorph(light, found, label):
    statmorph = pytest.importorskip("statmorph")
    peer = statmorph.SourceMorphology(light, found, label, gain=1e6)
    shape = measure_arrays(light, found == label, masked=(found > 0) & (found != label))
    assert statistics(shape) == pytest.approx(statistics(peer), rel=0.02, abs=0.02)
    assert shape.smoothness == pytest.approx(peer.smoothness, abs=0.02)
    assert shape.petrosian_radius == pytest.approx(peer.rpetro_circ, rel=0.02)
    assert shape.half_light_radius == pytest.approx(peer.rhalf_circ, rel=0.05)
    assert 1 - shape.ellipse.axis_ratio == pytest.approx(peer.ellipticity_asymmetry, abs=0.01)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["587725469600972985", "PGC0023498", "1237664870821855281"])
def test_real_galaxies_agree_with_statmorph(data, name):
    image = read_image(data / "fits_galaxies" / f"{name}.fits")
    source = segment(image)
    assert_agrees_with_statmorph(image.pixels - source.tone.sky, source.mask.astype(int), 1)


@pytest.mark.filterwarnings("ignore")
def test_a_lopsided_galaxy_with_a_neighbour_agrees_with_statmorph():
    light = disc(arms=1, arm_amplitude=0.7, ellipticity=0.3)
    found = outline(light).astype(int)
    light[85:92, 88:95] += 9
    found[83:94, 86:97] = 2
    assert_agrees_with_statmorph(light, found, 1)


def test_an_exponential_disc_has_its_analytic_radii():
    light = simulate(Sersic(radius=15), seeing=0, noise=0)
    shape = measure_arrays(light, light > 0.02)
    assert shape.half_light_radius == pytest.approx(15, rel=0.01)
    scale = 15 / gammaincinv(2, 0.5)
    assert shape.petrosian_radius == pytest.approx(3.62 * scale, rel=0.01)
    assert shape.concentration == pytest.approx(2.71, abs=0.03)
    assert shape.asymmetry == pytest.approx(0, abs=0.002)


def test_gini_runs_from_even_to_all_in_one_pixel():
    assert gini(np.ones(9)) == 0
    assert gini(np.array([0, 0, 5.0, 0])) == 1
    assert math.isnan(gini(np.ones(1)))


@pytest.mark.parametrize("seed", range(8))
def test_the_fit_recovers_a_known_profile(seed):
    index, radius, flat, angle = np.random.default_rng(seed).uniform(
        (0.6, 8, 0.15, -80), (4, 16, 0.6, 80)
    )
    light = simulate(Sersic(index, radius, 1, flat, angle), seed=seed)
    shape = measure_arrays(light, outline(light), psf=SEEING)
    fit = shape.sersic
    assert (fit.index, fit.radius) == pytest.approx((index, radius), rel=0.06)
    assert 1 - fit.ellipse.axis_ratio == pytest.approx(flat, abs=0.02)
    assert math.degrees(fit.ellipse.angle) == pytest.approx(angle, abs=1.5)
    assert not shape.flags & {"poor-fit", "no-psf"}
    blurred = measure_arrays(light, outline(light))
    assert blurred.sersic.index < fit.index and "no-psf" in blurred.flags


def test_a_lopsided_psf_is_not_mirrored():
    psf = np.zeros((7, 7))
    psf[3, 3], psf[3, 6] = 0.7, 0.3
    sharp = simulate(Sersic(2, 8), size=100, seeing=0, noise=0)
    light = 0.7 * sharp + 0.3 * np.roll(sharp, 3, axis=1)
    fit = measure_arrays(light, light > 0.05, psf=psf).sersic
    assert (fit.index, fit.ellipse.x) == pytest.approx((2, 49.5), abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_units_and_quarter_turns_change_nothing(seed):
    random = np.random.default_rng(seed)
    light = disc(seed, 0.01, arms=1, arm_amplitude=random.uniform(0, 0.8), ellipticity=0.4)
    before = measure_arrays(light, outline(light))
    scaled = measure_arrays(light * 10.0 ** random.integers(-60, 60), outline(light))
    assert statistics(scaled) == pytest.approx(statistics(before), abs=1e-3)
    turned = measure_arrays(np.rot90(light), np.rot90(outline(light)))
    assert statistics(turned) == pytest.approx(statistics(before), abs=0.02)


def test_a_source_at_the_edge_is_flagged_and_not_called_asymmetric():
    light = disc()[:, 58:]
    shape = measure_arrays(light, outline(light))
    assert "truncated" in shape.flags and shape.asymmetry < 0.05


@pytest.mark.parametrize("level", [0, -1, np.nan])
def test_a_blank_source_has_no_values(level):
    shape = measure_arrays(np.full((140, 140), float(level)), outline(disc()))
    assert shape.flags == {"no-light"} and np.isnan(statistics(shape)).all()


def test_an_empty_or_wholly_masked_segment_has_no_values():
    light = disc()
    assert measure_arrays(light, light > 1e9).flags == {"no-light"}
    assert measure_arrays(light, outline(light), masked=outline(light)).flags == {"no-light"}


def test_a_flat_field_has_no_petrosian_radius():
    shape = measure_arrays(np.ones((60, 60)), np.ones((60, 60), bool))
    assert shape.flags == {"no-petrosian"} and math.isnan(shape.petrosian_radius)


def test_a_masked_centre_is_flagged_and_the_fit_survives_it():
    light = disc()
    shape = measure_arrays(light, outline(light), masked=outline(light, 3.3), psf=SEEING)
    assert "masked" in shape.flags and shape.sersic.index == pytest.approx(1, abs=0.05)


def test_missing_and_hot_pixels_hardly_matter():
    light = disc()
    spoiled = light.copy()
    spoiled[60, 75], spoiled[80, 64:67], spoiled[76, 76] = np.inf, np.nan, 500
    before, after = (measure_arrays(each, outline(light)) for each in (light, spoiled))
    assert statistics(after) == pytest.approx(statistics(before), abs=0.02)


def test_a_source_one_pixel_wide_is_measured():
    light = np.zeros((60, 60))
    light[30, 20:41] = np.hanning(23)[1:-1]
    shape = measure_arrays(light, light > 0)
    assert shape.ellipse.axis_ratio < 0.1 and shape.ellipse.angle == pytest.approx(0, abs=1e-3)
    assert "unresolved" in shape.flags


def test_doubts_are_flagged():
    light = disc()
    assert measure_arrays(light, outline(light), psf=SEEING).flags == set()
    assert "faint" in measure_arrays(disc(noise=0.8), outline(light)).flags
    assert "no-sky" in measure_arrays(light, np.ones_like(light, bool)).flags
    star = disc(radius=0.6, intensity=100)
    assert "unresolved" in measure_arrays(star, outline(star), psf=SEEING).flags
    pair = light + 0.8 * np.roll(light, 58, axis=1)
    assert "disjoint" in measure_arrays(pair, outline(light)).flags
    top_hat = disc(index=0.05)
    assert "poor-fit" in measure_arrays(top_hat, outline(top_hat), psf=SEEING).flags


def test_any_pixels_give_values_or_a_flag():
    for seed in range(150):
        random = np.random.default_rng(seed)
        size = random.integers(1, 40, 2)
        light = random.normal(random.uniform(-0.5, 1), 1, size) ** random.choice([1, 3, 9])
        light = cv2.blur(light, (int(random.integers(1, 6)),) * 2)
        own, masked = random.random((2, *size)) < random.random((2, 1, 1))
        shape = measure_arrays(light, own, masked=masked, psf=SEEING)
        is_whole = np.isfinite([*statistics(shape), shape.smoothness]).all()
        assert is_whole or shape.flags & {"no-light", "no-petrosian"}, seed


def test_the_stamp_holds_the_source_s_own_mask(labelled):
    image = read_image(labelled("gz2", split="train", label="spiral")[0][0])
    source = segment(image)
    place = frame(source)
    stamp, _ = cut_stamp(image, source, place, Quality())
    left_out = source.mask[place.window] & stamp.usable & ~stamp.segment
    assert left_out.sum() < 0.002 * source.mask.sum()
    assert not (stamp.segment & ~stamp.usable).any()


@pytest.mark.parametrize("kind", [np.uint8, np.int32, np.float32])
def test_a_mask_may_be_of_any_type_or_part_of_the_array(kind):
    light, patch = disc(), np.zeros((140, 140), bool)
    own, patch[60:66, 78:84] = outline(light), True
    hidden = np.ma.array(light + 1000 * patch, mask=patch)
    expected = statistics(measure_arrays(light, own, masked=patch))
    numbered = measure_arrays(hidden.data, own.astype(kind), masked=2 * patch.astype(kind))
    assert statistics(numbered) == statistics(measure_arrays(hidden, own)) == expected
    assert segment(hidden).centre == pytest.approx(segment(light).centre, abs=1)
    with pytest.raises(ValueError, match="masked"):
        zernike_moments(hidden)
