import numpy as np
import pandas as pd
import pytest
from astropy.io import fits

from galmorph_gui import read_image
from galmorph_gui.classify.fields import survey_field
from galmorph_gui.classify.positions import Positions
from galmorph_gui.errors import TableError
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.detection import detect_sources
from galmorph_gui.morphology.simulator import Sersic, simulate

SPIRALS = [(278, 189), (164, 132), (80, 97)]  # of Hickson 88


def test_a_real_field_gives_a_row_and_a_region_for_each_source(galmorph, data, tmp_path):
    path = data / "fits_forms" / "reprojected_sdss_r.fits.bz2"
    (tmp_path / "bad.fits").write_text("<html>")
    done = galmorph("classify", "--field", path, "bad.fits", "--regions", "out.reg")
    *rows, failed = done.rows
    assert done.returncode == 1 and "web page" in failed["error"] and len(rows) > 300
    for place in SPIRALS:
        (row,) = [
            r for r in rows if np.hypot(float(r["x"]) - place[0], float(r["y"]) - place[1]) < 6
        ]
        assert row["label"] == "spiral"
    sky = read_image(path).sky_position(float(row["x"]) - 1, float(row["y"]) - 1)
    assert (float(row["ra"]), float(row["dec"])) == pytest.approx(sky, abs=1e-5)
    assert {(r["label"], r["flags"]) for r in rows if "too-small" in r["flags"]} == {
        ("", "too-small")
    }
    regions = (tmp_path / "out.reg").read_text().splitlines()[1:]
    assert len(regions) == len(rows) and regions[rows.index(row)].startswith(
        f"icrs;circle({sky[0]:.3f}"[:-1]
    )


@pytest.mark.parametrize("unit", [1, 1e-30])
def test_planted_sources_are_found_once_and_noise_not_at_all(unit):
    sky = np.random.default_rng(0).normal(5, 0.05, (400, 500))
    assert len(detect_sources(SkyImage(sky * unit))) == 0
    places = [(100, 100), (118, 104), (350, 300)]
    for x, y in places:
        sky[y - 40 : y + 41, x - 40 : x + 41] += simulate(Sersic(radius=4), size=81, noise=0)
    found = detect_sources(SkyImage(sky * unit))
    assert np.array(sorted(found[:, :2].tolist())) == pytest.approx(np.array(places), abs=1)


def test_positions_in_degrees_sexagesimal_or_pixels(data, saved, tmp_path):
    path = str(data / "fits_forms" / "reprojected_sdss_r.fits.bz2")
    tables = [
        {"ID": ["a", "far"], "RA": [313.14768, 10], "Dec": [-5.7113, 10]},
        {"name": ["a"], "RAJ2000": ["20:52:35.44"], "DEJ2000": ["-05 42 40.7"]},
        {"id": ["a"], "X_IMAGE": [278.3], "Y_IMAGE": [188.7]},
    ]
    for table in tables:
        (source,) = survey_field(path, Positions.read(saved(pd.DataFrame(table)))).sources
        assert source.name == "a" and (source.x, source.y) == pytest.approx((277.3, 187.7), abs=0.2)
        assert read_image(source.path).pixels.shape[0] > 200
    with pytest.raises(TableError, match="“soon” for a position in row 3"):
        Positions.read(saved(pd.DataFrame({"ra": [1, "soon"], "dec": 2})))
    with pytest.raises(TableError, match="beyond 360"):
        Positions.read(saved(pd.DataFrame({"ra": [939.4], "dec": -17})))
    fits.writeto(tmp_path / "blank.fits", np.full((60, 60), np.nan))
    assert survey_field(str(tmp_path / "blank.fits")).sources == []


def test_the_noise_of_a_resampled_jpeg_is_not_taken_for_sources(labelled):
    counts = [
        len(detect_sources(read_image(path))) for path, _ in labelled("gz2", split="val")[:16]
    ]
    assert min(counts) >= 1 and np.median(counts) < 12 and max(counts) < 40


def test_a_comma_in_a_pixel_position_is_not_guessed(tmp_path):
    (table := tmp_path / "a.csv").write_text("x;y\n1,200;15\n")
    with pytest.raises(TableError, match="write 1234"):
        Positions.read(table)
    table.write_text("x;y\n1,200;15,5\n")
    assert Positions.read(table).points.tolist() == [[1.2, 15.5]]
