import random

import cv2
import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS

from galmorph_gui import read_image, segment
from galmorph_gui.errors import ImageError
from galmorph_gui.images.bearings import bearings_of
from galmorph_gui.images.composite import write_composite
from galmorph_gui.images.edit import Edit
from galmorph_gui.images.quality import read_quality
from galmorph_gui.images.sections import Address, Box
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.simulator import Sersic, simulate


@pytest.fixture(scope="module")
def field(data):
    return str(data / "fits_forms" / "reprojected_sdss_r.fits.bz2")


def test_an_address_survives_being_written():
    draw = random.Random(0)
    for _ in range(300):
        box = Box(
            draw.randint(-9, 99), draw.randint(-9, 99), draw.randint(1, 50), draw.randint(1, 50)
        )
        parts = [
            draw.choice(each)
            for each in (["a.fits", "b [1]/c.fz"], [None, "2", "SCI,1"], [None, box], [None, 0, 7])
        ]
        assert Address.of(str(Address(*parts))) == tuple(parts)


def test_a_section_has_its_fields_pixels_and_sky(field):
    whole, part = read_image(field), read_image(f"{field}[-9:30,101:120]")
    assert part.pixels.shape == (20, 40) and np.isnan(part.pixels[:, :10]).all()
    np.testing.assert_array_equal(part.pixels[:, 10:], whole.pixels[100:120, :30])
    assert part.sky_position(15, 5) == pytest.approx(whole.sky_position(5, 105), abs=1e-9)
    for section in ("9001:9010,1:9", "30:10,1:9", "-9:-1,1:9", "1:99999,1:99999"):
        with pytest.raises(ImageError):
            read_image(f"{field}[{section}]")


def test_north_and_east_lead_north_and_east(field):
    image = read_image(field)
    north, east, arcseconds = bearings_of(image)
    (ra, dec), up, left = (
        np.array(image.sky_position(*(step * 10 + (341, 248)))) for step in (0 * north, north, east)
    )
    assert (up - (ra, dec)) * 3600 == pytest.approx((0, 10 * arcseconds), abs=0.02)
    assert (left - (ra, dec)) * 3600 * np.cos(np.radians(dec)) == pytest.approx(
        (10 * arcseconds, 0), abs=0.02
    )


def test_a_composite_aligns_its_bands_and_is_seen_in_colour(field, tmp_path):
    image, paths = read_image(field), [str(tmp_path / f"{band}.fits") for band in "irg"]
    for path, gain, (x, y) in zip(paths, (3, 2, 1), ((7, 0), (0, 0), (0, 11)), strict=True):
        header = WCS(image.wcs.to_header())[y:, x:].to_header()
        fits.writeto(path, gain * image.pixels[y:, x:], header)
    write_composite(paths, tmp_path / "colour.fits")
    colour = read_image(tmp_path / "colour.fits")
    assert colour.flags == () and colour.sky_position(9, 9) == pytest.approx(
        image.sky_position(9, 9)
    )
    inner = np.s_[20:-2, 20:-2]
    expected = image.pixels[inner][..., None] * [3, 2, 1]
    assert np.abs(colour.pixels[inner] - expected).max() < 1e-3 * expected.max()
    with pytest.raises(ImageError, match="never overwritten"):
        write_composite(paths, tmp_path / "r.fits")


def test_each_edit_does_what_it_says(field):
    image = read_image(field)
    plain = segment(image)
    assert plain.centre == pytest.approx((277, 188), abs=4)

    def edited(**changes):
        edit = Edit(**changes)
        assert Edit.of(edit.saved()) == edit
        return segment(image.with_edit(edit))

    assert edited(target=(165, 135)).centre == pytest.approx((163, 131), abs=4)
    assert (
        edited(threshold=4).mask.sum()
        < 0.7 * plain.mask.sum()
        < 0.7 * edited(threshold=0.4).mask.sum()
    )
    painted = edited(dabs=((320, 188, 12, True), (277, 165, 8, False)))
    assert painted.mask[188, 320] and not painted.mask[165, 277] and plain.mask[165, 277]
    assert edited(dabs=((277, 188, 500, False),)) is None
    cropped = edited(crop=(270, 180, 2 * plain.half_size))
    assert cropped.centre == (270, 180) and cropped.radius == pytest.approx(2 * plain.radius)


def test_no_edit_breaks_the_segmentation(samples):
    draw, image = np.random.default_rng(0).uniform, read_image(samples / "hubble_1.png")
    for _ in range(60):
        dab = (*draw(-20, 120, 2), draw(0, 30), draw() < 0.5)
        source = segment(
            image.with_edit(
                Edit(tuple(draw(-200, 300, 2) / draw(1, 4)), 2 ** draw(-2, 3.5), (dab,))
            )
        )
        assert source is None or (
            source.mask.any() and np.isfinite([*source.centre, source.radius]).all()
        )
    assert segment(SkyImage(np.zeros((50, 50))).with_edit(Edit((9, 9)))) is None


def test_a_section_has_its_fields_error_planes(tmp_path):
    errors = np.arange(1.0, 401).reshape(20, 20)
    fits.HDUList([fits.PrimaryHDU(errors), fits.ImageHDU(errors, name="ERR")]).writeto(
        tmp_path / "a.fits"
    )
    image = read_image(path := f"{tmp_path / 'a.fits'}[-2:9,15:24]")
    quality = read_quality(path, image, np.s_[0:10, 0:12])
    assert (quality.bad == np.isnan(image.pixels)).all()
    np.testing.assert_allclose(quality.variance, np.nan_to_num(image.pixels) ** 2)


@pytest.mark.parametrize("name", ["half.fits", "half.png"])
def test_a_source_that_the_field_cuts_is_flagged_in_its_section(tmp_path, name):
    half = simulate(Sersic(radius=14), size=160)[:, :84]
    fits.writeto(tmp_path / "half.fits", half)
    cv2.imwrite(tmp_path / "half.png", (20 + 200 * half / half.max()).clip(0).astype(np.uint8))
    alone, section = (
        segment(read_image(f"{tmp_path / name}{at}")) for at in ("", "[11:150,11:150]")
    )
    assert alone.flags == section.flags == ("at-edge",)
    assert section.radius == pytest.approx(alone.radius, rel=0.1)


def test_a_star_at_the_fields_edge_is_no_disc(field):
    assert segment(read_image(f"{field}[292:338,470:516]")).flags == ("too-small",)
