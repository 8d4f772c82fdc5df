import gzip
import os
import random
import struct
import zlib

import cv2
import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from galmorph_gui import load_model, read_image
from galmorph_gui.errors import ImageError
from galmorph_gui.images.files import find_images
from galmorph_gui.images.sky_image import to_grey
from galmorph_gui.images.stretch import LIMITS, STRETCHES, find_limits, to_levels

RGB = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [
        ("L", "png"),
        ("LA", "png"),
        ("P", "png"),
        ("RGBA", "png"),
        ("CMYK", "tif"),
        ("CMYK", "jpg"),
        ("RGB", "tif"),
    ],
)
def test_every_kind_of_picture_shows_the_same_galaxy(samples, mode, suffix):
    with Image.open(samples / "hubble_1.png") as original:
        oblong = original.crop((0, 8, 96, 88))
    converted = oblong.convert(mode, palette=Image.Palette.ADAPTIVE)
    converted.save(path := samples / f"a.{suffix}", **({"quality": 98} if suffix == "jpg" else {}))
    image = read_image(path)
    assert np.abs(to_grey(image.pixels) - to_grey(np.asarray(oblong))).mean() < 1.5
    assert load_model().classify(image).label == "spiral"


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("shape", [(20, 30), (20, 30, 3)])
def test_sixteen_bits_keep_their_depth(tmp_path, suffix, shape):
    deep = np.random.default_rng(0).integers(0, 65536, shape, np.uint16)
    cv2.imwrite(str(path := tmp_path / f"a.{suffix}"), deep[..., ::-1] if deep.ndim == 3 else deep)
    assert (read_image(path).pixels == deep).all()


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">u2", "i2", "u4"])
@pytest.mark.parametrize("compression", [None, "lzw", "zlib"])
@pytest.mark.parametrize("layout", ["grey", "contig", "separate"])
def test_scientific_tiffs(tmp_path, dtype, compression, layout):
    pixels = RGB[..., 0] if layout == "grey" else RGB
    stored = np.moveaxis(pixels, -1, 0) if layout == "separate" else pixels
    colour = {} if layout == "grey" else {"photometric": "rgb", "planarconfig": layout}
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, stored.astype(dtype), compression=compression, **colour)
    assert (read_image(path).pixels == pixels).all()


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_three_bands_are_colour_even_if_marked_grey(tmp_path, dtype):
    marks = {"photometric": "minisblack", "planarconfig": "contig"}
    tifffile.imwrite(path := tmp_path / "a.tif", RGB.astype(dtype), **marks)
    assert (read_image(path).pixels == RGB).all()


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_a_tiff_in_which_zero_is_white(tmp_path, dtype):
    light = RGB[..., 0].astype(dtype)
    tifffile.imwrite(path := tmp_path / "a.tif", ~light, photometric="miniswhite")
    assert (read_image(path).pixels == light).all()


@pytest.mark.parametrize(("is_preview", "flags"), [(False, ("first-plane",)), (True, ())])
def test_a_stack_of_pages_is_flagged(tmp_path, is_preview, flags):
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as file:
        file.write(RGB[..., 0])
        file.write(RGB[..., 1], subfiletype=int(is_preview))
    image = read_image(path)
    assert image.flags == flags and (image.pixels == RGB[..., 0]).all()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_deep_tiff_is_turned_like_any_other(tmp_path, orientation):
    for dtype in ("u1", "u2"):
        tags = [(274, "H", 1, orientation)]
        tifffile.imwrite(tmp_path / dtype, RGB.astype(dtype), photometric="rgb", extratags=tags)
    assert (read_image(tmp_path / "u2").pixels == read_image(tmp_path / "u1").pixels).all()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_deep_png_is_turned_like_any_other(tmp_path, orientation):
    (exif := Image.Exif())[274] = orientation
    chunk = b"eXIf" + exif.tobytes().removeprefix(b"Exif\0\0")
    chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    for dtype in ("u1", "u2"):
        content = imagecodecs.png_encode(RGB.astype(dtype))
        (tmp_path / dtype).write_bytes(content[:33] + chunk + content[33:])  # after the header
    assert np.array_equal(read_image(tmp_path / "u2").pixels, read_image(tmp_path / "u1").pixels)


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_transparent_deep_pixels_are_black(tmp_path, suffix):
    rgba = np.full((20, 30, 4), 65535, np.uint16)
    rgba[:5, :, 3] = 0
    imagecodecs.imwrite(path := tmp_path / f"a.{suffix}", rgba)
    pixels = read_image(path).pixels
    assert (pixels[:5] == 0).all() and (pixels[5:] == 65535).all()


@pytest.mark.parametrize(
    ("dtype", "shape", "key"),
    [
        ("u2", (5, 6), "d7bed773"),
        ("i2", (5, 6), "6f32a2d1"),
        ("f4", (5, 6), "d7bed773"),
        ("u2", (5, 6, 3), "c2b986ab"),
        ("i2", (5, 6, 3), "c2b986ab"),
        ("f8", (5, 6, 3), "bd268b9f"),
    ],
)
def test_deep_tiffs_keep_the_keys_that_projects_know(tmp_path, dtype, shape, key):
    pixels = np.arange(np.prod(shape), dtype=dtype).reshape(shape)
    tifffile.imwrite(path := tmp_path / "a.tif", pixels, photometric="rgb" if shape[2:] else None)
    assert read_image(path).object_key.startswith(key)


def test_grey_is_the_papers():
    assert to_grey(np.array([[[100, 10, 1]]], np.uint8))[0, 0] == pytest.approx(29.9 + 5.87 + 0.114)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n<!DOCTYPE html><html>404</html>", "web page"),
        (b"ra,dec\n1,2\n", "not a FITS, JPEG, PNG or TIFF"),
        (b"SIMPLE  =                    T", "truncated"),
        (gzip.compress(np.random.default_rng(0).bytes(300))[:100], "truncated"),
        (b"\xff\xd8\xff\xe0", "truncated"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, cause):
    (path := tmp_path / "bad.fits").write_bytes(content)
    with pytest.raises(ImageError, match=cause):
        read_image(path)


@pytest.mark.parametrize("side", [17_000, 100_000])
def test_a_huge_picture_is_refused_from_its_header(samples, side):
    png = bytearray((samples / "hubble_1.png").read_bytes())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (path := samples / "huge.png").write_bytes(png)
    with pytest.raises(ImageError, match="too large"):
        read_image(path)


def test_damage_gives_an_image_or_a_plain_error_and_never_changes_the_file(samples):
    draw = random.Random(0)
    for name in ("a.jpg", "a.tif"):
        Image.fromarray(RGB).save(samples / name)
    originals = [file.read_bytes() for file in sorted(samples.iterdir())]
    refused = 0
    for _ in range(300):
        content = bytearray(draw.choice(originals))
        if draw.random() < 0.5:
            del content[draw.randrange(len(content)) :]
        else:
            content[draw.randrange(min(len(content), 400))] = draw.randrange(256)
        (path := samples / "damaged").write_bytes(content)
        try:
            assert read_image(path).pixels.ndim in (2, 3)
        except ImageError as error:
            refused += 1
            assert str(error).endswith(".") and "\n" not in str(error)
        assert path.read_bytes() == content
    assert refused > 100


def test_finding_is_recursive_ordered_and_ends_on_link_loops(tmp_path):
    for name in ("b.JPG", "a.fits.gz", "deep/c.Fz", "notes.txt", "table.csv.gz", "._b.JPG"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    Image.fromarray(RGB).save(tmp_path / "cutout&ra=1", "JPEG")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    found = [os.path.relpath(path, tmp_path) for path in find_images([str(tmp_path)] * 2)]
    assert found == ["a.fits.gz", "b.JPG", "cutout&ra=1", os.path.join("deep", "c.Fz")]


@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("stretch", STRETCHES)
def test_stretches_rise_from_black_to_white_and_survive_blank_images(stretch, limits):
    ramp = np.linspace(-5, 900, 400).reshape(20, 20)
    levels = to_levels(ramp, find_limits(ramp, limits), STRETCHES[stretch]).ravel().astype(int)
    assert (levels[0], levels[-1]) == (0, 255) and (np.diff(levels) >= 0).all()
    for blank in (np.full((20, 20), np.nan), np.full((20, 20), 7.0)):
        assert not to_levels(blank, find_limits(blank, limits), STRETCHES[stretch]).any()
