import os

import pytest


@pytest.fixture
def imported(galmorph, tmp_path):
    def run(content, *options, name="labels.csv"):
        (tmp_path / name).write_bytes(content.encode())
        return galmorph("labels", "import", name, "--project", "p.galmorph", *options)

    return run


@pytest.fixture
def exported(galmorph):
    def run(*columns):
        rows = galmorph("labels", "export", "--project", "p.galmorph").rows
        return [(os.path.basename(row["path"]), *map(row.get, columns)) for row in rows]

    return run


def test_an_untidy_table_with_bare_names_and_foreign_paths(samples, imported, exported):
    done = imported(
        "\ufeffFile;LABEL;Note\r\nHUBBLE_1.PNG;Spiral ;-faint\r\n;;\r\n"
        "C:\\data\\hubble_3.png;Edge on;\r\nhubble_4;Lens;\r\ngone.png;odd;\r\n"
    )
    assert done.returncode == 1
    assert (
        "Row 6: gone.png: The file was not found." in done.stderr
        and "New classes: Lens" in done.stderr
    )
    assert exported("label", "note") == [
        ("hubble_1.png", "spiral", "'-faint"),
        ("hubble_3.png", "edge-on", ""),
        ("hubble_4.png", "Lens", ""),
    ]


@pytest.mark.parametrize("suffix", ["csv", "fits", "vot", "ecsv", "parquet"])
def test_an_export_imports_unchanged(galmorph, samples, imported, suffix):
    imported('path,label,note,labeller,tags\nhubble_1.png,odd,"=A1, ""é""",@first,lens;ring\n')
    galmorph("labels", "export", "--project", "p.galmorph", "-o", f"out.{suffix}")
    assert galmorph("labels", "import", f"out.{suffix}").returncode == 0
    (copy,), (original,) = (
        galmorph("labels", "export", *more).rows for more in ([], ["--project", "p.galmorph"])
    )
    assert copy | {"time": ""} == original | {"time": ""}
    assert (copy["note"], copy["labeller"], copy["tags"]) == ('\'=A1, "é"', "'@first", "lens;ring")


def test_a_colleagues_labels_show_agreement_and_replace_nothing(samples, imported, exported):
    table = "path,label\nhubble_1.png,spiral\nhubble_2.png,odd\nhubble_3.png,odd\nhubble_4.png,{}\n"
    imported(table.format("odd"), "--labeller", "first")
    done = imported(table.format("spiral"), "--labeller", "second")
    assert "3 of 4 agree (Cohen’s κ = 0.50)" in done.stderr and "Conflicts: 1" in done.stderr
    assert exported("labeller", "label")[-2:] == [
        ("hubble_4.png", "first", "odd"),
        ("hubble_4.png", "second", "spiral"),
    ]


def test_the_same_labeller_is_overwritten_only_on_request(samples, imported, exported):
    imported("path,label\nhubble_1.png,spiral\n")
    done = imported("path,label,labeller\nhubble_1.png,odd,LABELS.CSV\n")
    assert done.returncode == 1 and "conflict" in done.stderr
    assert exported("label") == [("hubble_1.png", "spiral")]
    assert imported("path,label\nhubble_1.png,odd\n", "--overwrite").returncode == 0
    assert exported("label") == [("hubble_1.png", "odd")]


def test_an_ambiguous_name_is_not_guessed(samples, tmp_path, imported):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "hubble_1.png").write_bytes((samples / "hubble_2.png").read_bytes())
    done = imported("path,label\nhubble_1.png,odd\n")
    assert done.returncode == 2 and "ambiguous" in done.stderr


def test_labels_follow_a_moved_folder_and_survive_classifying(
    galmorph, samples, imported, tmp_path
):
    imported("path,label\nhubble_1.png,odd\n")
    samples.rename(tmp_path / "moved")
    assert galmorph("classify", "moved", "--project", "p.galmorph").rows[0]["label"] == "spiral"
    (row,) = galmorph("labels", "export", "--project", "p.galmorph").rows
    assert (row["path"], row["label"]) == (str(tmp_path / "moved" / "hubble_1.png"), "odd")


def test_exporting_a_missing_project_makes_none(galmorph, tmp_path):
    assert galmorph("labels", "export", "--project", "typo.galmorph").returncode == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("missing", ["empty/hubble_1.png", "D:/away/hubble_1.png"])
def test_a_missing_file_is_not_taken_for_its_namesake(
    samples, tmp_path, imported, exported, missing
):
    (tmp_path / "empty").mkdir()
    done = imported(f"path,label\n{missing},odd\nD:/samples/hubble_2.png,odd\n")
    assert "Row 2" in done.stderr and exported() == [("hubble_2.png",)]


def test_a_catalogues_model_labels_are_not_imported_as_a_persons(samples, imported, exported):
    imported("path,label,person_label\nhubble_1.png,odd,odd\nhubble_2.png,elliptical,\n")
    assert exported("label") == [("hubble_1.png", "odd")]


def test_an_overwritten_file_does_not_inherit_the_label(samples, imported, exported):
    imported("path,label\nhubble_1.png,odd\n")
    (samples / "hubble_1.png").write_bytes((samples / "hubble_2.png").read_bytes())
    for _ in range(2):
        assert exported("label", "replaced_file") == [("", "odd", str(samples / "hubble_1.png"))]
