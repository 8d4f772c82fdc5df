import tracemalloc
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS

from galmorph_gui import read_image, segment
from galmorph_gui.classify.measurement import MEASURE_COLUMNS, measure_file
from galmorph_gui.classify.shapes import measure_source
from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.shapes import framing
from galmorph_gui.morphology.shapes.apertures import Ellipse
from galmorph_gui.morphology.shapes.flags import SHAPE_FLAGS
from galmorph_gui.morphology.shapes.psf import PsfImage, Seeing
from galmorph_gui.morphology.simulator import Sersic, simulate

NOISE = 0.03
GALAXY = 100 + simulate(Sersic(1.5, 10, ellipticity=0.5, rotation=30), size=160, noise=NOISE)
SEEING = Seeing(3, is_in_pixels=True)
PATCH = np.zeros(GALAXY.shape, np.int16)
PATCH[84:89, 86:91] = 1


@pytest.fixture
def save(tmp_path):
    def write(pixels=GALAXY, header=None, name="galaxy.fits", **planes):
        hdus = [fits.ImageHDU(data, name=kind) for kind, data in {"SCI": pixels, **planes}.items()]
        hdus[0].header.update(header or {})
        fits.HDUList([fits.PrimaryHDU(), *hdus]).writeto(tmp_path / name, overwrite=True)
        return str(tmp_path / name)

    return write


def assert_is_the_galaxy(measurement, tolerance=0.03):
    found = [measurement.values[name] for name in ("sersic_index", "sersic_radius_px")]
    assert found == pytest.approx([1.5, 10], rel=tolerance)
    assert measurement.values["asymmetry"] < 0.03


@pytest.mark.parametrize(
    ("matrix", "angle"), [([[-1, 0], [0, 1]], 120), ([[1, 0], [0, 1]], 60), ([[0, 1], [1, 0]], 30)]
)
def test_lengths_and_angles_follow_the_wcs(save, matrix, angle):
    wcs = WCS(naxis=2)
    wcs.wcs.ctype, wcs.wcs.crval = ["RA---TAN", "DEC--TAN"], [150, 60]
    wcs.wcs.crpix, wcs.wcs.cd = [80.5, 80.5], np.array(matrix) * 0.4 / 3600
    measurement = measure_file(save(header=wcs.to_header()), Seeing(1.2))
    values = measurement.values
    assert_is_the_galaxy(measurement)
    assert measurement.flags == ()
    assert values["sersic_radius_arcsec"] == pytest.approx(4, rel=0.03)
    assert (values["ra"], values["dec"]) == pytest.approx((150, 60), abs=1e-4)
    assert values["position_angle_deg"] == pytest.approx(120, abs=1.5)
    assert values["sky_position_angle_deg"] == pytest.approx(angle, abs=1.5)


def test_a_picture_is_flagged_and_its_angle_is_as_shown(tmp_path):
    cv2.imwrite(tmp_path / "a.png", np.clip(20 * (GALAXY[::-1] - 99.5), 0, 255).astype(np.uint8))
    measurement = measure_file(str(tmp_path / "a.png"), Seeing(1.2))
    assert measurement.flags == ("no-scale", "stretched", "no-psf")
    assert measurement.values["position_angle_deg"] == pytest.approx(120, abs=1.5)
    assert "petrosian_radius_arcsec" not in measurement.values


@pytest.mark.parametrize(
    ("kind", "value", "chi_squared"),
    [("ERR", 2 * NOISE, 0.25), ("VAR", 4 * NOISE**2, 0.25), ("IVAR", NOISE**-2, 1), ("WHT", 7, 1)],
)
def test_an_error_plane_sets_the_noise(save, kind, value, chi_squared):
    path = save(name="a.fits.gz", **{kind: np.full(GALAXY.shape, float(value))})
    measurement = measure_file(path, SEEING)
    assert measurement.planes == (kind,)
    assert measurement.values["sersic_chi2"] == pytest.approx(chi_squared, rel=0.15)


def test_bad_pixels_are_left_out(save):
    spoiled = GALAXY + 0.8 * PATCH
    assert measure_file(save(spoiled), SEEING).values["asymmetry"] > 0.03
    assert_is_the_galaxy(measure_file(save(spoiled, DQ=4 * PATCH), SEEING))
    assert_is_the_galaxy(measure_file(save(spoiled, WHT=1.0 - PATCH), SEEING))
    assert_is_the_galaxy(measure_file(save(np.where(PATCH, np.nan, GALAXY)), SEEING))
    doubted = measure_file(save(spoiled, ERR=NOISE + 5.0 * PATCH), SEEING)
    assert doubted.values["sersic_chi2"] == pytest.approx(1, abs=0.1)


def test_only_an_image_s_own_planes_and_true_faults_count(save):
    path = save(DQ=2 + PATCH)
    assert "planes-ignored" in measure_file(path).flags
    fits.setval(path, "TELESCOP", value="JWST")
    assert measure_file(path).planes == ("DQ",)
    fits.setval(path, "EXTVER", value=2, ext=2)
    assert measure_file(path).planes == ()


def test_an_unfilled_or_truncated_plane_is_ignored(save):
    path = Path(save(ERR=np.zeros_like(GALAXY)))
    for size in (None, -150_000):
        path.write_bytes(path.read_bytes()[:size])
        measurement = measure_file(str(path), SEEING)
        assert measurement.flags == ("planes-ignored",)
        assert_is_the_galaxy(measurement)


def test_padding_and_a_sloping_sky_are_not_light(save):
    source, padded = segment(GALAXY), GALAXY.copy()
    padded[:25] = 0
    for pixels in (padded, GALAXY + np.linspace(0, 0.6, 160)):
        path = save(pixels)
        assert_is_the_galaxy(measure_source(path, read_image(path), source, SEEING), 0.05)


def test_the_ellipticity_includes_the_faint_disc_around_a_bright_bulge(save):
    parts = Sersic(1, 5, 10), Sersic(1, 14, ellipticity=0.6)
    pixels = simulate(*parts, size=200, noise=0.003)
    whole = 1 - Ellipse.of_light(pixels).axis_ratio
    assert measure_file(save(pixels)).values["ellipticity"] == pytest.approx(whole, abs=0.03)


def test_an_erased_mask_gives_a_flag(save):
    path, source = save(WHT=np.ones_like(GALAXY)), segment(GALAXY)
    erased = replace(source, cells=np.zeros_like(source.cells))
    assert measure_source(path, read_image(path), erased).flags == ("no-light",)


def test_a_huge_image_is_touched_only_around_its_source():
    pixels = np.zeros((8192, 8192), np.float32)
    pixels[:160, :160] = GALAXY - 100
    source = replace(segment(GALAXY), image_shape=pixels.shape)
    image = SkyImage(pixels)
    assert image.margin is None  # segmenting looks for it, once
    tracemalloc.start()
    measurement = measure_source("", image, source, SEEING)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert_is_the_galaxy(measurement)
    assert peak < pixels.size / 4


def test_a_binned_source_keeps_its_size(save, monkeypatch):
    monkeypatch.setattr(framing, "MAX_SIDE", 100)
    psf = PsfImage.read(save(SEEING.kernel(None), name="psf.fits"))
    for blur in (SEEING, psf):
        measurement = measure_file(save(), blur)
        assert "binned" in measurement.flags and measurement.values["x"] == pytest.approx(
            80.5, 0.01
        )
        assert_is_the_galaxy(measurement, 0.08)


@pytest.mark.parametrize("text", ["", "0", "-1", "nan", "wide", "3 parsecs"])
def test_a_seeing_must_be_a_width(text):
    with pytest.raises(GalMorphError, match="not a seeing width"):
        Seeing.parse(text)


def test_every_column_and_flag_is_explained():
    page = (Path(__file__).parents[2] / "docs" / "measurements.md").read_text("utf-8")
    names = [name.removesuffix("_arcsec").removesuffix("_px") for name, _ in MEASURE_COLUMNS]
    assert [name for name in (*names, *SHAPE_FLAGS) if f"`{name}`" not in page] == []


def test_a_filler_value_is_masked(save):
    assert_is_the_galaxy(measure_file(save(np.where(PATCH, -9999, GALAXY)), SEEING))
