"""The slate, against a Stats API on loopback whose schedule has every kind of game."""

import json
import re
import shutil
import threading
from datetime import date, timedelta
from functools import partial
from http.server import ThreadingHTTPServer

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import stored
from assets_tests.sources.mlb import Mlb
from assets_tests.test_shipped_models import as_real
from deception_assets import api, catalog
from deception_assets.catalog.slate import slate
from deception_assets.errors import DeceptionError
from deception_assets.sources.slate import listing
from deception_assets.store.build import ensure
from deception_assets.store.declare import Request
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

DAY = date(2025, 4, 17)
IDS = {"BOS": 111, "NYY": 147, "SD": 135, "COL": 115}


def game(day, pk, home, away, starters=(None, None), state="S", **more):
    """One date's listing of one game. `starters` are the home club's and then the visitors'."""
    teams = {}
    for side, club, starter in zip(("home", "away"), (home, away), starters, strict=True):
        teams[side] = {"team": {"id": IDS.get(club, 0), "name": club}}
        if starter:
            teams[side]["probablePitcher"] = {"id": starter, "fullName": f"Named {starter}"}
    entry = {"gamePk": pk, "gameType": "R", "status": {"codedGameState": state}, "teams": teams}
    return {"date": str(day), "games": [entry | more]}


@pytest.fixture(scope="module")
def three_weeks(league):
    """Simulated pitches that pass for real ones, through `DAY`."""
    analysis = api.Analysis(as_real(league[2025].pitches.filter(pl.col("game_date") <= DAY)))
    analysis.table("start_forecasts"), analysis.table("roster")
    return analysis


@pytest.fixture
def starts(three_weeks, tmp_path):
    shutil.copytree(three_weeks.store.root, tmp_path / "data")
    return stored(tmp_path / "data", "start_forecasts", 2025)


@pytest.fixture
def mlb(league, monkeypatch):
    served = Mlb(league[2025].pitches.clear())
    with ThreadingHTTPServer(("127.0.0.1", 0), served.handler()) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("DECEPTION_STATSAPI_URL", f"http://127.0.0.1:{server.server_port}")
        yield served
        server.shutdown()


def rotation(starts, club):
    """The club's last five starters, the most rested first."""
    return starts.filter(team=club)["pitcher_id"].tail(5).to_list()


def test_a_posted_lineup_gives_the_forecast_that_is_stored_afterwards(starts, mlb):
    tonight = starts.filter(game_date=DAY).sort("game_pk", "at_home")
    for away, home in (pair.to_dicts() for pair in tonight.partition_by("game_pk")):
        facing = {"homePlayers": away, "awayPlayers": home}
        lineups = {side: [{"id": i} for i in start["lineup"]] for side, start in facing.items()}
        starters = home["pitcher_id"], away["pitcher_id"]
        mlb.listings.append(
            game(DAY, home["game_pk"], home["team"], away["team"], starters, lineups=lineups)
        )
    found = api.today(DAY)
    columns = ["pitcher_id", "strikeouts_forecast", "runs_forecast", "strikeout_chances"]
    assert_frame_equal(
        found.starts[columns], tonight[columns], check_row_order=False, check_exact=True
    )
    assert found.starts["game_score"].is_sorted(descending=True)
    assert "usual nine" not in str(found) and "stored pitches end" not in str(found)


def test_every_kind_of_game_is_told(starts, mlb):
    day, (first, second, *_) = DAY + timedelta(1), rotation(starts, "BOS")
    reliever = next(
        iter(
            set(stored(Store().root, "roster", 2025).filter(team="NYY")["pitcher_id"])
            - set(starts["pitcher_id"])
        )
    )
    mlb.listings += [
        game(day, 2, "BOS", "NYY", (first, None), gameNumber=1, venue={"id": 3, "name": "Fenway"}),
        game(day, 1, "BOS", "NYY", (7, reliever), gameNumber=2),
        game(day, 3, "SD", "COL", (rotation(starts, "SD")[0], None), state="D"),
        game(day, 4, "SD", "COL", (8, 9), resumedFromDate=str(DAY)),
        game(day, 5, "SD", "COL", (8, 9), gameType="S"),
    ]
    found = api.today(day)
    rows = {row["pitcher_id"]: row for row in found.starts.drop_nulls("pitcher_id").to_dicts()}
    assert rows.keys() == {first, 7, reliever} and second not in rows
    assert (rows[7]["note"], rows[reliever]["note"]) == ("no stored outing", "opener")
    assert rows[reliever]["batters_forecast"] < 12 < 18 < rows[first]["batters_forecast"]
    regulars = starts.filter(opponent="NYY")["lineup"].explode().value_counts().top_k(8, by="count")
    assert len(rows[first]["lineup"]) == 9 and set(regulars["lineup"]) < set(rows[first]["lineup"])
    for words in (
        "vs NYY (game 2)",
        "Fenway",
        "usual nine",
        "COL at SD is postponed",
        "named for NYY at BOS (game 1)",
    ):
        assert words in str(found) and words in found.page()


def test_the_rotation_fills_the_week_and_a_second_start_is_no_layoff(starts, mlb):
    five = rotation(starts, "BOS")
    named = [*five[:2], None, None, None, None, None]
    mlb.listings += [
        game(DAY + timedelta(n), n, "BOS", "NYY", (who, None)) for n, who in enumerate(named, 1)
    ]
    week = api.today(DAY + timedelta(1), days=7).starts.filter(team="BOS")
    assert week["pitcher_id"].to_list() == five + five[:2]
    assert week["projected"].to_list() == [who is None for who in named]
    assert week["starts_in_week"].to_list() == [2, 2, 1, 1, 1, 2, 2]
    assert week["batters_forecast"][5] == pytest.approx(week["batters_forecast"][0], abs=1)
    assert "2 starts" in str(api.today(DAY + timedelta(1)))


def test_off_days_the_winter_and_opening_day(starts, mlb):
    ace = rotation(starts, "BOS")[0]
    mlb.listings += [
        game(day, 1, "BOS", "NYY", (ace, None)) for day in ("2025-07-18", "2026-03-26")
    ]
    assert "The next are on 2025-07-18" in str(api.today("2025-07-15"))
    assert "The week has none" in str(api.today("2025-12-30"))
    assert "end on 2025-04-17, 92 days earlier" in str(api.today("2025-07-18"))
    opening = api.today("2026-03-26").starts.row(0, named=True)
    assert opening["note"] == "first of the season" and 15 < opening["batters_forecast"] < 26


def test_without_the_api_the_stored_slate_serves_or_the_cause_is_named(starts, mlb, caplog):
    day = DAY + timedelta(1)
    mlb.listings.append(game(day, 1, "BOS", "NYY", (rotation(starts, "BOS")[0], None)))
    live = api.today(day).starts
    assert not list(slate.fetch(Request(Store(), "mlb", 2025)))  # only a nightly run stores it
    assert list(slate.fetch(nightly := Request(Store(), "mlb", 2025, as_of=day))) == ["2025"]
    mlb.api_status = 406
    assert not list(slate.fetch(nightly)) and "keeps the last slate" in caplog.text
    kept = api.today(day)
    assert_frame_equal(kept.starts.drop("listed_on"), live.drop("listed_on"))
    assert f"as they were listed on {day}" in str(kept)
    with pytest.raises(DeceptionError, match=r"answered 406.*no slate of 2025-06-01"):
        api.today("2025-06-01")
    mlb.api_status, mlb.listings = 200, [{"date": "2025-06-01", "games": [{"gameType": "R"}]}]
    with pytest.raises(DeceptionError, match="unreadable schedule"):
        api.today("2025-06-01")


def test_a_recorded_reply_is_read(shared, mlb):
    reply = json.loads(
        (shared / "data/replies/statsapi-schedule-probables-2026-04-20.json").read_bytes()
    )
    mlb.listings = reply["dates"]
    games = listing("mlb", date(2026, 4, 20), 1, slate)
    assert games.height == 2 * len(reply["dates"][0]["games"])
    gray = games.filter(pitcher_name="Sonny Gray").select("team", "opponent", "at_home", "venue_id")
    assert gray.rows() == [("BOS", "DET", True, 3)]


def test_the_site_opens_on_the_slate_with_cards_and_reports(folder, mlb):
    starts = stored(folder, "start_forecasts", 2025)
    day, him = starts["game_date"].max() + timedelta(1), rotation(starts, "SIM01")[0]
    mlb.listings.append(game(day, 1, "SIM01", "SIM02", (him, 7), venue={"name": "<b>Park"}))
    Store().put("mlb", slate, "2025", listing("mlb", day, 7, slate).with_columns(listed_on=day))
    list(ensure(partial(catalog.plan, Store(), "mlb"), Node(catalog.find("report"), 2025)))
    site = folder / "mlb/site/2025"
    page = (site / "index.html").read_text("utf-8")
    panel = page[page.index("The next games") : page.index("The latest games")]
    assert re.findall(r'href="((?:pitchers|advance)/.*?)"', panel) == [
        f"pitchers/{him}.html",
        "advance/1-home.html",
    ]
    assert "Named 7" in panel and "&lt;b&gt;Park" in panel
    report = (site / "advance/1-home.html").read_text("utf-8")
    expected = stored(folder, "slate_forecasts", 2025).filter(pitcher_id=him)["strikeouts_forecast"]
    assert f"{expected.item():.1f} strikeouts" in report and "usual nine" in report
