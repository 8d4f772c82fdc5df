import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from galmorph_gui.errors import ProjectError
from galmorph_gui.review.annotation import Mark
from galmorph_gui.review.identification import identify, whereabouts
from galmorph_gui.review.project import Project


def labels(project):
    return {key: said.label for key, said in project.annotations().items() if said.label}


def label(project, key, name):
    return project.apply("Label", [Mark(key, project.me, "label", name)])


def test_undo_and_redo_follow_a_simple_model_across_restarts(tmp_path):
    draw, history, at = random.Random(0), [{}], 0
    for _ in range(30):
        with closing(Project(tmp_path / "a.galmorph", "me")) as project:
            for action in draw.choices(["label", "undo", "redo"], k=10):
                if action == "label":
                    label(project, key := draw.choice("abc"), name := draw.choice("xyz"))
                    history[at + 1 :], at = [history[at] | {key: name}], at + 1
                else:
                    target = at + (1 if action == "redo" else -1)
                    assert bool(getattr(project, action)()) == (0 <= target < len(history))
                    at = max(0, min(target, len(history) - 1))
                assert labels(project) == history[at]


# Forks writers, kills each at a random moment, and checks every label that it acknowledged.
KILLER = """
import os, random, sys, time
from pathlib import Path
from galmorph_gui.review.project import Mark, Project

draw, acknowledged = random.Random(0), set()
for attempt in range(300):
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        project = Project(Path(sys.argv[1]), "me")
        for number in range(10**6):
            project.apply("Label", [Mark(f"{attempt}-{number}", "me", "label", "odd")])
            os.write(writing, f"{attempt}-{number} ".encode())
    os.close(writing)
    time.sleep(draw.uniform(0, 0.03))
    os.kill(child, 9)
    assert os.waitpid(child, 0)[1] == 9
    with open(reading) as pipe:
        acknowledged.update(pipe.read().split())
    project = Project(Path(sys.argv[1]), "me")
    assert acknowledged <= {key for key, _ in project.marks()}
    project.close()
print(len(acknowledged))
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs fork and SIGKILL")
def test_no_acknowledged_label_is_lost_in_300_kills(tmp_path):
    assert int(subprocess.check_output([sys.executable, "-c", KILLER, tmp_path / "a.galmorph"])) > 0


def test_two_writers_lose_nothing(tmp_path):
    def write(name):
        with closing(Project(tmp_path / "a.galmorph", name)) as project:
            for number in range(40):
                label(project, str(number), name)

    writers = [threading.Thread(target=write, args=[name]) for name in "ab"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, writers))
    with closing(Project(tmp_path / "a.galmorph", "a")) as project:
        assert [said.labels for said in project.annotations().values()] == [
            {"a": "a", "b": "b"}
        ] * 40


def test_a_conflict_lasts_until_i_decide(tmp_path):
    with closing(Project(tmp_path / "a.galmorph", "me")) as project:
        project.apply(
            "Import", [Mark("k", "one", "label", "odd"), Mark("k", "two", "label", "spiral")]
        )
        said = project.annotations()["k"]
        assert (said.label, said.in_conflict) == (None, True)
        label(project, "k", "odd")
        said = project.annotations()["k"]
        assert (said.label, said.labeller, said.in_conflict) == ("odd", "me", False)


def test_an_object_keeps_its_key_when_moved_and_renamed(samples, tmp_path):
    with closing(Project(tmp_path / "a.galmorph")) as project:
        (key,) = identify(project, [str(samples / "hubble_1.png")]).values()
        moved = str((samples / "hubble_1.png").rename(tmp_path / "renamed.png"))
        assert identify(project, [moved]) == {moved: key}
        assert whereabouts(project, [key])[key].holding == [moved]


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "newer"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not a GalMorph project"),
        (lambda path: path.write_text("my notes\n" * 99), "not a GalMorph project"),
        (lambda path: path.write_text("x"), "not a GalMorph project"),
        (lambda path: os.truncate(path, 9000), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-8192] + b"\xff" * 8192), "damaged"),
    ],
)
def test_a_file_that_is_not_ours_to_open_is_left_untouched(tmp_path, spoil, cause):
    Project(path := tmp_path / "a.galmorph").close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(ProjectError, match=cause):
        Project(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_version_1_project_opens_whole(samples, tmp_path):
    path = shutil.copy(Path(__file__).with_name("version_1.galmorph"), tmp_path)
    files = [str(samples / name) for name in ("hubble_1.png", "simulated_spiral.fits")]
    with closing(Project(Path(path), "first")) as project:
        picture, simulated = identify(project, files).values()
        said = project.annotations()
        assert (said[picture].label, said[picture].tags) == ("spiral", ("lens",))
        assert said[picture].notes == {"first": "=two arms"}
        assert said[simulated].labels == {"first": "ring", "second": "odd"}
        assert project.classes[-1] == ("ring", "R")
        project.redo()
        assert labels(project)[picture] == "odd"
