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


@pytest.mark.skipif(sys.platform != "linux", reason="only there are packages named")
@pytest.mark.parametrize(
    ("programs", "is_named"), [({"apt-get"}, True), ({"apt-get", "cc"}, False)]
)
def test_a_missing_compiler_is_named_with_its_command(
    script, monkeypatch, capsys, programs, is_named
):
    monkeypatch.setattr(shutil, "which", programs.__contains__)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    script(*RUNNING)["provide_compiler"]()
    assert ("apt-get install -y gcc" in capsys.readouterr().err) == is_named
