import csv
import random

import numpy as np
import pytest
from astropy.table import MaskedColumn, Table

from galmorph_gui.tables.reader import read_whole
from galmorph_gui.tables.whole_writer import write_whole

TYPED = [".fits", ".vot", ".ecsv", ".parquet"]
WANTED = {"id": ["id"]}


def converted(source, target):
    write_whole(target, read_whole(source, WANTED))
    return target


def test_csv_cells_come_out_as_they_went_in(tmp_path):
    draw = random.Random(0)
    rows = [["id", "", "id", "=x"]]
    rows += [
        [f"0{n}", *("".join(draw.choices("1.,;\"'=-\né", k=4)) for _ in range(3))]
        for n in range(900)
    ]
    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    with converted(tmp_path / "in.csv", tmp_path / "out.csv").open(
        newline="", encoding="utf-8"
    ) as file:
        assert list(csv.reader(file)) == rows


@pytest.mark.parametrize("suffix", TYPED)
def test_csv_columns_get_the_type_that_loses_nothing(tmp_path, suffix):
    (source := tmp_path / "in.csv").write_text(
        "id;huge;code;size;count;name\n"
        "1237652946916737117;18446744073709551615;007;1,5;1,234;<Å&>\n"
        ";1;12;-2;12;b\n",
        "utf-8",
    )
    options = {"encoding": "utf-8"} if suffix == ".ecsv" else {}
    table = Table.read(out := converted(source, tmp_path / f"out{suffix}"), **options)
    assert read_whole(out, WANTED)["id"].to_pylist() == [1237652946916737117, None]
    assert table["size"].tolist() == [1.5, -2]
    assert [table[name][0] for name in ("huge", "code", "count", "name")] == [
        "18446744073709551615",
        "007",
        "1,234",
        "<Å&>",
    ]


@pytest.mark.parametrize("suffix", TYPED)
def test_a_typed_table_keeps_its_values_gaps_and_units(tmp_path, suffix):
    table = Table(
        {
            "id": MaskedColumn([2**63 - 1, 999999, 5], mask=[0, 0, 1], fill_value=-1),
            "mag": MaskedColumn(np.float32([17.1, 0, 3]), mask=[0, 1, 0], unit="mag"),
            "bands": np.arange(6.0).reshape(3, 2),
            "ok": [True, False, True],
            "name": ["=1+1", "b c", "-"],
        }
    )
    table.write(source := tmp_path / "in.fits")
    out = converted(source, tmp_path / f"out{suffix}")
    assert read_whole(out, WANTED).equals(read_whole(source, WANTED))
    assert read_whole(out, WANTED).schema.field("mag").metadata[b"unit"] == b"mag"
    lines = converted(out, tmp_path / "out.csv").read_text().splitlines()
    assert lines[1:3] == [
        '9223372036854775807,17.1,"[0.0, 1.0]",true,\'=1+1',
        '999999,,"[2.0, 3.0]",false,b c',
    ]


def test_small_integers_and_declinations_keep_their_values(tmp_path):
    Table({"id": np.int8([-3, 1]), "dec": ["-00:36:12", "+1 2"]}).write(
        source := tmp_path / "in.ecsv"
    )
    out = converted(converted(source, tmp_path / "out.fits"), tmp_path / "out.csv")
    assert out.read_text().splitlines()[1:] == ["-3,-00:36:12", "1,+1 2"]
