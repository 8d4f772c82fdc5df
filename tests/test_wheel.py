import os
import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, Path(__file__).parents[1]], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")

    def run(*arguments):
        command = [sys.executable, "-m", "galmorph_gui", *arguments]
        return subprocess.check_output(
            command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True
        )

    assert str(site / "galmorph_gui" / "models" / "galmorph") in run("models")
    assert ",spiral," in run(
        "classify", site / "galmorph_gui" / "resources" / "samples" / "hubble_1.png"
    )
