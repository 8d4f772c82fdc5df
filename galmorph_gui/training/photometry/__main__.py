"""Rebuild the bundled photometric models, and score them on the `test` split."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from galmorph_gui.classify.photometric import classify_catalogue
from galmorph_gui.photometry.catalogue import read_catalogue
from galmorph_gui.photometry.labels import in_test_split, written_labels
from galmorph_gui.photometry.types import EARLY
from galmorph_gui.progress import Monitor
from galmorph_gui.training import credits
from galmorph_gui.training.evaluation import Trial
from galmorph_gui.training.photometry.pipeline import PhotometryRun
from galmorph_gui.training.photometry.sample import labelled_sample
from galmorph_gui.training.photometry.studies import accuracies
from galmorph_gui.training.saving import finish_bundled
from galmorph_gui.training.settings import PHOTOMETRIC_METHODS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path, help="sdss_gz1.csv")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder of models")
    options = parser.parse_args()
    catalogue = read_catalogue(options.catalogue)
    sample = replace(
        labelled_sample(catalogue), credits=[credits.SDSS_PHOTOMETRY, credits.GALAXY_ZOO_1]
    )
    test = np.flatnonzero(in_test_split(catalogue))
    truth = (written_labels(catalogue)[0][test] != EARLY).astype(int)
    for method in PHOTOMETRIC_METHODS:
        with tempfile.TemporaryDirectory() as scratch:
            # kNN's weights are the data set's own rows.
            folder = Path(scratch) if method == "knn" else options.output / method
            manifest = PhotometryRun(sample, method).train(folder, Monitor())
            p_early = classify_catalogue(catalogue, manifest).p_early[test]
            scores = accuracies(Trial(test, truth, np.c_[p_early, 1 - p_early]))
            metrics = finish_bundled(manifest, scores)
        print(method, *(metrics[name] for name in ("cross_validation", "hold_out", "test_split")))


if __name__ == "__main__":
    main()
