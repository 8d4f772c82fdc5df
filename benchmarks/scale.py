"""Every command on small and large inputs, in processor time: python scale.py [PART…]"""

import bz2
import csv
import gzip
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from astropy.io import fits
from astropy.table import Table
from common import DATA, GALMORPH, IMAGES, large_catalogue, scratch
from PIL import Image

from galmorph_gui import load_model, read_image
from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.library import find_model, list_models
from galmorph_gui.classify.photometric import classify_catalogue
from galmorph_gui.classify.result import result_columns, result_row
from galmorph_gui.photometry.catalogue import read_catalogue
from galmorph_gui.tables.writer import write_table
from galmorph_gui.training.settings import METHODS, PHOTOMETRIC_METHODS

# Linux counts a parent's peak memory as its child's too, so a small process starts each command.
METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, time.perf_counter() - started)
"""


def cost(command, repeats=1):
    """Its processes’ seconds together, the megabytes of the largest, and seconds by the clock."""
    metered = [sys.executable, "-c", METER, *command]
    runs = [subprocess.run(metered, capture_output=True, text=True) for _ in range(repeats)]
    assert not runs[0].returncode, runs[0].stderr
    return np.median([list(map(float, run.stdout.split())) for run in runs], axis=0).tolist()


def python(code, repeats=1):
    return cost([sys.executable, "-c", code], repeats)


def show(command, peer=None):
    seconds, megabytes, _ = cost([*GALMORPH, *command.split()])
    beside = (
        f"; {seconds / peer[0]:.2f} of the peer’s {peer[0]:.2f} s ({peer[1]:.0f} MB)"
        if peer
        else ""
    )
    print(f"{command}: {seconds:.2f} s, {megabytes:.0f} MB{beside}", flush=True)


def seconds_of(work, *arguments, **options):
    started = time.process_time()
    work(*arguments, **options)
    return time.process_time() - started


def one_file():
    shutil.copy(IMAGES[0], "a.jpg")
    shutil.copy(DATA / "fits_forms" / "example_a.fits", "a.fits")
    large_catalogue(Path("a.csv"), 10)
    # Until one of its names is used, skimage.segmentation imports next to nothing.
    bare, whole = (
        python(f"import PIL.Image, onnxruntime, skimage.segmentation as s; {use}", 15)[2]
        for use in ("", "s.watershed")
    )
    print(f"By the clock, the imports take {bare:.3f} s, and {whole:.3f} s with the watershed")
    images = "classify a.jpg", "classify a.fits", "zernike a.jpg", "measure a.fits"
    for command in (*images, "photometry a.csv", "--help"):
        seconds = cost([*GALMORPH, *command.split()], 15)[2]
        print(f"{command}: {seconds:.3f} s; {seconds / bare:.2f} and {seconds / whole:.2f} times")


def many_files():
    """Images too small to judge, which leaves only the cost of handling a file."""
    for count in (10_000, 100_000):
        (folder := Path(f"files-{count}")).mkdir()
        for number, pixels in enumerate(
            np.random.default_rng(0).integers(0, 256, (count, 8, 8), np.uint8)
        ):
            Image.fromarray(pixels).save(folder / f"{number}.png")
        rows = (f"{file},odd\n" for file in folder.iterdir())
        Path("labels.csv").write_text("path,label\n" + "".join(rows))
        peer = python(
            f"import glob, PIL.Image\nfor f in glob.glob('{folder}/*'): PIL.Image.open(f).load()"
        )
        for _ in ("classifying", "recalling"):
            show(f"classify {folder} -o out.csv --project {count}.galmorph", peer)
        show(f"labels import labels.csv --project {count}.galmorph", peer)
        show(f"labels export --project {count}.galmorph", peer)


def collecting():
    """The one process that journals and writes the rows, which limits a cluster."""
    from galmorph_gui.cli import main

    seconds = seconds_of(main, ["classify", *map(str, IMAGES[:1000]), "-o", "out.csv"])
    print(f"The parent process takes {seconds:.2f} ms for each file")


def large_fits():
    """A noisy sky with a real galaxy in its middle."""
    galaxy = np.asarray(Image.open(IMAGES[0]).convert("L"))
    for side in (2560, 8192):
        pixels = np.random.default_rng(0).normal(100, 3, (side, side)).astype(np.int16)
        pixels[side // 2 - 212 :, side // 2 - 212 :][:424, :424] += galaxy
        fits.writeto(plain := Path(f"{side}.fits"), pixels)
        fits.CompImageHDU(pixels).writeto(f"{plain}.fz")
        Path(f"{plain}.gz").write_bytes(gzip.compress(plain.read_bytes(), 1))
        Path(f"{plain}.bz2").write_bytes(bz2.compress(plain.read_bytes()))
        read_image(plain)
        for file in sorted(Path().glob(f"{plain}*")):
            ours, peer = seconds_of(read_image, file), seconds_of(fits.getdata, file, memmap=False)
            print(f"read_image {file}: {ours:.2f} s; {ours / peer:.2f} of astropy’s")
        peer = python(
            "import sep, astropy.io.fits as f\n"
            f"a = f.getdata('{plain}').astype('f4'); sky = sep.Background(a)\n"
            "sep.extract(a - sky, 1.8, err=sky.rms(), minarea=9, clean=False)"
        )
        for command in ("classify", "classify --field", "measure"):
            show(f"{command} {plain}", peer)


def catalogues():
    for rows in (300_000, 3_000_000):
        large_catalogue(Path(f"{rows}.csv"), rows)
        peer = python(f"import pandas; pandas.read_csv('{rows}.csv').to_csv('out.csv')")
        for target in ("out.csv", "out.parquet"):
            show(f"photometry {rows}.csv -o {target}", peer)
        show("photometry out.parquet -o out.fits", peer)


def models():
    """Through the Python names, on the second survey's images."""
    files = sorted((DATA / "decals").rglob("*.jpg"))[:100]
    peer = seconds_of(lambda: [Image.open(file).load() for file in files])
    for manifest in list_models("images"):
        model = load_model(manifest.name)
        model.classify(read_image(files[0]))
        seconds = sum(seconds_of(lambda m, f: m.classify(read_image(f)), model, f) for f in files)
        print(f"{manifest.name}: {seconds * 10:.1f} ms an image; {seconds / peer:.0f} × decoding")
    peer = seconds_of(Table.read, large_catalogue(path := Path("rows.csv"), 100_000))
    catalogue = read_catalogue(path)
    for manifest in list_models("photometry"):
        seconds = seconds_of(classify_catalogue, catalogue, manifest)
        print(f"{manifest.name}: {seconds * 10:.1f} µs a row; {seconds / peer:.2f} of reading it")


def formats():
    """`classify`'s rows, written and read again, against astropy."""
    from galmorph_gui.tables.reader import read_whole

    manifest = find_model()
    results = classify_files(map(str, IMAGES[:100]), manifest)
    rows = [result_row(path, result, manifest) for path, result in results] * 300
    write_table(Path("rows.fits"), columns := result_columns(manifest), rows)
    table = Table.read("rows.fits")
    for suffix in ("csv", "fits", "parquet", "ecsv", "vot"):
        kind = {"format": "votable"} if suffix == "vot" else {}
        writing = seconds_of(write_table, path := Path(f"ours.{suffix}"), columns, rows)
        reading = seconds_of(read_whole, path, {})
        peers = seconds_of(table.write, f"theirs.{suffix}", **kind), seconds_of(Table.read, path)
        print(
            f"{len(rows):,} rows as {suffix}: written in {writing:.2f} s (astropy {peers[0]:.2f}), "
            f"read in {reading:.2f} s (astropy {peers[1]:.2f})"
        )


def training():
    """One split and the final fit, from files to report. Networks get one epoch at 64 pixels."""
    os.environ["OMP_NUM_THREADS"] = "1"  # or the time for which a thread waits would count
    with (DATA / "gz2" / "labels.csv").open() as file:
        known = [r for r in csv.DictReader(file) if r["paper_class"] and r["split"] == "train"]
    for count in (50, 500):
        drawn = np.random.default_rng(0).permutation(known)[:count]
        rows = (f"{DATA / 'gz2' / row['file']},{row['paper_class']}\n" for row in drawn)
        Path(f"{count}.csv").write_text("file,label\n" + "".join(rows))
        for method in METHODS:
            shutil.rmtree("cache", ignore_errors=True)
            options = "--repeats 1 --epochs 1 --image-size 64 --device cpu -o model"
            show(f"train images {count}.csv --method {method} {options}")


def photometric_training():
    for rows in (500, 5000):
        large_catalogue(Path(f"{rows}.csv"), rows)
        for method in PHOTOMETRIC_METHODS:
            show(f"train photometry {rows}.csv --method {method} -o model")


PARTS = (
    one_file,
    many_files,
    collecting,
    large_fits,
    catalogues,
    models,
    formats,
    training,
    photometric_training,
)

if __name__ == "__main__":
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with scratch() as home:
                os.chdir(home)
                part()
