"""Run a frozen program through its main jobs, with no display and no Python."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import tifffile

from galmorph_gui import read_image
from galmorph_gui.locations import RESOURCES

_GALAXY = "u,g,r,i,z,redshift\n19.6,17.7,16.8,16.4,16.1,0.07\n"


def try_out(program: Path, *, with_training: bool) -> None:
    """Raises an error if any job fails."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        environment = {
            k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "DISPLAY"))
        }
        environment |= {"GALMORPH_HOME": scratch, "QT_QPA_PLATFORM": "offscreen"}

        def run(expected: str, *words: str | Path) -> None:
            print("Trying: galmorph", *words, flush=True)
            said = subprocess.check_output(
                [program, *words], env=environment, cwd=home, encoding="utf-8"
            )
            if expected not in said:
                raise RuntimeError(f"“{expected}” is not in its answer:\n{said}")

        samples = sorted((RESOURCES / "samples").iterdir())
        for number, sample in enumerate(samples):
            (folder := home / "classes" / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
            shutil.copy(sample, folder)
        (home / "galaxy.csv").write_text(_GALAXY)
        run(",spiral,", "classify", "classes")
        deep = read_image(samples[0]).pixels.astype("uint16")
        for codec in ("lzw", "zlib", "zstd", "lzma", "packbits"):
            tifffile.imwrite(home / f"{codec}.tif", deep, photometric="rgb", compression=codec)
        run("lzw.tif,,,spiral,", "classify", *(file.name for file in home.glob("*.tif")))
        run("zernike-svm@", "classify", samples[0], "--model", "zernike-svm")
        run("path,id,x,y", "classify", "--field", samples[0])
        run("gini", "measure", samples[-1])
        run("early", "photometry", "galaxy.csv")
        for method in ["zernike-svm", "quick", *["cnn", "galmorph"] * with_training]:
            options = "--method", method, "--repeats", "1", "--epochs", "1", "--image-size", "48"
            run("Accuracy", "train", "images", "classes", *options, "-o", f"my-{method}")
            run(f"my-{method}@", "classify", samples[0], "--model", f"my-{method}")

        print("Trying the window", flush=True)
        with subprocess.Popen(
            [program, "classes", "galaxy.csv"], env=environment, cwd=home
        ) as window:
            deadline = time.monotonic() + 120
            while (
                window.poll() is None
                and time.monotonic() < deadline
                and _results(home) < len(samples)
            ):
                time.sleep(0.5)
            window.terminate()
        if (log := home / "errors.log").exists():
            raise RuntimeError(log.read_text("utf-8"))
        if _results(home) < len(samples):
            raise RuntimeError("The window did not classify the samples.")


def _results(home: Path) -> int:
    project = f"{(home / 'default.galmorph').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(project, uri=True)) as database:
        return int(database.execute("SELECT count(*) FROM results").fetchone()[0])
    return 0
