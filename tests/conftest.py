import csv
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from galmorph_gui.locations import RESOURCES

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where that platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side

DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_make_parametrize_id(val):
    """Bytes may hold the time, and each process must give a test the same name."""
    return "bytes" if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps each test away from the user's own project, settings and models."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GALMORPH_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip(f"the real data are not in {DATA}")
    return DATA


@pytest.fixture(scope="session")
def labelled(data):
    """labelled("gz2", split="val") gives (path, row) for each matching row of its labels.csv."""

    def rows(name, **wanted):
        with (data / name / "labels.csv").open() as file:
            return [
                (str(data / name / row["file"]), row)
                for row in csv.DictReader(file)
                if all(row[column] == value for column, value in wanted.items())
            ]

    return rows


@pytest.fixture
def samples(tmp_path):
    """A copy of the bundled samples: six PNG files and three FITS files."""
    return Path(shutil.copytree(RESOURCES / "samples", tmp_path / "samples"))


@pytest.fixture
def class_folders(labelled, tmp_path):
    """Sixteen real spirals and sixteen ellipticals."""
    for label in ("spiral", "elliptical"):
        (folder := tmp_path / "classes" / label).mkdir(parents=True)
        for path, _ in labelled("gz2", split="train", label=label)[:16]:
            shutil.copyfile(path, folder / Path(path).name)
    return tmp_path / "classes"


@pytest.fixture(scope="session")
def sdss(data):
    """The labelled galaxies outside the test split, as text. Copy it before changing it."""
    import pandas as pd

    table = pd.read_csv(data / "photometry" / "sdss_gz1.csv", dtype=str)
    return table[table["split"] != "test"].reset_index(drop=True)


@pytest.fixture
def saved(tmp_path):
    """Writes a pandas table as CSV, and gives its path."""

    def save(table, name="catalogue.csv", **options):
        table.to_csv(tmp_path / name, index=False, **options)
        return tmp_path / name

    return save


_NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if log := os.environ.get("GALMORPH_TEST_CONNECTIONS"):
            with open(log, "a") as file:
                print(event, arguments, file=file)
            raise OSError("This test is offline.")

sys.addaudithook(refuse)
"""
exec(_NO_NETWORK, {})


@pytest.fixture
def offline(tmp_path_factory, monkeypatch):
    """Fails the test if it, or any Python that it starts, tries to reach the network."""
    folder = tmp_path_factory.mktemp("offline")
    (folder / "sitecustomize.py").write_text(_NO_NETWORK)
    (log := folder / "connections").touch()
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("GALMORPH_TEST_CONNECTIONS", str(log))
    yield
    assert log.read_text() == ""


@pytest.fixture
def galmorph(tmp_path):
    """Runs the real command. The result's `rows` are its standard output, read as CSV."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "galmorph_gui", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", cwd=tmp_path, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        done.rows = list(csv.DictReader(io.StringIO(done.stdout)))
        return done

    return run
