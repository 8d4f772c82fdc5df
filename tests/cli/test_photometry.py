import csv
import json

import pytest
from astropy.table import Table

from galmorph_gui.cli import main

NEW = [*(f"M_{band}" for band in "ugriz"), "predicted_type", "p_early", "flags", "model", "error"]


def test_rows_come_out_unchanged_with_new_columns(galmorph, data):
    source = data / "photometry" / "as_users_save_them" / "galaxytag.csv"
    done = galmorph("photometry", source)
    given = list(csv.DictReader(source.read_text().splitlines()))
    assert done.returncode == 1 and list(done.rows[0])[98:108] == NEW
    assert [list(row.values())[:98] for row in done.rows] == [list(row.values()) for row in given]
    assert "u=modelMag_u" in done.stderr and "“flags” is kept as “flags_input”" in done.stderr


def test_cuts_formats_and_refusals(sdss, saved, tmp_path, capsys):
    source = saved(sdss.iloc[[*range(200), 0]].rename(columns={"redshift": "zBest"}))
    command = ["photometry", str(source), "--column", "redshift=zBest", "-o"]
    assert main([*command, str(tmp_path / "out.fits"), "--paper-cuts", "--drop-duplicates"]) == 0
    table = Table.read(tmp_path / "out.fits")
    assert table["zBest"].max() < 0.1 and table["objid"][0] == int(sdss["objid"][0])
    assert set(table["diagram_type"]) == {"early", "spiral", "late-spiral"}
    assert "Dropped 1: within 3″" in capsys.readouterr().err
    before = source.read_bytes()
    assert main([*command, str(source)]) == 2 and source.read_bytes() == before
    assert main(["photometry", str(saved(sdss[:0])), "-o", str(tmp_path / "empty.csv")]) == 0


@pytest.mark.parametrize(
    "method", ["naive-bayes", "knn", "logistic", "random-forest", "svm", "mlp", "best"]
)
def test_each_method_trains_and_classifies(sdss, saved, tmp_path, method, monkeypatch):
    monkeypatch.setattr("galmorph_gui.training.photometry.studies.REPEATS", 2)
    table = sdss[:300].assign(expAB_r=[0.2, 0.8, 0.9] * 100, specobjid="<script>")
    source, folder = saved(table), tmp_path / "model"
    command = "train", "photometry", source, "--method", method, "--subset", "expab_r < 0.3"
    assert main([*map(str, command), "-o", str(folder)]) == 0
    metrics = json.loads((folder / "metrics.json").read_text())
    assert 0.82 < metrics["accuracy"] < 1 and metrics["tss"] > 0.6
    assert (
        metrics["hold_out"]["galaxies"] == 60
        and metrics["subsets"]["expab_r < 0.3"]["galaxies"] == 100
    )
    assert metrics["fisher"]["R50/R90"] > 0.3 > metrics["fisher"]["expAB_r"]
    assert sum(each["galaxies"] for each in metrics["by_redshift"]) == 300
    report = (folder / "report.html").read_text("utf-8")
    assert "Learning curve" in report and "&lt;script" in report and "<script" not in report

    assert main(["models", "import", str(folder)]) == 0
    unseen = saved(sdss[300:900], "unseen.csv")
    assert (
        main(["photometry", str(unseen), "--model", "model", "-o", str(tmp_path / "out.csv")]) == 0
    )
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert sum(row["label"] == row["predicted_type"] for row in rows) > 0.84 * 600


def test_labels_that_cannot_teach_are_refused(sdss, saved, tmp_path, capsys):
    def complaint(table):
        assert main(["train", "photometry", str(saved(table)), "-o", str(tmp_path / "m")]) == 2
        return capsys.readouterr().err

    assert "no column “label”" in complaint(sdss.drop(columns="label"))
    assert "neither early nor late: “0”" in complaint(sdss.assign(label="0"))
    assert "split is “test”" in complaint(sdss.assign(split="Test"))
    assert "repeat a galaxy" in complaint(sdss.iloc[list(range(15)) * 20])
