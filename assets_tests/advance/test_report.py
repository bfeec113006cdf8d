from dataclasses import fields, replace
from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import stored
from deception_assets import api
from deception_assets.store.staleness import Plan

GAME = date(2025, 4, 25)


@pytest.fixture
def game(folder, league):
    """A starter, and the nine batters that he had faced most."""
    pitches = pl.concat(season.pitches for season in league.values())
    pitches = pitches.filter(pl.col("game_date") < GAME, pl.col("game_type") != "S")
    his = pitches.filter(pitcher=pitches["pitcher"].mode().min())
    nine = his["batter"].value_counts().sort("count", "batter")["batter"].tail(9).to_list()
    return his, nine


def test_a_report_gives_chances_and_past_meetings(game):
    his, nine = game
    report = api.advance(his["pitcher"][0], nine, before=GAME)
    totals = report.chances.group_by("order", "situation").agg(pl.sum("probability"))
    assert totals["probability"].to_list() == pytest.approx([1] * 36)
    for batter in report.batters.iter_rows(named=True):
        events = his.filter(batter=batter["batter_id"])["events"].drop_nulls()
        assert batter["strikeouts"] == (events == "strikeout").sum()
        assert batter["hits"] == events.is_in(["single", "double", "triple", "home_run"]).sum()
    first = report.batters.row(0, named=True)
    guess = api.predict(report.pitcher_id, batter=first["batter_name"], before=GAME, count="all")
    ours = report.by_count.filter(order=1).select("count", "pitch_class", "probability")
    assert_frame_equal(guess.select(ours.columns), ours, check_row_order=False, abs_tol=1e-5)


def test_a_report_is_the_same_if_later_dates_were_never_stored(game, monkeypatch):
    his, nine = game
    whole = api.advance(his["pitcher"][0], nine, before=GAME)
    scan = Plan.scan

    def earlier_dates(plan, node):
        rows = scan(plan, node)
        if "game_date" in rows.collect_schema():
            return rows.filter(pl.col("game_date") < GAME)
        earlier = node.season < GAME.year
        assert earlier or node.table.fit or node.table.name in ("roster", "players")
        return rows

    monkeypatch.setattr(Plan, "scan", earlier_dates)
    cut = api.advance(his["pitcher"][0], nine, before=GAME)
    for field in fields(whole):
        one, other = getattr(whole, field.name), getattr(cut, field.name)
        if isinstance(one, pl.DataFrame):
            assert_frame_equal(one, other)
        else:
            assert one == other
    assert whole.last_outing == his["game_date"].max()


def test_a_planted_tell_is_reported_for_both_sides(folder, league):
    him = league[2024].truth.filter(habit="runners_on").row(0, named=True)
    report = api.advance(him["pitcher_name"])
    assert report.batters["stand"].to_list() == ["L", "R"]
    assert report.tells.filter(pl.col("runners").is_not_null()).height
    page = replace(report, pitcher_name="<script>A & B").page()
    assert "&lt;script&gt;A &amp; B" in page and "<script>" not in page
    assert "SIMULATED" in page and "Every count: Left-handed batters" in page


def test_the_command_writes_the_page_and_takes_a_newcomer(game, cli, tmp_path):
    his, nine = game
    page = tmp_path / "new" / "page.html"
    ran = cli("advance", his["pitcher"][0], "--lineup", f"{nine[0]}, New Kid (l)", "--out", page)
    assert ran.status == 0
    assert ["New", "Kid", "L"] in (line.split()[:3] for line in ran.output.splitlines())
    assert "New Kid" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--lineup", "Nobody Known"], "give his side"),
        (["--lineup", "Sim"], "Give the id"),
        (["--lineup", " , "], "1 to 26 batters"),
        (["--lineup", "A Kid (L), A Kid (L)"], "in the lineup twice"),
        (["--out", "page.pdf"], "or .html"),
        (["--date", "2024-03-28"], "0 pitches of history"),
    ],
)
def test_a_mistake_is_named(folder, cli, arguments, cause):
    ran = cli("advance", 9000001, *arguments)
    assert ran.status == 2
    assert cause in ran.output


def test_without_a_lineup_it_is_the_one_that_he_faces(folder):
    start = stored(folder, "start_forecasts", 2025).filter(game_date=GAME).row(0, named=True)
    report = api.advance(start["pitcher_id"], before=GAME)
    assert report.batters["batter_id"].to_list() == start["lineup"]
    assert report.start["strikeouts_forecast"].item() == pytest.approx(
        start["strikeouts_forecast"], abs=0.1
    )
    usual = api.advance(start["pitcher_id"], start["opponent"].lower(), before=GAME)
    assert len(set(usual.batters["batter_id"]) & set(start["lineup"])) >= 8
    assert f"{start['opponent']}'s usual nine" in str(usual)
    assert api.advance(start["pitcher_id"], "both", before=GAME).batters.height == 2


def test_a_few_pitches_give_a_page_with_more_doubt(folder, league):
    first = league[2024].pitches.filter(game_date=date(2024, 3, 28))
    him, pitches = first["pitcher"].value_counts().sort("count", "pitcher").row(0)
    early, late = (api.advance(him, "both", before=day) for day in (date(2024, 3, 29), GAME))
    assert f"only {pitches} pitches" in early.page() and "only" not in " ".join(late.notes)
    assert early.chances["doubt"].mean() > 2 * late.chances["doubt"].mean()


def test_meetings_of_two_seasons_back_count(game):
    his, nine = game
    report = api.advance(his["pitcher"][0], nine[:1], before="2026-04-01")
    assert report.meetings_since.year == 2024
    assert (
        report.batters["plate_appearances"].item() >= his.filter(batter=nine[0])["events"].count()
    )
