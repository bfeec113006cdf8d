import base64
import csv
import json
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import build_all
from assets_tests.forecast import league as planted
from assets_tests.report.conftest import NAMES, SEASON, read
from deception_assets import catalog
from deception_assets.api import Analysis
from deception_assets.catalog.lines import official_lines
from deception_assets.forecast.columns import OFFICIAL, shaped
from deception_assets.pitches.names import first_name_first
from deception_assets.questions.selection import DETAILS
from deception_assets.report.boards import BOARDS
from deception_assets.report.export import write_table
from deception_assets.store.folder import Store


def body(output):
    """The lines of the printed table."""
    lines = output.splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("───")) + 1
    return lines[start : lines.index("", start)]


@pytest.mark.parametrize("name", BOARDS)
def test_a_board_prints_all_its_columns_and_says_where_they_come_from(cli, named, name):
    stored = {column.name for column in catalog.find(BOARDS[name].asset).columns}
    assert set(BOARDS[name].names(wide=True)) <= stored | set(DETAILS)
    if name in ("call_ups", "mlb_scale_arsenals"):  # test_triple_a.py has rows for these
        return
    status, output = cli("show", name, "--season", SEASON)
    assert status == 0 and body(output)
    assert max(map(len, output.splitlines())) <= 100 and "No room" not in output
    for words in ("MLB 2025", "2025-05-11", "SIMULATED"):
        assert words in output
    of_habits = ("leaderboard", "pitchers", "appearances", "splits", "catchers", "pitch_scores")
    assert ("pooled model" in output) == (name in of_habits)
    assert ("calibrated on stored MLB 202" in output) == (name != "pitches")


@pytest.mark.parametrize("name", ["pitchers", "pitch_types", "outing_grades", "whiff_forecasts"])
def test_any_table_of_pitchers_takes_a_minimum_of_innings(cli, named, tmp_path, name):
    seasons = read(named, "leaderboard")
    enough = set(seasons.filter(pl.col("ip") >= 30)["pitcher_id"])
    assert cli("show", name, "--min-ip", 30, "--out", tmp_path / "t.parquet").status == 0
    assert set(pl.read_parquet(tmp_path / "t.parquet")["pitcher_id"]) == enough
    assert 0 < len(enough) < seasons.height and cli("show", name, "--min-ip", 30).status == 0


def test_low_and_high_say_what_they_are_the_ends_of(cli, named):
    assert "ends of the 80% interval of Forecast." in cli("show", "forecasts").output
    both = cli("show", "leaderboard", "--columns", "deception_plus_low,era_forecast_low").output
    assert "Deception+ low" in both and "Forecast low" in both


def test_a_board_shows_no_era_estimate_below_zero_and_its_file_keeps_it():
    # Three strikeouts in one inning are a FIP of 6 less than its constant, which is about 3.
    perfect = {"outs": 3, "batters_faced": 3, "strikeouts": 3, "walks": 0, "hit_batters": 0}
    perfect |= {"home_runs": 0, "hits": 0, "earned_runs": 0, "games": 1, "games_started": 0}
    analysis, league = Analysis(), planted.official(2019)
    lines = league.update(pl.DataFrame({"pitcher_id": 1, **perfect}), on="pitcher_id")
    analysis.store.put("mlb", official_lines, "2019", shaped(lines, OFFICIAL))
    found = analysis.show("forecasts", name="1", columns=("pitcher_name", "fip", "ip"))
    assert found.rows.select("fip", "ip").rows() == [(None, 1)]
    assert found.table().collect()["fip"].item() < -2


def test_jr_is_a_first_name_unless_it_follows_a_whole_name():
    names = pl.lit(pl.Series(["Ritchie, JR", "Bobby Witt, Jr.", "Leiter Jr., Mark"]))
    turned = pl.select(first_name_first(names)).to_series().to_list()
    assert turned == ["JR Ritchie", "Bobby Witt, Jr.", "Mark Leiter Jr."]


def test_every_asset_prints_and_exports_under_its_own_name(cli, named, tmp_path):
    plan = catalog.plan(Store(named), "mlb")
    for name in (name for name, table in catalog.tables().items() if plan.built(table)):
        assert cli("show", name, "--top", 2).status == 0, name
        assert cli("show", name, "--top", 2, "--out", tmp_path / "t.csv").status == 0, name


def test_a_board_lists_the_qualified_best_first(cli, named):
    rows = read(named, "pitcher_seasons").filter(pl.col("n_pitches_test") >= 200, role="reliever")
    best = sorted(rows.to_dicts(), key=lambda row: -row["deception_plus"])[:5]
    output = cli("show", "pitchers", "--role", "Reliever", "--top", 5).output
    for line, row in zip(body(output), best, strict=True):
        assert line.startswith(row["pitcher_name"]) and f"{row['deception_plus']:.1f}" in line
    assert f"5 of {rows.height} rows with 200+ pitches" in output and "Reliability at" in output


@pytest.mark.parametrize(("board", "sign"), [("sell_high", 1), ("buy_low", -1)])
def test_trade_boards_lead_with_the_most_luck(cli, named, board, sign):
    rest = read(named, "rest_of_season")  # since the season is under way
    rows = rest.filter(pl.col("ip") >= 20, trade=board.replace("_", " "))
    output = cli("show", board, "--min-ip", 20).output
    assert f"{sign * (sign * rows['luck']).max():+.2f}" in body(output)[0]


@pytest.mark.parametrize(
    ("name", "asset"),
    [("pitchers", "pitcher_seasons"), ("appearances", "scored_appearances"),
     ("pitches", "raw_pitches"), ("best_pitches", "best_pitches")],
)  # fmt: skip
def test_out_writes_the_whole_table_labelled(cli, named, tmp_path, name, asset):
    assert cli("show", name, "--season", SEASON, "--out", tmp_path / "t.parquet").status == 0
    models = {} if name == "pitches" else {"calibration": pl.lit("stored MLB 2024")}
    whole = read(named, asset).with_columns(**models, simulated=True)
    assert_frame_equal(pl.read_parquet(tmp_path / "t.parquet"), whole, check_row_order=False)


def test_filters_reach_a_table_that_lacks_their_columns(cli, named, tmp_path):
    him = read(named, "pitcher_seasons").row(
        by_predicate=pl.col("pitcher_name") == NAMES[2], named=True
    )
    his = read(named, "pitch_grades").filter(pitcher_id=him["pitcher_id"])
    day, kind = his.select("game_date", "pitch_type").row(0)
    cli(
        "show", "pitch_grades", "--date", day, "--pitch-type", kind.lower(), "--name", "MUNOZ and",
        "--team", him["team"], "--hand", him["p_throws"], "--role", him["role"],
        "--sort", "speed", "--ascending", "--out", tmp_path / "t.parquet",
    )  # fmt: skip
    wanted = his.filter(game_date=day, pitch_type=kind).sort("speed", maintain_order=True)
    assert_frame_equal(
        pl.read_parquet(tmp_path / "t.parquet").drop("simulated", "calibration"), wanted
    )


def test_names_stay_text_in_the_terminal(cli, named):
    output = cli("show", "pitchers", "--role", "starter").output
    assert "\x1b" not in output
    for text in ("</script><script>", "=1+1", "Andrés Muñoz", "[bold]A[/b] \ufffd[31m"):
        assert text in output


def test_csv_defuses_formulas_and_keeps_numbers_lists_and_bytes(tmp_path):
    texts = ["=1+1", " @SUM(A1)", "-2", "\tx", "Muñoz", "a=b"]
    rows = pl.LazyFrame({"text": texts}).with_columns(n=-1.5, many=[1, 2], raw=b"\xff\x00")
    write_table(rows, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        found = list(csv.DictReader(file))
    assert [row["text"] for row in found] == ["'=1+1", "' @SUM(A1)", "'-2", "'\tx", "Muñoz", "a=b"]
    assert found[0]["n"] == "-1.5" and json.loads(found[0]["many"]) == [1, 2]
    assert base64.b64decode(found[0]["raw"]) == b"\xff\x00"


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(pl.exceptions.InvalidOperationError):
        write_table(pl.LazyFrame({"a": ["x"]}).cast(pl.Int8), tmp_path / "t.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("nonsense", 2, "The boards are"),
        ("pitchers --out t.xlsx", 2, ".csv or .parquet"),
        ("pitchers --date 2025-04-01", 2, "--date needs the column"),
        ("pitchers --sort nonsense", 2, "Its columns are"),
        ("appearances --season 2024 --date 2025-04-01", 2, "not in --season"),
        ("appearances --date 2025-12-01", 2, "dates run from 2025-03-28"),
        ("pitchers --season 0", 2, "has seasons from"),
        ("pitchers --season 2019", 1, "Download it with `deception season 2019`"),
        ("pitchers --level aaa", 1, "--level aaa"),
    ],
)
def test_a_mistake_is_named(cli, named, arguments, status, words):
    ran = cli("show", *arguments.split())
    assert ran.status == status and words in ran.output


def test_stale_data_is_refused(cli, folder, tmp_path):
    (folder / "deception.toml").write_text("decay = 0.5")
    for command in (["show", "pitchers"], ["report", "--out", tmp_path / "site"]):
        status, output = cli(*command, "--season", SEASON)
        assert status == 1 and "deception refresh" in output
    assert not (tmp_path / "site").exists()


def test_a_board_says_why_scores_are_missing(cli, sparse_folder, monkeypatch):
    monkeypatch.setenv("DECEPTION_DATA", str(sparse_folder))
    output = cli("show", "pitchers").output
    assert body(output) and "Provisional" in output and "Not scored, under 100 earlier" in output
    assert "Deception+ is blank. No scale" in output
    for board in ("arsenals", "leaderboard"):
        assert "Overall+ is blank. Too little calibration data" in cli("show", board).output
    assert "no earlier season" in cli("show", "forecasts").output


def test_the_leaderboard_joins_one_season_even_if_later_lines_are_stored(sparse_folder, tmp_path):
    root = shutil.copytree(sparse_folder, tmp_path / "data")
    later = read(root, "official_lines").with_columns(pl.col("outs") * 2)
    Store(root).put("mlb", official_lines, str(SEASON + 1), later)
    build_all(Store(root))
    board = read(root, "leaderboard")
    assert board["season"].unique().to_list() == [SEASON]
    columns = ["pitcher_id", "ip", "era_forecast"]
    assert_frame_equal(board.select(columns), read(root, "forecasts").select(columns))
