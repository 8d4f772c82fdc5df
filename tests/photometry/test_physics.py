import json

import numpy as np
import pytest
from astropy.coordinates import SkyCoord
from astropy.cosmology import FlatLambdaCDM

from galmorph_gui.errors import TableError
from galmorph_gui.photometry.catalogue import read_catalogue
from galmorph_gui.photometry.diagram import Boundaries, Corner
from galmorph_gui.photometry.labels import fitted_boundaries
from galmorph_gui.photometry.physics import BANDS, derive, distance_modulus, k_correction
from galmorph_gui.photometry.sample import Cuts
from galmorph_gui.photometry.types import finest_type


def test_the_published_check_values(data):
    folder = data / "photometry"
    known = read_catalogue(folder / "sdss_gz1.csv").quantities
    absolute = [known[f"M_{band}"][0] for band in BANDS]
    assert absolute == pytest.approx([-18.877, -20.085, -20.551, -20.814, -21.005], abs=6e-4)
    assert known["g-i"][0] == pytest.approx(-20.085 + 20.814, abs=1e-3)
    assert known["R50/R90"][0] == pytest.approx(4.11647 / 8.445683)
    for check in json.loads((folder / "k_correction_coefficients.json").read_text())[
        "check_values"
    ]:
        magnitudes = {"g": np.array(check["colour_value"]), "r": np.array(0.0)}
        found = k_correction(check["band"], np.array(check["redshift"]), magnitudes)
        assert found == pytest.approx(check["K"], abs=1e-3)


def test_distances_are_astropys():
    redshifts = 10 ** np.random.default_rng(0).uniform(-5, np.log10(0.5), 300)
    exact = FlatLambdaCDM(71, 0.27).distmod(redshifts).value
    assert distance_modulus(redshifts) == pytest.approx(exact, abs=1e-6)


def test_surface_brightness_is_that_of_the_galaxys_own_size():
    redshift, r50 = np.array([0.02, 0.2]), np.array([6.0, 2.0])
    known = derive(
        {b: np.full(2, 18 - n / 2) for n, b in enumerate(BANDS)}, redshift, (r50, 3 * r50)
    )
    parsecs = r50 * FlatLambdaCDM(71, 0.27).kpc_proper_per_arcmin(redshift).value * 1000 / 60
    expected = known["M_r"] + 2.5 * np.log10(2 * np.pi * parsecs**2) + 21.572
    assert known["surface brightness"] == pytest.approx(expected, abs=1e-3)


def test_each_cut_counts_what_it_drops(sdss, saved):
    table = sdss[:300].copy()
    table.loc[0, "modelMag_u"] = "-9999"
    catalogue = read_catalogue(saved(table))
    is_kept, dropped = Cuts(paper=True).apply(catalogue)
    far = (table["redshift"].astype(float)[1:] >= 0.1).sum()
    assert list(dropped.values())[:2] == [1, far] and sum(dropped.values()) == (~is_kept).sum()
    with pytest.raises(TableError, match="need redshifts"):
        Cuts(paper=True).apply(read_catalogue(saved(table.drop(columns="redshift"))))


@pytest.mark.parametrize("dec", [0, 89.997])
def test_no_close_pair_survives_and_every_galaxy_does(sdss, saved, dec):
    random, table = np.random.default_rng(0), sdss[:200].copy()
    table["ra"] = random.uniform(-1, 1, 200) * (180 if dec else 0.004) % 360
    table["dec"] = dec + random.uniform(-0.003, 0.003, 200)
    table.loc[199, ["ra", "dec"]] = table.loc[0, ["ra", "dec"]]
    is_kept, _ = Cuts(duplicates_within=3).apply(read_catalogue(saved(table)))
    places = SkyCoord(table["ra"], table["dec"], unit="deg")
    is_near = places[:, None].separation(places[is_kept]).arcsec <= 3
    assert is_kept[0] and (is_near[is_kept].sum(axis=1) == 1).all() and is_near.any(axis=1).all()


def test_the_default_boundaries_are_the_fitted_ones(data):
    assert fitted_boundaries(data / "photometry" / "sdss_gz1.csv", {}) == Boundaries()


def test_both_boundaries_are_found_from_three_types(sdss, saved):
    known = read_catalogue(saved(sdss)).quantities
    drawn = Boundaries(Corner(1.1, 0.36), Corner(0.7, 0.45))
    fitted = Boundaries.fit(known, drawn.classify(known))
    assert [*fitted.early, *fitted.late_spiral] == pytest.approx([1.1, 0.36, 0.7, 0.45], abs=0.01)


def test_peoples_words_for_the_types():
    words = [
        "Early-type.",
        "E",
        "S0",
        "SB0",
        " L",
        "edge-on",
        "S0/a",
        "SAB(bc)",
        "Irr",
        "Sdm",
        "1",
        "odd",
    ]
    expected = ["early"] * 4 + ["late"] * 2 + ["spiral"] * 2 + ["late-spiral"] * 2 + [""] * 2
    assert list(map(finest_type, words)) == expected
