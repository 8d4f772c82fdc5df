"""Kills, full disks, read-only folders and files that vanish."""

import csv
import ctypes
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from astropy.table import Table

from galmorph_gui.classify.worker import Worker
from galmorph_gui.cli import main
from galmorph_gui.errors import ProjectError
from galmorph_gui.locations import BUNDLED_MODELS
from galmorph_gui.progress import Monitor
from galmorph_gui.review.project import Mark, Project
from galmorph_gui.training.datasets import from_class_folders
from galmorph_gui.training.pipeline import Run
from galmorph_gui.training.settings import Settings

resource = pytest.importorskip("resource", reason="needs Unix's limits and signals")
GALMORPH = [sys.executable, "-m", "galmorph_gui"]
WRITERS = [
    "zernike samples/hubble_1.png -o out/old.csv",
    "photometry catalogue.csv -o out/old.csv",
    "photometry catalogue.csv -o out/new.parquet",
    "labels import labels.csv --project out/old.galmorph",
    "train photometry catalogue.csv --method naive-bayes -o out/model",
]


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Python would keep a cached module that a limit on file sizes had cut short."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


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


@pytest.fixture
def out(samples, sdss, saved, tmp_path, monkeypatch):
    """The folder that WRITERS write to, with an earlier table, project and model."""
    monkeypatch.chdir(tmp_path)
    saved(sdss[::40])
    Path("labels.csv").write_text("path,label\nsamples/hubble_1.png,odd\n")
    shutil.copytree(BUNDLED_MODELS / "logistic", "out/model")
    Path("out/old.csv").write_text("old")
    Project(Path("out/old.galmorph")).close()
    return Path("out")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_changes_nothing(out, capsys, command):
    before = contents(out)
    with files_limited_to(4000):  # which a model's weights fit in, and its report does not
        assert main(command.split()) == 2
    assert "galmorph: out/" in capsys.readouterr().err.replace(f"{Path.cwd()}/", "")
    assert contents(out) == before
    assert main(command.split()) == 0 and contents(out) != before


def test_a_model_that_does_not_fit_leaves_nothing_in_the_library(home, capsys):
    with files_limited_to(4000):
        assert main(["models", "import", str(BUNDLED_MODELS / "svm")]) == 2
    assert list((home / "models").iterdir()) == []


def test_a_project_refuses_a_step_that_does_not_fit_and_goes_on(tmp_path):
    with closing(Project(tmp_path / "a.galmorph", "me")) as project:
        project.apply("Label", [Mark("first", "me", "label", "odd")])
        with (
            files_limited_to(100_000),
            pytest.raises(ProjectError, match="cannot be read or saved"),
        ):
            project.apply("Label", [Mark(str(n), "me", "label", "odd") for n in range(5000)])
        project.apply("Label", [Mark("last", "me", "label", "odd")])
    with closing(Project(tmp_path / "a.galmorph", "me")) as project:
        assert list(project.annotations()) == ["first", "last"]
        assert [project.undo().object_keys for _ in range(2)] == [["last"], ["first"]]


def obey_permissions():
    """Even as root: PR_CAPBSET_DROP of CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(24, 1)


@pytest.mark.parametrize(
    "command",
    ["classify samples -o out/old.csv", "classify samples --regions out/a.reg", *WRITERS[2:]],
)
def test_a_read_only_folder_is_named(out, galmorph, command):
    before = contents(out)
    for folder in (out, out / "model"):
        folder.chmod(0o555)
    done = galmorph(*command.split(), preexec_fn=obey_permissions)
    assert (done.returncode, done.stdout) == (2, "") and contents(out) == before
    assert "galmorph: out/" in done.stderr.replace(f"{Path.cwd()}/", "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_batch_cleanly(data, tmp_path, number):
    command = [*GALMORPH, "classify", data / "gz2" / "images", "-o", "out.csv", "--workers", "1"]
    journal = tmp_path / ".out.csv.journal"
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, process_group=0) as run:
        while not saved_rows(journal) and run.poll() is None:
            time.sleep(0.02)
        os.killpg(run.pid, number)
        said = run.stderr.read().decode()
    assert run.returncode == 128 + number and "Traceback" not in said
    assert said.endswith("stopped. Add --resume to go on from here.\n")
    assert list(tmp_path.iterdir()) == [journal] and saved_rows(journal)


def test_workers_do_not_outlive_a_killed_batch(data):
    command = [*GALMORPH, "classify", data / "gz2" / "images", "--workers", "3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.readline()
        run.kill()
        _, said = run.communicate(timeout=60)  # the pipes stay open while any worker lives
    assert b"Traceback" not in said


def test_ctrl_c_does_not_reach_a_worker_that_is_starting():
    worker = Worker(os.path.basename)
    for _ in range(20):
        os.kill(worker.process.pid, signal.SIGINT)
        time.sleep(0.005)
    assert worker.call("a/b") == "b"
    worker.stop()


def test_a_signal_stops_training_and_keeps_the_earlier_model(out):
    before, command = contents(out), "train photometry catalogue.csv -o out/model"
    with subprocess.Popen([*GALMORPH, *command.split()], stderr=subprocess.PIPE) as run:
        next(line for line in run.stderr if line.startswith(b"Galaxies"))
        run.terminate()
        assert run.stderr.read().endswith(b"galmorph: stopped.\n")
    assert run.returncode == 128 + signal.SIGTERM and contents(out) == before


def test_training_goes_on_when_its_images_vanish(class_folders, tmp_path):
    shutil.move(
        next(class_folders.glob("spiral/*")), class_folders / "elliptical"
    )  # for the report
    run = Run([from_class_folders(class_folders)], Settings(repeats=4))
    next(class_folders.glob("spiral/*")).unlink()
    notes = []

    def vanish(note):
        notes.append(note)
        shutil.rmtree(class_folders)

    assert run.train(tmp_path / "m", Monitor(on_note=vanish)).training_data.startswith("31 images")
    assert notes == ["Left out 1 because they cannot be read."]
