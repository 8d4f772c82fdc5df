"""The environment that run.py makes."""

import runpy
import shutil
import sys
from pathlib import Path

import pytest

RUNNING = list(sys.version_info[:2])


@pytest.fixture
def script(tmp_path):
    """run.py's names, in a checkout that asks for a version and has a broken environment."""

    def load(major, minor):
        (tmp_path / ".python-version").write_text(f"{major}.{minor}\n")
        (tmp_path / ".venv").mkdir()
        (tmp_path / ".venv" / "installed").touch()
        return runpy.run_path(shutil.copy(Path(__file__).parents[1] / "run.py", tmp_path))

    return load


def test_an_unfit_environment_is_replaced_and_a_fit_one_is_kept(script):
    run = script(*RUNNING)
    stamp = run["VENV"] / "installed"
    run["provide_environment"]()
    assert run["version_of"]([str(run["PYTHON"])]) == RUNNING and not stamp.exists()
    stamp.touch()
    run["provide_environment"]()
    assert stamp.exists()


def test_too_old_a_python_is_refused_and_nothing_is_removed(script):
    run = script(3, 99)
    with pytest.raises(SystemExit, match=r"needs Python 3\.99"):
        run["provide_environment"]()
    assert (run["VENV"] / "installed").exists()
