import bz2
import csv
import gzip
import math
from contextlib import suppress

import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS

from galmorph_gui import read_image
from galmorph_gui.errors import ImageError

PIXELS = np.arange(600, dtype=">f4").reshape(20, 30)


def test_every_form_gives_what_is_expected(data):
    with (data / "fits_forms" / "expected.csv").open() as file:
        expected = list(csv.DictReader(file))
    assert len(expected) == 25
    for row in expected:
        path = data / "fits_forms" / row["file"]
        if not row["shape"]:
            with pytest.raises(
                ImageError, match="table" if "table" in row["note"] else "truncated"
            ):
                read_image(path)
            continue
        image = read_image(path)
        *leading, height, width = map(int, row["shape"].split("x"))
        assert (image.hdu, image.planes) == (int(row["hdu"]), math.prod(leading)), path
        assert image.pixels.shape[:2] == (height, width), path
        assert image.pixels.dtype.isnative
        values = np.array([read_image(path, plane=n).pixels for n in range(image.planes)])
        finite = values[np.isfinite(values)]
        assert values.size - finite.size == float(row["nonfinite"]), path
        assert (finite.min(), finite.max()) == pytest.approx(
            (float(row["min"]), float(row["max"])), rel=1e-5
        )


def test_sci_is_the_default_and_brackets_choose_another(tmp_path):
    hdus = [
        fits.PrimaryHDU(PIXELS),
        *(fits.ImageHDU(PIXELS + n, name="SCI", ver=n) for n in (1, 2)),
    ]
    fits.HDUList(hdus).writeto(path := tmp_path / "a.fits")
    chosen = [
        read_image(f"{path}{suffix}").pixels[0, 0]
        for suffix in ("", "[0]", "[sci]", "[SCI,2]", "[2]")
    ]
    assert chosen == [1, 0, 1, 2, 2]
    for missing in ("7", "ERR"):
        with pytest.raises(ImageError, match=rf"no HDU \[{missing}\]"):
            read_image(f"{path}[{missing}]")


@pytest.mark.parametrize(("name", "hdu"), [(None, 1), ("WEIGHT", 0)])
def test_zeros_before_an_unnamed_image_are_passed_over(tmp_path, name, hdu):
    hdus = [fits.PrimaryHDU(0 * PIXELS), fits.ImageHDU(PIXELS, name=name)]
    fits.HDUList(hdus).writeto(path := tmp_path / "imgblock.fits")
    assert (read_image(path).hdu, read_image(f"{path}[0]").hdu) == (hdu, 0)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("name", ["M 51 (é)[1].FITS", "plain.gz", "picture.jpg", "x[SCI]"])
def test_content_decides_whatever_the_name(tmp_path, name, pack):
    fits.writeto(tmp_path / "clean.fits", PIXELS)
    (tmp_path / name).write_bytes(pack((tmp_path / "clean.fits").read_bytes()))
    assert (read_image(tmp_path / name).pixels == PIXELS).all()


@pytest.mark.parametrize(
    ("cards", "red_to_blue"),
    [
        ({"BANDS": "grz"}, [2, 1, 0]),
        ({"BANDS": "i, r, g"}, [0, 1, 2]),
        ({"BAND0": "r", "BAND1": "z", "BAND2": "g"}, [1, 0, 2]),
        ({"FILTER1": "F160W", "FILTER2": "F435W", "FILTER3": "F814W"}, [0, 2, 1]),
        (
            {"FILTER1": "F090W", "FILTER2": "F444W", "FILTER3": "F200W", "TELESCOP": "JWST"},
            [1, 2, 0],
        ),
        ({"FILTER1": "SDSS_g", "FILTER2": "SDSS_r", "FILTER3": "SDSS_i"}, [2, 1, 0]),
        ({"CTYPE3": "RGB"}, [0, 1, 2]),
        ({"CTYPE3": "WAVE", "CDELT3": -1.0}, [0, 1, 2]),
    ],
)
def test_a_cube_follows_its_header(tmp_path, cards, red_to_blue):
    fits.writeto(
        path := tmp_path / "cube.fits", np.stack([PIXELS + n for n in range(3)]), fits.Header(cards)
    )
    image = read_image(path)
    assert (image.pixels[0, 0].tolist(), image.flags) == (red_to_blue, ())


def test_an_edited_header_keeps_the_object_key(tmp_path):
    fits.writeto(path := tmp_path / "cube.fits", np.stack([PIXELS + n for n in range(3)]))
    before = read_image(path)
    fits.setval(path, "BANDS", value="zrg")
    assert before.flags == ("unknown-bands",)
    assert read_image(path).object_key == before.object_key != read_image(path, plane=1).object_key


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("in_extension", [False, True])
def test_a_huge_image_is_refused_from_its_header(tmp_path, pack, in_extension):
    header = (fits.ImageHDU if in_extension else fits.PrimaryHDU)(PIXELS).header
    header["NAXIS1"] = header["NAXIS2"] = 20_000
    first = fits.PrimaryHDU().header.tostring() if in_extension else ""
    (path := tmp_path / "huge.fits").write_bytes(pack((first + header.tostring()).encode()))
    with pytest.raises(ImageError, match="too large"):
        read_image(path)


def test_sky_position(data):
    image = read_image(data / "fits_forms" / "example_a.fits")
    assert image.sky_position(211.5, 211.5) == pytest.approx((146.714208787, -1.04128156958))
    assert read_image(data / "fits_forms" / "slice.fits").sky_position(0, 0) is None


def test_lookup_table_distortions_do_not_lose_the_position(data):
    image = read_image(data / "fits_forms" / "dist_lookup.fits.gz")
    header = image.header
    position = image.sky_position(header["CRPIX1"] - 1, header["CRPIX2"] - 1)
    assert position == pytest.approx((header["CRVAL1"], header["CRVAL2"]), abs=3e-5)  # FK5 to ICRS


@pytest.mark.parametrize(
    ("bands", "empty", "first_pixel", "flags"),
    [
        ("ugriz", None, [3, 2, 1], ()),
        ("griz", 2, [3, 1, 0], ()),
        ("grz", 0, 1.5, ("missing-band",)),
        ("", 1, 1, ("missing-band",)),
    ],
)
@pytest.mark.parametrize("filler", [0, np.nan])
def test_more_bands_and_empty_bands(tmp_path, bands, empty, first_pixel, flags, filler):
    cube = np.stack(
        [PIXELS * 0 + filler if n == empty else PIXELS + n for n in range(len(bands) or 3)]
    )
    fits.writeto(path := tmp_path / "cube.fits", cube, fits.Header({"BANDS": bands}))
    image = read_image(path)
    assert (image.pixels[0, 0].tolist(), image.flags) == (first_pixel, flags)
    fits.delval(path, "BANDS")
    assert read_image(path).object_key == image.object_key


def test_an_illegal_card_costs_neither_header_nor_position(data, tmp_path):
    content = (data / "fits_forms" / "example_a.fits").read_bytes()
    (path := tmp_path / "tab.fits").write_bytes(content.replace(b"'DECaLS  '", b"'DECaLS\t '"))
    image = read_image(path)
    assert "CRVAL1" in repr(image.valid_header()) and image.sky_position(0, 0)


@pytest.mark.filterwarnings("ignore")
def test_positions_are_those_from_the_whole_header(data):
    compared = 0
    for file in [*data.glob("fits_forms/*.fits*"), *data.glob("fits_galaxies/**/*.fits*")]:
        with suppress(ImageError, ValueError, AttributeError):  # no image, or none on the sky
            image = read_image(file)
            whole = WCS(image.valid_header(), naxis=2).pixel_to_world(3, 40).icrs
            assert image.sky_position(3, 40) == pytest.approx(
                (whole.ra.deg, whole.dec.deg), abs=1e-9
            )
            compared += 1
    assert compared >= 20


@pytest.mark.parametrize("axes", ["RA-- DEC-", "GLON GLAT", "TLON TLAT", "HPLN HPLT"])
def test_no_frame_fetches_the_earths_rotation(tmp_path, offline, axes):
    cards = {f"CTYPE{n}": f"{axis}-TAN" for n, axis in enumerate(axes.split(), 1)}
    cards |= {"CRVAL1": 10.0, "CRVAL2": 20.0, "DATE-OBS": "2040-01-01"}
    cards["RADESYS"] = "ITRS" if "TLON" in axes else "FK4"
    fits.writeto(path := tmp_path / "a.fits", PIXELS, fits.Header(cards))
    assert (read_image(path).sky_position(0, 0) is None) == (axes[0] in "TH")


@pytest.mark.parametrize("bands", [1, 2, 4, 5])
def test_bands_may_come_last(tmp_path, bands):
    fits.writeto(tmp_path / "a.fits", np.dstack([PIXELS + band for band in range(bands)]))
    image = read_image(tmp_path / "a.fits", plane=bands - 1)
    assert image.planes == bands and (image.pixels == PIXELS + bands - 1).all()


def test_weights_and_masks_are_not_taken_for_the_image(tmp_path):
    planes = [fits.ImageHDU(PIXELS, name=name) for name in ("WHT", "mask", "IMAGE", "MODEL")]
    fits.HDUList([fits.PrimaryHDU(), *planes]).writeto(tmp_path / "a.fits")
    fits.HDUList([fits.PrimaryHDU(), *planes[:2]]).writeto(tmp_path / "b.fits")
    assert [read_image(tmp_path / name).hdu for name in ("a.fits", "b.fits")] == [3, 1]
