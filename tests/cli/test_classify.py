import os
import subprocess
import sys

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
        os.path.join("samples", "hubble_1.png"),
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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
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


@pytest.mark.parametrize("output", [[], ["-o", "out.csv"]])
def test_the_collecting_process_needs_no_numpy(samples, tmp_path, output):
    script = "import sys, galmorph_gui.cli as cli; sys.exit(cli.main() or 'numpy' in sys.modules)"
    subprocess.run(
        [sys.executable, "-c", script, "classify", samples, *output], cwd=tmp_path, check=True
    )


def test_messages_are_utf_8_whatever_the_locale(galmorph):
    done = galmorph("classify", "Å✓.png", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Å✓.png does not exist" in done.stderr
