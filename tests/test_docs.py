import re
from pathlib import Path

from galmorph_gui.classify.prediction import FLAGS
from galmorph_gui.photometry.flags import FLAGS as ROW_FLAGS

ROOT = Path(__file__).parents[1]


def test_the_python_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(
        re.search(r"```python\n(.*?)```", Path("docs/commands.md").read_text("utf-8"), re.DOTALL)[1]
    )
    assert capsys.readouterr().out == "spiral\n"


def test_every_flag_is_explained():
    for name, flags in (("images.md", FLAGS), ("photometry.md", ROW_FLAGS)):
        page = (ROOT / "docs" / name).read_text("utf-8")
        assert [flag for flag in flags if f"| `{flag}` |" not in page] == []


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("models/*/README.md")]:
        for target in re.findall(r"]\(([^)#:]+)[)#]", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
