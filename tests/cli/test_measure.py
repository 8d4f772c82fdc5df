import numpy as np
import pytest
from astropy.io import fits
from astropy.table import Table

from galmorph_gui.morphology.shapes.psf import Seeing
from galmorph_gui.morphology.simulator import Sersic, simulate


def test_early_types_are_more_concentrated(galmorph, data, labelled):
    done = galmorph("measure", data / "fits_galaxies", "--seeing", "3px", "--workers", 1)
    assert done.returncode == 0 and len(done.rows) == 19
    types = {path: row["label"] for path, row in labelled("fits_galaxies")}
    for name, gap in (("concentration", 0.5), ("gini", 0.03), ("sersic_index", 0.2)):
        early, late = (
            np.median([float(row[name]) for row in done.rows if types[row["path"]] == kind])
            for kind in ("early", "late")
        )
        assert early > late + gap
    assert not any("stretched" in row["flags"] for row in done.rows)


def test_each_file_gets_values_a_flag_or_an_error(galmorph, tmp_path):
    fits.writeto(tmp_path / "a.fits", simulate(Sersic(3, 12)))
    fits.writeto(tmp_path / "blank.fits", np.zeros((50, 50)))
    (tmp_path / "empty.png").touch()
    done = galmorph("measure", ".", "--seeing", "3px", "--workers", 1)
    galaxy, blank, empty = done.rows
    assert done.returncode == 1
    assert float(galaxy["sersic_index"]) == pytest.approx(3, rel=0.05) and not galaxy["flags"]
    assert (blank["gini"], blank["flags"], blank["error"]) == ("", "blank", "")
    assert (empty["gini"], empty["error"]) == ("", "The file is empty.")


def test_a_psf_need_not_be_centred_or_normalised(galmorph, tmp_path):
    fits.writeto(tmp_path / "a.fits", simulate(Sersic(3, 12)))
    star = 900 * np.pad(Seeing(3, is_in_pixels=True).kernel(None), ((2, 7), (4, 1)))
    fits.writeto(tmp_path / "star.fits", star)
    assert galmorph("measure", "a.fits", "--psf", "star.fits", "-o", "out.ecsv").returncode == 0
    assert Table.read(tmp_path / "out.ecsv")["sersic_index"][0] == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [("--seeing", "0", "not a seeing"), ("--psf", "a.fits", "not a PSF"), ("--psf", "b", "exist")],
)
def test_a_senseless_psf_is_refused(galmorph, tmp_path, option, value, words):
    fits.writeto(tmp_path / "a.fits", np.ones((20, 20)))
    done = galmorph("measure", "a.fits", option, value)
    assert done.returncode == 2 and words in done.stderr and not done.stdout
