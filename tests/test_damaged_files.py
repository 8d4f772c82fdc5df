"""Damaged copies of good files. GALMORPH_DAMAGED sets how many of each."""

import os
import random
import shutil
import warnings
from contextlib import closing, suppress
from pathlib import Path

import pytest
import tifffile
from astropy.io import fits
from PIL import Image

from galmorph_gui import load_model, read_image, segment
from galmorph_gui.classify.library import find_model
from galmorph_gui.classify.photometric import classify_catalogue
from galmorph_gui.classify.storage import import_model
from galmorph_gui.errors import GalMorphError
from galmorph_gui.locations import RESOURCES
from galmorph_gui.photometry.catalogue import read_catalogue
from galmorph_gui.review.project import Project
from galmorph_gui.tables.reader import read_whole
from galmorph_gui.tables.whole_writer import write_whole

COPIES = int(os.environ.get("GALMORPH_DAMAGED", 25))
TESTS = Path(__file__).parent


def survives(file, use):
    """Each damaged copy gives a result or a plain message, and the whole one a result."""
    whole, draw = file.read_bytes(), random.Random(0)
    use(file)
    for _ in range(COPIES):
        content = bytearray(whole[: draw.randrange(len(whole))] if draw.random() < 0.25 else whole)
        for _ in range(draw.choice([1, 1, 3, 20]) if content else 0):
            at = draw.randrange(min(len(content), draw.choice([300, 6000, len(content)])))
            content[at] = draw.choice([draw.randrange(256), *b"0129-e"])
        file.write_bytes(content)
        with suppress(GalMorphError), warnings.catch_warnings(action="ignore"):
            use(file)


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tiff", ".fits", ".fits.gz", ".fz"])
def test_images(tmp_path, suffix):
    file = tmp_path / f"image{suffix}"
    pixels, header = fits.getdata(RESOURCES / "samples" / "simulated_spiral.fits", header=True)
    if suffix.startswith(".f"):
        (fits.CompImageHDU if suffix == ".fz" else fits.PrimaryHDU)(pixels, header).writeto(file)
    else:
        with Image.open(RESOURCES / "samples" / "hubble_1.png") as picture:
            picture.save(file)
    survives(file, lambda path: segment(read_image(path)))


@pytest.mark.parametrize(
    "form", [{}, {"compression": "lzw"}, {"compression": "zlib", "tile": (32, 32)}]
)
def test_deep_tiffs(tmp_path, form):
    pixels = read_image(RESOURCES / "samples" / "hubble_1.png").pixels.astype("u2")
    tifffile.imwrite(file := tmp_path / "image.tif", pixels, photometric="rgb", **form)
    survives(file, lambda path: segment(read_image(path)))


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".fits", ".vot", ".ecsv", ".parquet"])
def test_catalogues(sdss, saved, tmp_path, suffix):
    write_whole(file := tmp_path / f"table{suffix}", read_whole(saved(sdss[:20]), {"ra": ["ra"]}))
    model = find_model("best", "photometry")
    survives(file, lambda path: classify_catalogue(read_catalogue(path), model).columns())


def test_manifests(tmp_path):
    folder = shutil.copytree(TESTS / "classify" / "version_1_model", tmp_path / "model")
    image = read_image(RESOURCES / "samples" / "hubble_1.png")
    survives(folder / "model.json", lambda path: load_model(path).classify(image))


def test_zipped_models(tmp_path):
    model = TESTS / "classify" / "version_1_model"
    survives(Path(shutil.make_archive(tmp_path / "model", "zip", model)), import_model)


def test_projects(tmp_path):
    def use(path):
        with closing(Project(path, create=False)) as project:
            return project.annotations(), project.classes, project.paths(), project.undo()

    survives(Path(shutil.copy(TESTS / "review" / "version_1.galmorph", tmp_path)), use)
