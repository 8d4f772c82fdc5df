import multiprocessing
import os
from dataclasses import replace
from functools import partial
from operator import methodcaller

import pytest

from galmorph_gui import load_model, read_image
from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.library import find_model
from galmorph_gui.classify.pool import map_files
from galmorph_gui.classify.worker import Steps
from galmorph_gui.images.files import find_images
from galmorph_gui.progress import Cancelled, Monitor


@pytest.mark.parametrize("task", [partial(eval), Steps([str, partial(eval), int])])
def test_a_crash_costs_only_its_own_file(task):
    # Each "path" is an expression for the worker to evaluate.
    jobs = [str(number) for number in range(40)]
    jobs[7] = jobs[8] = "__import__('os').kill(__import__('os').getpid(), 9)"
    jobs[20] = "1 / 0"
    outcomes = [outcome for _, outcome in map_files(task, jobs, workers=2)]
    assert all("crashed" in str(outcomes[each]) for each in (7, 8))
    assert "ZeroDivisionError" in str(outcomes[20])
    assert [each for each in outcomes if isinstance(each, int)] == sorted(
        set(range(40)) - {7, 8, 20}
    )


def test_cancelling_ends_the_workers():
    monitor = Monitor()
    with pytest.raises(Cancelled):
        for _ in map_files(methodcaller("upper"), iter(lambda: "endless", None), monitor=monitor):
            monitor.cancel.set()
    assert not multiprocessing.active_children()


def test_a_batch_agrees_with_one_image_at_a_time(samples):
    model = load_model()
    for path, result in classify_files(find_images([str(samples)]), model.manifest):
        assert result.prediction == model.classify(read_image(path))


def test_a_file_that_vanishes_gets_an_error(samples):
    paths = list(find_images([str(samples)]))
    os.remove(paths[3])
    errors = [result.error for _, result in classify_files(paths, find_model())]
    assert errors == [None] * 3 + ["The file does not exist."] + [None] * 5


def test_the_journal_forgets_a_changed_file_or_model(samples, tmp_path):
    manifest, paths = find_model(), list(find_images([str(samples)]))
    with Journal(tmp_path / "journal", manifest) as journal:
        first = dict(classify_files(paths, manifest, journal))
    (samples / "hubble_1.png").write_bytes((samples / "hubble_2.png").read_bytes())
    with Journal(tmp_path / "journal", manifest) as journal:
        recalled = [journal.recall(path) for path in paths]
    assert recalled == [None] + [replace(first[path], file_state="") for path in paths[1:]]
    retrained = replace(manifest, stages=[replace(manifest.stages[0], sha256="0")])
    with Journal(tmp_path / "journal", retrained) as journal:
        assert journal.recall(paths[1]) is None
