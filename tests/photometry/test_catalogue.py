import numpy as np
import pandas as pd
import pytest
from astropy.coordinates import SkyCoord
from astropy.table import Table

from galmorph_gui.classify.library import find_model, list_models
from galmorph_gui.classify.photometric import classify_catalogue
from galmorph_gui.errors import ModelError, TableError
from galmorph_gui.photometry.catalogue import read_catalogue
from galmorph_gui.photometry.physics import BANDS
from galmorph_gui.review.annotation import Annotation
from galmorph_gui.review.catalogue_labels import corrections
from galmorph_gui.tables.new_columns import with_columns

EXTINCTIONS = [f"extinction_{band}" for band in BANDS]


@pytest.fixture
def answer(saved):
    def classify(table, overrides=None, model="best", **options):
        catalogue = read_catalogue(saved(table, **options), overrides)
        return pd.DataFrame(
            classify_catalogue(catalogue, find_model(model, "photometry")).columns()
        )

    return classify


@pytest.fixture
def few(sdss):
    return sdss[:40].copy()


def renamed(table, form):
    return table.rename(columns={f"modelMag_{band}": form.format(band) for band in BANDS})


def dereddened(table, form):
    return {
        form.format(b): table[f"modelMag_{b}"].astype(float)
        - table[f"extinction_{b}"].astype(float)
        for b in BANDS
    }


def test_every_way_to_give_the_same_magnitudes_gives_the_same_answer(few, answer):
    bare = few.drop(columns=[f"modelMag_{band}" for band in BANDS])
    decoys = {f"petroMag_{band}": "15" for band in BANDS}
    tables = [
        (few.rename(columns=str.upper), {}),
        (renamed(few, "{}"), {}),
        (few.rename(columns={"redshift": "z"}).assign(**decoys), {}),
        (few.assign(**dict.fromkeys(BANDS, "15")), {}),
        (bare.assign(**dereddened(few, "dered_{}")), {}),
        (few.assign(**dereddened(few, "dered_{}")).drop(columns=EXTINCTIONS), {}),
        (few.drop(columns=EXTINCTIONS[:2] + EXTINCTIONS[3:]), {}),
        (bare.assign(**dereddened(few, "{}0")), {f"dered_{band}": f"{band}0" for band in BANDS}),
        (few.rename(columns={"redshift": "cz/c"}), {"redshift": "CZ/C"}),
        (
            renamed(few, "{}").set_axis(
                [n.replace("redshift", "z") for n in renamed(few, "{}")], axis=1
            ),
            {},
        ),
    ]
    clean = answer(few)
    assert (clean["predicted_type"] == few["label"]).mean() > 0.9
    for table, overrides in tables:
        found = answer(table, overrides)
        assert found["M_u"].tolist() == pytest.approx(clean["M_u"].tolist(), abs=2e-3)
        pd.testing.assert_frame_equal(
            *(t[["predicted_type", "flags", "model"]] for t in (found, clean))
        )


def test_semicolons_decimal_commas_a_title_and_blank_rows(few, answer, tmp_path):
    lines = few.to_csv(index=False, sep=";").replace(".", ",").splitlines()
    (path := tmp_path / "saved.csv").write_text(
        "\n".join(["My galaxies, 2024", "", *lines[:9], ";;", *lines[9:]])
    )
    found = classify_catalogue(read_catalogue(path), find_model("best", "photometry"))
    pd.testing.assert_frame_equal(pd.DataFrame(found.columns()), answer(few))


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("modelMag_u", "-9999"),
        ("modelMag_z", "0"),
        ("modelMag_g", ""),
        ("modelMag_r", "-20.5"),
        ("modelMag_i", "inf"),
        ("petroR90_r", "-9999"),
        ("petroR50_r", "50"),
        ("redshift", "0"),
        ("redshift", "-0.001"),
        ("redshift", "null"),
        ("redshift", "1.2"),
    ],
)
def test_a_bad_value_gives_its_row_a_reason_and_no_label(few, answer, column, value):
    clean = answer(few)
    few.loc[3, column] = value
    found = answer(few)
    assert found["error"][3].startswith(f"{column} is {value or 'empty'}")
    assert found["predicted_type"][3] == "" and found.loc[3, ["p_early", "M_r"]].isna().all()
    pd.testing.assert_frame_equal(found.drop(3), clean.drop(3))


def test_flags(few, answer):
    assert set(answer(renamed(few, "petroMag_{}"))["flags"].str[:21]) == {"substitute-magnitudes"}
    few.loc[0, EXTINCTIONS], few.loc[1, "modelMag_u"] = "", "25"
    few["class"], few["type"] = "GALAXY", "3"
    few.loc[2, "class"], few.loc[3, "class"], few.loc[4, "type"] = "STAR", "qso", "6"
    found = answer(few)
    assert found["flags"][:5].tolist() == ["no-extinction", "out-of-range", *["not-a-galaxy"] * 3]
    assert (found["predicted_type"][:6] != "").tolist() == [True, True, False, False, False, True]
    few.loc[5, "type"] = "-5"  # Hubble stages, in which 6 is a spiral
    assert answer(few)["predicted_type"][4] == few["label"][4]


@pytest.mark.parametrize(
    ("lacks", "model", "accuracy"),
    [
        ([], "best@", 0.965),
        (["redshift"], "best/no-redshift@", 0.96),
        (["petroR90_r"], "best/no-radii@", 0.94),
        (["petroR50_r", "redshift"], "best/colours-only@", 0.93),
    ],
)
def test_a_fallback_answers_and_says_so(sdss, answer, lacks, model, accuracy):
    found = answer(sdss.drop(columns=lacks))
    assert found["model"][0].startswith(model)
    assert (found["predicted_type"] == sdss["label"]).mean() > accuracy


def test_the_bundled_methods(sdss, answer):
    names = [manifest.name for manifest in list_models("photometry")]
    assert names == ["best", "logistic", "mlp", "naive-bayes", "random-forest", "svm"]
    for name in names:
        assert (
            answer(sdss[:500], model=name)["predicted_type"] == sdss["label"][:500]
        ).mean() > 0.85
    with pytest.raises(ModelError, match="no redshifts, which svm needs"):
        answer(sdss[:5].drop(columns="redshift"), model="svm")
    with pytest.raises(ModelError, match="classifies photometry, not images"):
        find_model("best")


def test_late_types_stay_late_where_the_sample_is_mostly_early(sdss, answer):
    far = sdss[sdss["redshift"].astype(float) > 0.15].reset_index()
    assert (far["label"] == "early").mean() > 0.6
    assert (answer(far)["predicted_type"][far["label"] == "late"] == "late").mean() > 0.93


@pytest.mark.parametrize(
    ("name", "typed", "errors", "model"),
    [
        ("galaxytag", 92, 7, "best/no-redshift"),
        ("no_radii", 199, 0, "best/no-radii"),
        ("rounded_ids", 195, 4, "best/no-radii"),
        ("z_is_a_magnitude", 62, 0, "best/no-radii"),
    ],
)
def test_catalogues_as_users_save_them(data, name, typed, errors, model):
    catalogue = read_catalogue(data / "photometry" / "as_users_save_them" / f"{name}.csv")
    answers = classify_catalogue(catalogue, find_model("best", "photometry"))
    assert (np.isfinite(answers.p_early).sum(), (catalogue.errors != "").sum()) == (typed, errors)
    assert answers.model.startswith(model)


def test_what_is_lacking_is_named(data, few, answer):
    with pytest.raises(TableError, match=r"no magnitudes in u, g, r, i, z.*specobjid, objid8"):
        read_catalogue(data / "photometry" / "as_users_save_them" / "skyserver_table1_line.csv")
    with pytest.raises(TableError, match="no magnitudes in z"):  # z is a redshift here
        answer(renamed(few, "{}").drop(columns="z").rename(columns={"redshift": "z"}))
    with pytest.raises(TableError, match="no column “zBest”"):
        answer(few, {"redshift": "zBest"})
    with pytest.raises(TableError, match="more than one column"):
        answer(few.assign(REDSHIFT="0.3"))


def test_an_sdss_fits_table_with_five_bands_in_a_column(few, answer, tmp_path):
    def bands(form):
        return few[[form.format(band) for band in BANDS]].astype("f4").to_numpy()

    radii = {
        f"PETROTH{n}": bands("modelMag_{}") * 0 + few[[f"petroR{n}_r"]].astype("f4").to_numpy()
        for n in (50, 90)
    }
    columns = {"MODELMAG": bands("modelMag_{}"), "EXTINCTION": bands("extinction_{}"), **radii}
    Table(columns | {"Z": few["redshift"].astype(float), "FLAGS": [7] * 40}).write(
        tmp_path / "a.fits"
    )
    found = classify_catalogue(
        read_catalogue(tmp_path / "a.fits"), find_model("best", "photometry")
    )
    assert found.p_early == pytest.approx(answer(few)["p_early"].to_numpy(), abs=1e-3)
    table, renamed = with_columns(found.catalogue.table, found.columns())
    assert renamed == {"FLAGS": "FLAGS_input"} and table.column_names[0] == "MODELMAG"


def test_untidy_classes_substitutes_and_empty_columns(few, answer):
    few["type"], few["class"] = ["6", "-9999", *["3"] * 38], ["b'GALAXY'"] * 39 + ["b'STAR  '"]
    assert np.flatnonzero(answer(few)["flags"] == "not-a-galaxy").tolist() == [0, 39]
    psf = answer(renamed(few, "psfMag_{}"), {band: f"psfMag_{band}" for band in BANDS})
    assert "substitute-magnitudes" in psf["flags"][1]
    assert answer(few.assign(redshift=""))["model"][1].startswith("best/no-redshift")


def test_labels_follow_a_galaxy_however_its_place_is_written(few, saved):
    said = {
        key: Annotation(galaxy_type="early")
        for key in read_catalogue(saved(few)).keys.to_pylist()[::2]
    }
    places = SkyCoord(few["ra"].astype(float), few["dec"].astype(float), unit="deg")
    spelt = np.array([text.split() for text in places.to_string("hmsdms", sep=":", precision=2)])
    for ra, dec in (spelt.T, (few["ra"].astype("f4"), few["dec"].astype("f4"))):
        assert (
            corrections(read_catalogue(saved(few.assign(ra=ra, dec=dec))), said).tolist()
            == ["early", ""] * 20
        )
    blank = few.drop(columns="ra").assign(**{f"modelMag_{band}": "-9999" for band in BANDS})
    assert len(set(read_catalogue(saved(blank)).keys.to_pylist())) == 40
