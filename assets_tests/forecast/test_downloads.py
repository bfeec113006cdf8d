import threading
from datetime import date
from types import SimpleNamespace

import polars as pl
import pytest

from assets_tests.forecast import league
from deception_assets import catalog
from deception_assets.catalog.forecast import season_lines
from deception_assets.catalog.lines import official_lines, savant_leaderboards
from deception_assets.graph.building import downloadable
from deception_assets.sources import leaderboards, statsapi
from deception_assets.sources.season_lines import STATS
from deception_assets.store.build import ensure
from deception_assets.store.declare import Request
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

CONTACT = '\ufeff"last_name, first_name","player_id","attempts","avg_hit_angle","avg_hit_speed"\n'
CONTACT += '"One, A","1","450","10.0","90.0"\n'
EXPECTED = '\ufeff"last_name, first_name","player_id","xera"\n"One, A","1","3.63"\n'


def split(pitcher, count, teams=1, team=100, sport=1):
    return {
        "player": {"id": pitcher, "fullName": f"P {pitcher}"},
        "team": {"id": team},
        "numTeams": teams,
        "sport": {"id": sport},
        "stat": dict.fromkeys(STATS, count),
    }


@pytest.fixture
def api(monkeypatch):
    """A Stats API that sends two lines a page."""
    state = SimpleNamespace(splits=[split(1, 10)], asked=[], missing=0)

    def get(path, params, parse):
        state.asked.append(path.rsplit("/", 1)[1])
        if path.endswith("people"):
            ids = params["personIds"].split(",")
            return {"people": [{"id": int(i), "birthDate": "1990-01-02"} for i in ids]}
        assert params["playerPool"] == "ALL"
        page = state.splits[params["offset"] :][:2]
        return {"stats": [{"totalSplits": len(state.splits) + state.missing, "splits": page}]}

    monkeypatch.setattr(statsapi.STATS_API, "get", get)
    return state


@pytest.fixture
def savant(monkeypatch, tmp_path):
    """pybaseball's HTTP call, answered here."""
    state = SimpleNamespace(contact=CONTACT.encode(), expected=EXPECTED.encode(), asked=[])

    def get(url, **_):
        state.asked.append(url)
        return SimpleNamespace(content=state.expected if "expected" in url else state.contact)

    monkeypatch.setattr("requests.get", get)
    monkeypatch.setattr(leaderboards, "_redirected", lambda: False)
    monkeypatch.setenv("PYBASEBALL_CACHE", str(tmp_path / "pybaseball"))
    return state


def fetch(source, season=2024, level="mlb", **options):
    return list(source.fetch(Request(Store(), level, season, **options)))


def stored(source=official_lines):
    return Store().read("mlb", source, "2024").collect()


def built(season=2024, level="mlb"):
    node = Node(season_lines, season)
    list(ensure(lambda: catalog.plan(Store(), level), node))
    return catalog.plan(Store(), level).read(node).collect()


def test_pages_are_followed_and_a_traded_pitcher_has_one_line(api):
    by_team = [split(2, 3, team=1), split(2, 4, team=2)]
    with_total = [split(3, 5, team=1), split(3, 6, team=2), split(3, 11, teams=2, team=2)]
    api.splits += [*by_team, *with_total, split(4, 9, sport=11)]
    assert fetch(official_lines) == ["2024"]
    assert stored().select("pitcher_id", "outs").rows() == [(1, 10), (2, 7), (3, 11)]
    assert set(stored()["birth_date"]) == {date(1990, 1, 2)}


def test_lines_are_fetched_until_they_are_final(api):
    def night(month):
        changed = fetch(official_lines, as_of=date(2024, month, 20))
        return changed, built()["final"].item()

    assert night(7) == (["2024"], False)
    assert night(8) == ([], False)
    api.splits = [split(1, 20)]
    assert night(10) == (["2024"], True)
    assert night(11) == ([], True)
    assert api.asked == ["stats", "people", "stats", "stats"]
    api.splits = [split(1, 21)]
    assert fetch(official_lines, refetch=True) == ["2024"]


def test_a_short_reply_is_a_warning_and_replaces_nothing(api, caplog):
    fetch(official_lines)
    api.splits, api.missing = [split(2, 5)], 1
    assert fetch(official_lines, refetch=True) == []
    assert "1 of the season's 2 lines" in caplog.text
    assert stored()["pitcher_id"].to_list() == [1]


def test_an_unreachable_stats_api_is_only_a_warning(caplog):
    assert fetch(official_lines) == []
    assert "can't be reached" in caplog.text


def test_leaderboards_give_fra_and_xera_without_a_minimum(savant):
    assert fetch(savant_leaderboards) == ["2024"]
    assert [("min=1&" in url) for url in savant.asked] == [True, True]
    Store().put("mlb", official_lines, "2024", league.official(2024))
    one = built().row(0, named=True)
    assert (one["xera"], one["contact_source"]) == (3.63, "leaderboard")
    assert one["fra"] == pytest.approx(-3.44548 - 8.33919 * one["k_bb_pct"] + 0.1894 + 8.856)


def test_mlbs_leaderboards_never_reach_triple_a(savant):
    fetch(savant_leaderboards)
    assert fetch(savant_leaderboards, level="aaa") == []
    Store().put("aaa", official_lines, "2024", league.official(2024))
    rows = built(level="aaa")
    assert rows["xera"].count() == rows["avg_exit_velocity"].count() == 0
    assert "untranslated" in rows["fra_basis"][0]


def test_recorded_leaderboards_are_read(savant, shared):
    savant.contact = (shared / "data/replies/savant-exit-velocity-2025.csv").read_bytes()
    savant.expected = (shared / "data/replies/savant-expected-stats-2023.csv").read_bytes()
    fetch(savant_leaderboards)
    rows = stored(savant_leaderboards)
    assert (rows["avg_exit_velocity"].count(), rows["xera"].count() > 850) == (349, True)
    assert rows.filter(pl.col("pitcher_id") == 663623).row(0)[1:4] == (595, 90.4, 12.8)


def test_an_error_page_or_a_silence_is_only_a_warning(savant, monkeypatch, caplog):
    savant.expected = b"<html>Forbidden</html>"
    assert fetch(savant_leaderboards) == []
    release = threading.Barrier(2)  # so that the call is answered here, however late it starts
    monkeypatch.setattr("requests.get", lambda *_, **__: release.wait())
    monkeypatch.setattr(leaderboards, "DEADLINE", 0.05)
    assert fetch(savant_leaderboards) == []
    release.wait()
    assert "KeyError" in caplog.text
    assert "no answer" in caplog.text


def test_pybaseball_is_left_alone_when_the_addresses_are_overridden(monkeypatch):
    monkeypatch.setattr(leaderboards, "_ask", lambda *_: pytest.fail("pybaseball was called"))
    assert fetch(savant_leaderboards) == []


def test_selecting_forecasts_downloads_no_pitches():
    def names(*select):
        return {table.name for table in downloadable(select)}

    assert "raw_pitches" not in names("forecasts")
    assert {"official_lines", "savant_leaderboards"} <= names("forecasts")
    assert "raw_pitches" in names("forecasts", "roster") & names()


def test_a_line_has_his_last_club_and_his_position(api):
    catcher = split(1, 3, team=115) | {"position": {"abbreviation": "C"}}
    api.splits = [catcher, split(2, 9, teams=2, team=145), split(3, 4, team=108), split(3, 5)]
    fetch(official_lines)
    assert stored().select("team", "n_teams", "position").rows() == [
        ("COL", 1, "C"),
        ("CWS", 2, None),
        (None, 2, None),
    ]


def test_final_lines_that_were_stored_without_clubs_are_downloaded_once_more(api):
    old = league.official(2024).with_columns(hits=None, team=None, n_teams=None, position=None)
    Store().put("mlb", official_lines, "2024", old, final=True)
    assert [fetch(official_lines), fetch(official_lines)] == [["2024"], []]
    assert api.asked.count("stats") == 1
