"""Every command that the manual shows is parsed, and those in its examples are run, offline."""

import argparse
import gzip
import re
import runpy
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from galmorph_gui.cli import main, parse

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/*/README.md")]
TEXT = re.sub(
    r"\\\n|\n {8}(?=\[)", " ", "\n".join(page.read_text("utf-8") for page in sorted(PAGES))
)
EXAMPLES = re.findall(r"(?m)^(?: {4})?((?:galmorph|python|pip) [^#\n]*[^#\s])", TEXT)
MENTIONS = re.findall(r"`((?:galmorph|python|pip) [^`\n]+)`", TEXT)
OURS = r"^(galmorph|python run\.py)(?! test| train-extra)"
PLACEHOLDERS = {
    **dict.fromkeys(["FOLDER", "PATH", "cutouts/"], "samples"),
    **dict.fromkeys(["N", "SPLITS"], "2"),
    "DATA": "classes",
    "CATALOGUE": "sdss.csv",
    "TABLE": "table.csv",
    "FIELD.fits": "samples/simulated_spiral.fits",
    "DIR_OR_ZIP": "DIR",
}


def words(command, *, with_options):
    command = re.sub(r"[][]" if with_options else r"\[.*\]", "", command).replace("…", "")
    method = "logistic" if "photometry" in command else "cnn"
    return [(PLACEHOLDERS | {"M": method}).get(word, word) for word in shlex.split(command)]


def matching(pattern, commands):
    """What follows the pattern in each."""
    found = sorted({re.sub(pattern, "", each) for each in commands if re.search(pattern, each)})
    assert found
    return found


@pytest.mark.parametrize("command", matching(OURS, EXAMPLES))
def test_every_option_exists(command):
    parse(words(command, with_options=True))


def test_commands_that_are_only_mentioned_exist(capsys):
    for command in matching(OURS, MENTIONS):
        with pytest.raises(SystemExit) as stop:
            parse([*words(re.sub(r"\\\|\S+", "", command), with_options=True), "--help"])
        assert stop.value.code == 0
        help_text = capsys.readouterr().out
        assert all(name in help_text for name in re.findall(r"^ [a-z]+|--[a-z-]+", command))


@pytest.fixture
def inputs(data, samples, class_folders, sdss, saved, tmp_path, monkeypatch):
    """Small real files under the names that the manual uses."""
    monkeypatch.chdir(tmp_path)
    saved(sdss[::40], "sdss.csv")
    Path("table.csv").write_text("path,label,x,y\nsamples/hubble_1.png,spiral,100,100\n")
    release = data / "hart16"
    shutil.copyfile(release / "gz2_filename_mapping_excerpt.csv", "gz2_filename_mapping.csv")
    catalogue = (release / "gz2_hart16_excerpt.csv").read_bytes()
    Path("gz2_hart16.csv.gz").write_bytes(gzip.compress(catalogue, 1))
    shutil.make_archive("images_gz2", "zip", release, "images")
    shutil.copytree(ROOT / "tests" / "classify" / "version_1_model", "DIR")
    shutil.copytree("DIR", "TYPES")
    manifest = shutil.copytree("DIR", Path("GATE")) / "model.json"
    renamed = (
        manifest.read_text().replace('"edge-on"', '"galaxy"').replace('"elliptical"', '"star"')
    )
    manifest.write_text(renamed)


def test_the_examples_run(inputs, offline, capfd):
    for command in matching(OURS, EXAMPLES):
        # The window and the cluster have tests of their own.
        if command and "--scheduler" not in command:
            arguments = words(command, with_options=False)
            assert main(arguments) == 0, (command, capfd.readouterr().err)
            assert "-o" not in arguments or Path(arguments[arguments.index("-o") + 1]).exists()


@pytest.mark.parametrize(
    "command", matching(r"^python (?=-m galmorph|build_)", EXAMPLES + MENTIONS)
)
def test_the_recipes_take_their_arguments(command, monkeypatch):
    def stop_after_parsing(parser):
        sys.exit(0 if parser.parse_known_args()[1] == [] else 2)

    name, *arguments = words(command.removeprefix("-m "), with_options=True)
    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", stop_after_parsing)
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    monkeypatch.syspath_prepend(ROOT)
    monkeypatch.delitem(sys.modules, f"{name}.__main__", raising=False)
    with pytest.raises(SystemExit) as stop:
        runpy.run_module(name.removesuffix(".py"), run_name="__main__")
    assert stop.value.code == 0


def test_the_scripts_and_extras_exist():
    for script in matching(r"^python (?=\S+\.py)", EXAMPLES + MENTIONS):
        assert (ROOT / script.split()[0]).is_file(), script
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = ",".join(re.findall(r'"\.\[([\w,]+)]"', TEXT)).split(",")
    assert set(extras) <= project["optional-dependencies"].keys()
