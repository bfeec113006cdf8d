from datetime import date

import polars as pl
import pytest

from assets_tests.folders import stored
from deception_assets import api


def test_the_command_and_the_function_give_one_dates_board(folder, cli, tmp_path):
    boards = stored(folder, "changes", 2025)
    assert boards.height, "the simulated pitchers differ from one season to the next"
    day = boards["game_date"][0]
    board = api.changes(day)
    assert board["strength"].to_list() == sorted(boards.filter(game_date=day)["strength"])[::-1]
    ran = cli("show", "changes", "--date", day)
    assert board["pitcher_name"][0] in ran.output
    assert f"of {board.height} rows" in ran.output
    cli("show", "changes", "--date", day, "--out", tmp_path / "changes.csv")
    written = pl.read_csv(tmp_path / "changes.csv")
    assert sorted(written["pitcher_name", "change"].rows()) == sorted(
        board["pitcher_name", "change"].rows()
    )


def test_a_date_before_the_season_is_refused(folder, cli):
    ran = cli("show", "changes", "--date", "2025-01-05")
    assert (ran.status, "No outing of 2025" in ran.output) == (2, True)


def test_a_span_counts_only_its_own_pitches(folder):
    first, last = date(2024, 5, 1), date(2024, 5, 31)
    within = pl.col("game_date").is_between(first, last)
    board = api.load("leaderboard", 2024, first=first, last=last).drop_nulls("mean_surp_model")
    scores = stored(folder, "pitch_scores", 2024).filter(within).group_by("pitcher_id")
    grades = stored(folder, "pitch_grades", 2024).filter(within).group_by("pitcher_id")
    expected = scores.agg(pl.mean("surp_model")).join(
        grades.agg(pl.mean("command_plus")), "pitcher_id"
    )
    board, expected = board.sort("pitcher_id"), expected.sort("pitcher_id")
    assert board["mean_surp_model"].to_list() == pytest.approx(
        expected["surp_model"].to_list(), 1e-5
    )
    # Single pitches are on the model's scale, and a span is on the whole season's.
    season = stored(folder, "arsenals", 2024).filter(pitch_type="ALL")
    to_season = (season["command_plus"] - season["command_plus_fixed"]).mean()
    fitted = api.model("grade_models", 2024).parameters_.seasons[2024]["above"]["command"]
    assert board["command_plus"].to_list() == pytest.approx(
        (expected["command_plus"] + fitted + to_season).to_list(), 1e-5
    )
    assert board["era_forecast"].is_null().all()


def test_a_spans_label_leaves_out_the_model_of_the_forecasts_that_it_withholds(folder):
    # In 2025 the forecast is fitted on 2025's lines, and every other model on 2024's pitches.
    whole, span = (api.show("leaderboard", 2025, first=day) for day in (None, "2025-04-10"))
    assert "stored MLB 2025 (forecast)" in whole.about.line
    assert span.about.calibration.label == "stored MLB 2024"


def test_a_span_has_a_line_counted_from_its_own_pitches(folder, league):
    ended = (
        league[2024].pitches.drop_nulls("events").filter(pl.col("game_date") >= date(2024, 7, 1))
    )
    found = api.show("leaderboard", first="2024-07-01", min_ip=5, sort="k_pct", top=1000)
    assert {"ip", "k_pct", "bb_pct", "k_bb_pct"} <= set(found.columns)
    assert found.rows["k_pct"].is_sorted(descending=True) and found.total > 10
    for row in found.rows.head(5).iter_rows(named=True):
        events = ended.filter(pitcher=row["pitcher_id"])["events"]
        assert row["k_pct"] == pytest.approx(events.str.starts_with("strikeout").mean())
        assert row["bb_pct"] == pytest.approx(events.str.ends_with("walk").mean())
        assert 5 <= row["ip"] <= len(events) / 3 + 1


@pytest.mark.parametrize("table", ["pitchers", "arsenals", "tells", "splits", "catchers"])
def test_a_span_of_the_whole_season_is_the_stored_table(folder, table):
    assert api.load(table, 2025, first=date(2025, 1, 1)).equals(api.load(table, 2025))


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("leaderboard --from 2024-05-01 --to 2024-05-31", 0, "2024-05-01 to 2024-05-31"),
        ("appearances --from 2024-05-01 --to 2024-05-02", 0, "2024-05-01 to 2024-05-02"),
        ("pitchers --from 2024-06-01 --to 2024-05-01", 2, "is after the last"),
        ("pitchers --from 2024-06-01 --to 2025-05-01", 2, "one season"),
        ("pitchers --from 2024-12-01", 2, "No regular-season game"),
        ("forecasts --from 2024-06-01", 2, "covers a whole season"),
    ],
)
def test_show_takes_a_span_or_says_why_not(folder, cli, arguments, status, words):
    ran = cli("show", *arguments.split())
    assert ran.status == status
    assert words in ran.output
