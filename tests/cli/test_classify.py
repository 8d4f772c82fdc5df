import csv
import os
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import numpy as np
import pytest
from astropy.table import Table
from PIL import Image

from galmorph_gui import zernike_moments


def test_a_folder_gives_the_documented_columns(galmorph, samples):
    done = galmorph("classify", "samples")
    assert done.returncode == 0 and len(done.rows) == 9
    first = done.rows[0]
    assert " ".join(name for name in first if not name.startswith("vote_")) == (
        "path ra dec label confidence p_spiral p_elliptical p_edge_on p_odd p_non_galaxy "
        "shape flags model error"
    )
    assert (first["path"], first["label"], first["shape"]) == (
        "samples/hubble_1.png",
        "spiral",
        "spiral",
    )
    assert first["confidence"] == first["p_spiral"] and first["model"].startswith("galmorph@")


def test_bad_files_cost_their_own_rows(galmorph, data):
    done = galmorph("classify", data / "fits_forms", "nowhere.fits")
    rows = {os.path.basename(row["path"]): row for row in done.rows}
    assert done.returncode == 1 and len(rows) == 26
    assert {name for name, row in rows.items() if row["error"]} == {
        "tb.fits",
        "example_incomplete.fits",
        "nowhere.fits",
    }
    assert (rows["fixed-1890.fits"]["label"], rows["fixed-1890.fits"]["flags"]) == ("", "blank")
    assert float(rows["example_a.fits"]["ra"]) == pytest.approx(146.7142, abs=1e-3)


def test_any_file_name_gives_a_valid_table(galmorph, samples):
    os.rename(samples / "hubble_1.png", os.fsencode(samples) + b"/caf\xe9\n.png")
    assert galmorph("classify", "samples").rows[0]["path"] == "samples/caf\\xe9\n.png"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "does not exist"),
        (["empty"], "no FITS, JPEG"),
        (["samples", "--model", "nobody"], "no model"),
        (["samples", "-o", "out.xlsx"], "must end in"),
        (["samples", "-o", "no/out.csv"], "does not exist"),
        (["samples", "-o", "samples/simulated_spiral.fits"], "never overwritten"),
        (["samples", "--resume"], "needs -o"),
        (["samples", "--workers", "0"], "between 1"),
    ],
)
def test_when_nothing_can_be_done(galmorph, samples, tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    done = galmorph("classify", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_a_fits_table_beside_the_images_is_not_read_as_one(galmorph, samples):
    for _ in range(2):
        assert galmorph("classify", "samples", "-o", "samples/out.fits").returncode == 0
    assert len(Table.read(samples / "out.fits")) == 9


def saved_rows(journal):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{journal}?mode=rw", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


def test_resuming_after_a_kill_does_only_the_rest(galmorph, data, tmp_path):
    images, out, journal = (
        data / "hart16" / "images",
        tmp_path / "out.csv",
        tmp_path / ".out.csv.journal",
    )
    out.write_text("old")
    command = [
        sys.executable,
        "-m",
        "galmorph_gui",
        "classify",
        images,
        "-o",
        out,
        "--workers",
        "1",
    ]
    with subprocess.Popen(command) as process:
        while saved_rows(journal) < 10 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    saved = saved_rows(journal)
    assert out.read_text() == "old" and 10 <= saved < 263
    # Give the saved rows a position, which shows that they are not computed again.
    with closing(sqlite3.connect(journal)) as database, database:
        database.execute("UPDATE results SET result = json_set(result, '$[1]', 7.0)")
    assert galmorph("classify", images, "-o", out, "--resume").returncode == 0
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [row["ra"] for row in rows] == ["7.0"] * saved + [""] * (263 - saved)
    assert [row | {"ra": ""} for row in rows] == galmorph("classify", images).rows


def test_resuming_after_a_full_disk(galmorph, data, tmp_path):
    arguments = "classify", data / "hart16" / "images", "-o", "out.csv"
    done = galmorph(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2)
    )
    assert done.returncode == 2 and not (tmp_path / "out.csv").exists()
    assert saved_rows(tmp_path / ".out.csv.journal") > 0
    assert galmorph(*arguments, "--resume").returncode == 0
    assert len(Table.read(tmp_path / "out.csv")) == 263


def test_zernike_gives_a_row_of_magnitudes(galmorph, samples):
    done = galmorph("zernike", "samples")
    names = [name for name in done.rows[0] if name.startswith("Z_")]
    assert (len(done.rows), len(names), names[:3], names[-1]) == (
        9,
        1081,
        ["Z_0_0", "Z_1_-1", "Z_1_1"],
        "Z_45_45",
    )


def test_zernike_of_the_whole_frame_is_the_python_functions(galmorph, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (200, 200), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    (row,) = galmorph("zernike", "a.png", "--whole-frame", "--order", "4").rows
    values = [float(value) for name, value in row.items() if name.startswith("Z_")]
    assert values == pytest.approx(np.abs(zernike_moments(pixels, 4)), rel=1e-3)


def test_zernike_writes_every_format(galmorph, samples, tmp_path):
    for name in ("z.fits", "z.vot", "z.ecsv", "z.parquet"):
        assert galmorph("zernike", "samples/hubble_1.png", "-o", name).returncode == 0
    (expected,) = galmorph("zernike", "samples/hubble_1.png").rows
    assert Table.read(tmp_path / "z.parquet")["Z_45_-45"][0] == pytest.approx(
        float(expected["Z_45_-45"])
    )
    assert Table.read(tmp_path / "z.fits", hdu=2)["Z_45_45"][0] == pytest.approx(
        float(expected["Z_45_45"])
    )


def test_models_lists_the_default_first(galmorph):
    assert galmorph("models").stdout.startswith("galmorph (default)")


@pytest.mark.parametrize(
    "command", ["classify samples", "zernike samples", "models", "labels export"]
)
def test_commands_import_neither_qt_nor_torch(galmorph, samples, command):
    imports = galmorph(*command.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "galmorph_gui.cli" in imports and "PySide6" not in imports and "torch" not in imports
