"""Tables are found in workbooks, archives and folders, and nothing is passed over in silence."""

import bz2
import tarfile
import zipfile
from xml.sax.saxutils import escape

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.sources.helpers import stored
from deception_assets.catalog.lines import imported_lines
from deception_assets.sources import containers, tables
from deception_assets.store.folder import Store

LINES = [["MLBAMID", "IP", "ERA"], [5, 100.1, 3.5]]


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_workbook(path, sheets):
    """The least that makes an .xlsx file."""

    def cell(value):
        if value is None or isinstance(value, int | float):
            return "<c/>" if value is None else f"<c><v>{value}</v></c>"
        return f'<c t="inlineStr"><is><t>{escape(str(value))}</t></is></c>'

    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed, links, members = "", "", {}
    for n, (name, rows) in enumerate(sheets.items(), 1):
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{kinds}/worksheet" Target="worksheets/{n}.xml"/>'
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        members[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    members["xl/workbook.xml"] = f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>'
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    members["_rels/.rels"] = (
        f'<Relationships><Relationship Id="r" Type="{kinds}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>'
    )
    return write_zip(path, members)


@pytest.fixture
def rows(pitches):
    return pitches.head(30)


def seasons():
    return Store().partitions("mlb", imported_lines)


def test_a_workbooks_sheets_are_each_read_or_named(cli, rows, tmp_path):
    sheets = {
        "Notes": [["Saved by me"]],
        "Pitches": [["A title"], [], rows.columns, *rows.rows()],
        "2022": LINES,
        "Lines": LINES,
        "Empty": [],
    }
    ran = cli("import", write_workbook(tmp_path / "book 2023.xlsx", sheets))
    assert_frame_equal(stored(), rows)
    assert seasons() == ["2022", "2023"]
    assert ran.output.count("Skipped") == 2


def test_a_sheets_error_names_its_row(cli, tmp_path):
    book = write_workbook(tmp_path / "2023.xlsx", {"S": [[], ["Title"], *LINES, [6, 9, "low"]]})
    assert "2023.xlsx, line 5: ERA 'low'" in cli("import", book).output


def test_an_archive_is_read_like_a_folder(cli, rows, tmp_path):
    members = {
        "../../games/one.csv": rows.write_csv(),
        "lines-2023.txt": "MLBAMID\tIP\n5\t9",
        "README.txt": "About these files",
        "chart.png": "",
        "__MACOSX/._one.csv": "\0",
    }
    ran = cli("import", write_zip(tmp_path / "all.zip", members))
    assert_frame_equal(stored(), rows)
    assert seasons() == ["2023"]
    assert all(name in ran.output for name in ("README.txt", "chart.png", "._one.csv"))


def test_every_kind_of_file_in_a_folder_is_read_or_named(cli, rows, tmp_path):
    (folder := tmp_path / "files").mkdir()
    parts = list(rows.iter_slices(6))
    write_zip(folder / "a.csv.zip", {"a.csv": parts[0].write_csv()})
    write_workbook(folder / "b.XLSX", {"S": [rows.columns, *parts[1].rows()]})
    (folder / "c.csv.bz2").write_bytes(bz2.compress(parts[2].write_csv().encode()))
    parts[3].write_ipc(folder / "d.feather")
    parts[4].write_csv(tmp_path / "e.csv")
    with tarfile.open(folder / "e.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "e.csv", "./e.csv")
    (folder / "f.rds").write_bytes(b"X")
    assert "f.rds, which is not CSV" in cli("import", folder).output
    assert_frame_equal(stored(), rows)


def test_unusable_containers_are_refused_with_the_cause(cli, rows, tmp_path, monkeypatch):
    inner = write_zip(tmp_path / "inner.zip", {"a.csv": rows.write_csv()})
    (cut := tmp_path / "cut.zip").write_bytes(inner.read_bytes()[:-40])
    (old := tmp_path / "old.xls").write_bytes(containers.OLD_EXCEL + b"\0" * 600)
    for path, cause in {
        write_zip(tmp_path / "outer.zip", {"inner.zip": inner.read_bytes()}): "inside an archive",
        write_zip(tmp_path / "none.zip", {}): "holds no table",
        cut: "can't be read",
        old: "can't be read",
    }.items():
        ran = cli("import", path)
        assert (ran.status, cause in ran.output) == (2, True), ran.output
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 1000)
    assert "over the limit" in cli("import", inner).output
    assert not Store().root.exists()


@pytest.mark.parametrize(
    ("name", "level", "count"),
    [
        ("savant.xlsx", "mlb", 9),
        ("savant.csv.zip", "mlb", 9),
        ("excel_one_day.csv", "mlb", 9),
        ("wbc.csv", "aaa", 0),
        ("wbc.csv", "mlb", 0),
        ("aaa_with_single_a.csv", "aaa", 9),
    ],
)
def test_real_kinds_of_file_give_their_rows(cli, shared, name, level, count):
    cli("import", shared / "data/failing" / name, "--level", level)
    assert stored(level).height == count


@pytest.mark.parametrize(
    ("name", "month"),
    [("runners_zero", "0[34]"), ("description_spaces", "0[34]"), ("baseballr_shifted", "07")],
)
def test_real_misread_files_equal_savants_own_rows(cli, shared, name, month):
    cli("import", shared / f"data/failing/{name}.csv")
    key = ["game_date", "game_pk", "at_bat_number", "pitch_number"]
    clean = pl.scan_parquet(shared / f"data/pitches/mlb-2024-{month}.parquet")
    clean = clean.join(stored().lazy(), on=key, how="semi").sort(key).collect()
    assert clean.height >= 60
    assert_frame_equal(stored(), clean, check_dtypes=False)
