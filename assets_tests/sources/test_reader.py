"""However a table is saved, it reads as the clean one or is refused with its cause."""

import csv
import gzip
import io
from datetime import date

import polars as pl
import pyarrow.csv
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from deception_assets.errors import InputError
from deception_assets.sources import tables
from deception_assets.sources.cells import cast_columns
from deception_assets.sources.pitch_rows import pitches_from_frame, savant_rows
from deception_assets.sources.tables import read_table

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)
SCHEMA = {"name": pl.String(), "game_date": pl.Date(), "speed": pl.Float64(), "id": pl.Int64()}
# Its date and its decimal leave no doubt about the file's conventions.
ANCHOR = ('Peña, José "Pepe"; Jr.', date(2024, 6, 25), 95.25, 660271)
ROWS = st.tuples(
    st.none() | st.sampled_from(["Cease, Dylan", "=1+1", "a;b", "two\nlines", "O'Neill"]),
    st.dates(date(2008, 2, 1), date(2026, 11, 30)),
    st.none() | st.integers(-3_000_000, 3_000_000).map(lambda n: n / 1000),
    st.none() | st.integers(0, 999_999),
)
STYLES = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "point": st.sampled_from(".,"),
        "null": st.sampled_from(["", "null", "NA", "NaN", "#N/A"]),
        "date": st.sampled_from(
            ["%Y-%m-%d", "%m/%d/%Y", "%d/%m/%y", "%d.%m.%Y", "%d-%b-%y", "%Y-%m-%d 00:00:00"]
        ),
        "id": st.sampled_from(["{}", "{}{point}0", " {} "]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "newline": st.sampled_from(["\n", "\r\n"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "case": st.sampled_from([str.lower, str.upper, str.title]),
        "title": st.sampled_from([[], [["My export"], []], [["Pitches", "", "", ""]]]),
        "blank": st.sampled_from([[], [[]], [["", "", "", ""]]]),
        "index": st.booleans(),
        "repeated": st.booleans(),
        "zipped": st.booleans(),
    }
)


def saved(rows, style):
    def cells(name, day, speed, player):
        number = None if speed is None else str(speed).replace(".", style["point"])
        whole = None if player is None else style["id"].format(player, point=style["point"])
        values = [name, day.strftime(style["date"]), number, whole]
        return [style["null"] if value is None else value for value in values]

    lines = [[style["case"](name) for name in SCHEMA], *(cells(*row) for row in rows)]
    lines = [
        [n or ""] * style["index"] + line + line[-1:] * style["repeated"]
        for n, line in enumerate(lines)
    ]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=style["separator"],
        lineterminator=style["newline"],
        quoting=style["quoting"],
    ).writerows(style["title"] + lines[:2] + style["blank"] + lines[2:] + style["blank"])
    content = text.getvalue().encode(style["encoding"])
    return gzip.compress(content) if style["zipped"] else content


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reader") / "table.csv"

    def call(content):
        path.write_bytes(content)
        return cast_columns(read_table(path), SCHEMA, path)

    return call


@seeded
@given(rows=st.lists(ROWS, max_size=6), style=STYLES)
def test_any_ordinary_way_of_saving_reads_the_same(read, rows, style):
    assert read(saved([*rows, ANCHOR], style)).rows() == [*rows, ANCHOR]


@seeded
@given(rows=st.lists(ROWS, min_size=1, max_size=3), style=STYLES)
def test_a_file_in_doubt_is_refused_and_never_misread(read, rows, style):
    try:
        assert read(saved(rows, style)).rows() == rows
    except InputError as error:
        assert " may be " in str(error)


@seeded
@given(style=STYLES, place=st.integers(0, 150), junk=st.binary(max_size=8), cut=st.booleans())
def test_a_damaged_file_never_crashes_the_reader(read, style, place, junk, cut):
    content = saved([ANCHOR] * 2, style)
    try:
        assert read(content[:place] + junk + content[place:] * (not cut)).schema == SCHEMA
    except InputError as error:
        assert "table.csv" in str(error)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"PAR1 and no more", "can't be read"),
        (gzip.compress(b"name,id\n" * 99, mtime=0)[:-12], "can't be read"),
        (b"Title\nname,speed\n\na,1\nb,fast\n", "line 5: speed 'fast' is not a number"),
        (b"name,id\na,1.5\n", "line 2: id '1.5' is not a whole number"),
        (b"name,speed\na,inf\n", "is not a number"),
        (b'name,speed\na,"1,234"\n', "'1,234' may be thousands or a decimal"),
        (b"name,game_date\na,6/4/2025\n", "'6/4/2025' may be day or month first"),
        (b"name,game_date\na,6/13/2025\nb,13/6/2025\n", "line 3: game_date '13/6/2025'"),
        (b"name,speed,id\na,1,2\nb,1", "line 3: 2 values under 3 column names"),
    ],
)
def test_a_refusal_names_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_is_refused_zipped_or_not(read, monkeypatch, pack):
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="over the limit"):
        read(pack(b"name,id\n" + b"a,1\n" * 5000))


def test_thousands_excel_serials_and_joined_exports(read):
    content = b'speed,game_date\n"2,263",45500\nspeed,game_date\n1.5,45501\n'
    assert read(content).select("speed", "game_date").rows() == [
        (2263, date(2024, 7, 27)),
        (1.5, date(2024, 7, 28)),
    ]


def test_each_column_may_have_its_own_decimal_mark():
    frame = pl.DataFrame({"a": ["1,5", "2,125"], "b": ["1.5", "2.125"], "c": ["2.125", "3"]})
    schema = dict.fromkeys("ab", pl.Float64())
    assert cast_columns(frame, schema, "it").rows() == [(1.5, 1.5), (2.125, 2.125)]
    with pytest.raises(InputError, match=r"c '2\.125' may be"):
        cast_columns(frame, schema | {"c": pl.Float64()}, "it")


def test_other_programs_column_names(pitches, tmp_path):
    rows = pitches.head(30)
    names = {
        "game_pk": "game_id", "batter": "batter_id", "pitcher": "pitcher_id", "stand": "bat_side",
        "p_throws": "pitch_hand", "outs_when_up": "outs", "on_1b": "pre_runner_1b_id",
        "at_bat_number": "event_index", "fielder_2": "pos2_person_id", "game_date": "Game Date",
    }  # fmt: skip
    rows.with_columns(pl.col("at_bat_number") - 1).rename(names).write_csv(tmp_path / "r.csv")
    assert_frame_equal(savant_rows(read_table(tmp_path / "r.csv"), "r.csv"), rows)


def test_frames_from_a_notebook(pitches):
    rows = pitches.head(30)
    as_pandas = rows.to_pandas()
    as_pybaseball = as_pandas.convert_dtypes().astype({"game_date": str})
    as_pybaseball["pitcher.1"] = as_pybaseball["pitcher"]
    for frame in (rows, rows.lazy(), as_pandas, as_pybaseball, as_pandas.astype(object)):
        assert_frame_equal(pitches_from_frame(frame), rows)
    with pytest.raises(InputError, match="not list"):
        pitches_from_frame([])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_arrow_gets_no_python_callback_that_could_abort_the_exit(tmp_path, monkeypatch, encoding):
    open_csv, options = pyarrow.csv.open_csv, set()

    def watched(stream, read, parse, convert):
        options.add((read.encoding, parse.invalid_row_handler))
        return open_csv(stream, read, parse, convert)

    monkeypatch.setattr(pyarrow.csv, "open_csv", watched)
    path, text = tmp_path / "short.csv", 'name,a,b\n"Peña\n",1,2\n \nJosé,3,4\n'
    path.write_text(text + "\x1a", encoding)
    assert read_table(path)["name"].str.strip_chars().to_list() == ["Peña", "José"]
    path.write_text(text + "Cut,5", encoding)
    with pytest.raises(InputError, match="2 values under 3 column names"):
        read_table(path)
    assert options == {("utf8", None)}
