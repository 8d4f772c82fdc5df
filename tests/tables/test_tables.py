import gzip
import random

import numpy as np
import pytest
from astropy.table import Table

from galmorph_gui.errors import TableError
from galmorph_gui.tables import delimited, spool
from galmorph_gui.tables.columns import guard_text, unguard_text
from galmorph_gui.tables.reader import read_table
from galmorph_gui.tables.writer import write_table

SUFFIXES = [".csv", ".csv.gz", ".fits", ".vot", ".ecsv", ".parquet"]
COLUMNS = [("path", str), ("dec", float), ("label", str)]
WANTED = {"path": ("path", "file"), "label": ("label",)}
TEXTS = [
    "=SUM(A1)",
    "-2",
    "@a",
    "'=b",
    'say "x", y; z',
    "#1",
    "Ångström <&>",
    "587722983353811088",
    "NA",
]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_text_and_numbers_come_back_across_chunks(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(spool, "_CELLS_PER_CHUNK", 12)
    rows = [(text, -1.5 * n if n else None, text if n else None) for n, text in enumerate(TEXTS)]
    write_table(path := tmp_path / f"table{suffix}", COLUMNS, rows)
    assert read_table(path, WANTED).to_numpy().tolist() == [
        [text, label or ""] for text, _, label in rows
    ]
    table = Table.read(path, **({"format": "ascii.csv"} if ".csv" in suffix else {}))
    assert table.colnames == ["path", "dec", "label"]
    assert np.ma.filled(table["dec"], np.nan).tolist() == pytest.approx(
        [np.nan, *np.arange(1, 9) * -1.5], nan_ok=True
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_table_keeps_its_columns(tmp_path, suffix):
    write_table(path := tmp_path / f"table{suffix}", COLUMNS, [])
    assert read_table(path, WANTED).shape == (0, 2)


def test_a_spreadsheet_sees_no_formula_and_numbers_stay_numbers(tmp_path):
    write_table(path := tmp_path / "table.csv", COLUMNS, [("=1+1", -3.5, "+x")])
    assert path.read_text().splitlines()[1] == "'=1+1,-3.5,'+x"


def test_guarding_can_always_be_undone():
    draw = random.Random(0)
    for _ in range(2000):
        text = "".join(draw.choices("'=+-@\ta", k=draw.randrange(5)))
        assert unguard_text(guard_text(text)) == text
        assert not guard_text(text).startswith(tuple("=+-@\t"))


def test_a_failure_leaves_the_old_table_whole(tmp_path):
    def rows():
        yield "a", 1.0, "b"
        raise OSError(28, "No space left on device")

    (path := tmp_path / "table.csv").write_text("old")
    with pytest.raises(TableError, match="No space"):
        write_table(path, COLUMNS, rows())
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize(
    "content",
    [
        b"path,label\na.jpg,spiral\nb c.jpg,odd\n",
        b"\xef\xbb\xbfPath;LABEL\r\na.jpg;spiral\r\n;\r\n\r\nb c.jpg;odd",
        b"sep=\t\nMy labels, May\n\nlabel\tfile\tsize\nspiral\ta.jpg\t1,5\nodd\tb c.jpg\n",
        b'path, label ,\r"a.jpg", spiral,\rb c.jpg, "odd",,\r',
        b"#Column\n" * 300 + b"\npath\tlabel\n \tmag\n----\t--\na.jpg\tspiral\nb c.jpg\todd\n",
        gzip.compress(b"path,label\na.jpg,spiral\npath,label\nb c.jpg,odd\n"),
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    (path := tmp_path / "labels.txt").write_bytes(content)
    assert read_table(path, WANTED).to_numpy().tolist() == [["a.jpg", "spiral"], ["b c.jpg", "odd"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"path;type\na;b\n", "no column “label”. Its columns are: path, type"),
        (b"path,label,Label\na,b,c\n", "more than one column"),
        (b"path,label\na,b\nc,d,e\n", "line 3"),
        (b'path,label\na,"b\nc,d\n', "line 2"),
        ("path,label\né,b\n".encode("cp1252"), "UTF-8"),
        (b"|path |label |\n|char |char  |\n a.jpg spiral \n", "IPAC"),
        (b"PK\x03\x04", "workbook"),
        (b"PAR1 and no more", "damaged"),
    ],
)
def test_an_unclear_table_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "labels.csv").write_bytes(content)
    with pytest.raises(TableError, match=cause):
        read_table(path, WANTED)


@pytest.mark.parametrize("form", ["BINARY", "FITS"])
def test_a_votable_cannot_fetch_its_rows(tmp_path, form):
    (path := tmp_path / "a.vot").write_text(
        '<VOTABLE version="1.4"><RESOURCE><TABLE><FIELD name="path" datatype="int"/><DATA>'
        f'<{form}><STREAM href="{(tmp_path / "rows").as_uri()}"/></{form}>'
        "</DATA></TABLE></RESOURCE></VOTABLE>"
    )
    with pytest.raises(TableError, match="links to content elsewhere"):
        read_table(path, WANTED)


def test_plain_lines_are_split_as_the_csv_module_splits_them(tmp_path, monkeypatch):
    def outcome(lines_at_once):
        monkeypatch.setattr(delimited, "_PLAIN_LINES_AT_ONCE", lines_at_once)
        try:
            return read_table(path, WANTED).to_dict()
        except TableError as error:
            return str(error)

    draw, path = random.Random(0), tmp_path / "table.csv"
    lines = [
        "a,b",
        " é , \t1 ",
        "x,",
        ",y",
        " , ",
        "",
        "path,label",
        "z",
        "a,b,",
        "1,2,3",
        '"a\n,b",c',
    ]
    for _ in range(60):
        rows = ["path,label", *draw.choices(lines, [9, 9, 9, *[1] * 8], k=8)]
        path.write_bytes(draw.choice(["\n", "\r\n", "\r"]).join(rows).encode())
        assert outcome(2) == outcome(0)
