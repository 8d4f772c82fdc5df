"""Small files that would unpack to too much."""

import bz2
import gzip
import struct
import zipfile

import cv2
import numpy as np
import pyarrow as pa
import pytest
from astropy.io import fits
from pyarrow import parquet

from galmorph_gui import read_image, unpacking
from galmorph_gui.classify.storage import import_model
from galmorph_gui.errors import GalMorphError
from galmorph_gui.tables.reader import read_whole
from galmorph_gui.training.datasets import IN_ZIP, read_address

PACKINGS = [gzip.compress, bz2.compress]


def refused():
    return pytest.raises(GalMorphError, match="would unpack to more than")


@pytest.fixture
def limit(monkeypatch):
    """A megabyte, of which a tenth is held before the rest has been measured."""
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1_000_000)
    monkeypatch.setattr(unpacking, "_HELD_UNMEASURED", 100_000)
    monkeypatch.setattr(unpacking, "_CHUNK", 30_000)


@pytest.mark.parametrize("pack", PACKINGS)
def test_a_packed_table_is_read_whole_up_to_the_limit(limit, tmp_path, pack):
    lines = ["id\n", *(f"{number:09}\n" for number in range(100_000))]
    (path := tmp_path / "table").write_bytes(pack("".join(lines[:-1]).encode()))
    assert read_whole(path, {})["id"].to_pylist() == [line.strip() for line in lines[1:-1]]
    path.write_bytes(pack("".join(lines).encode()))
    with refused():
        read_whole(path, {})


@pytest.mark.parametrize("column", [[0.0] * 300_000, ["x" * 1000] * 2000], ids=["rows", "text"])
def test_parquet(limit, tmp_path, column):
    parquet.write_table(pa.table({"id": column}), path := tmp_path / "table")
    assert path.stat().st_size < 10_000
    with refused():
        read_whole(path, {})


@pytest.mark.parametrize("pack", PACKINGS)
@pytest.mark.parametrize("name", ["hubble_1.png", "simulated_spiral.fits"])
def test_a_packed_image_with_a_long_tail(limit, samples, pack, name):
    (path := samples / "packed").write_bytes(pack((samples / name).read_bytes()))
    assert read_image(path).object_key == read_image(samples / name).object_key
    path.write_bytes(pack((samples / name).read_bytes() + bytes(1_000_000)))
    with refused():
        read_image(path)


def test_a_packed_cube_is_refused_from_its_header(tmp_path):
    header = fits.PrimaryHDU(np.zeros((2, 100, 100))).header
    header["NAXIS3"] = 100_000
    (path := tmp_path / "cube.fits.gz").write_bytes(gzip.compress(header.tostring().encode()))
    with refused():
        read_image(path)


def test_a_cube_is_refused_only_if_its_tiles_are_too_large(limit, tmp_path):
    cube = np.ones((30, 100, 100), np.int32)
    fits.CompImageHDU(cube).writeto(tmp_path / "rows.fz")
    fits.CompImageHDU(cube, tile_shape=cube.shape).writeto(tmp_path / "whole.fz")
    assert read_image(tmp_path / "rows.fz").pixels.sum() == 100 * 100
    with refused():
        read_image(tmp_path / "whole.fz")


def test_a_floating_point_tiff_is_refused_from_its_header(tmp_path):
    content = cv2.imencode(".tiff", np.zeros((7, 7, 3)))[1].tobytes()
    for tag in (256, 257):  # its width and height
        content = content.replace(*(struct.pack("<HHII", tag, 3, 1, side) for side in (7, 30_000)))
    (path := tmp_path / "huge.tiff").write_bytes(content)
    with pytest.raises(GalMorphError, match="30,000 × 30,000"):
        read_image(path)


def test_zipped_models_and_images(limit, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1.jpg", bytes(1_000_001))
    with refused():
        import_model(path)
    with refused():
        read_address(f"{path}{IN_ZIP}1.jpg")
