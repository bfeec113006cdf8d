"""The depth chart's files, the draft sheet and the boards of trades, through the commands."""

from pathlib import Path

import polars as pl
import pytest

from assets_tests.folders import build_all
from assets_tests.forecast import league
from deception_assets import api, catalog
from deception_assets.catalog.depth_charts import read_charts
from deception_assets.catalog.lines import line_status, official_lines
from deception_assets.errors import InputError
from deception_assets.forecast.columns import COUNTS, OFFICIAL, shaped
from deception_assets.store.folder import Store

PITCHERS = pl.DataFrame(
    {
        "pitcher_id": [500001, 500002, 500003, 500004],
        "pitcher_name": ["José Núñez Jr.", "A. J. Stone", "Luis Reed", "Luis Reed"],
    }
)


@pytest.fixture
def read(tmp_path):
    def call(*texts, pitchers=PITCHERS):
        paths, call.notes = [tmp_path / f"{number}.csv" for number in range(len(texts))], []
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return read_charts(paths, 2026, pitchers, call.notes.append).sort("pitcher_id").rows()

    return call


def test_names_clubs_and_roles_are_read_as_people_type_them(read):
    text = 'Name,Team,Role,IP\njose nunez,SDP,SP,150\n"Stone, AJ",fa,Closer,\nLuis Rede,SEA,,'
    text += "\nTotal,,,450"
    assert read(text) == [
        (500001, "SD", "starter", 150, None, None),
        (500002, "FA", "closer", None, None, None),
    ]
    assert "Luis Rede (the nearest name is Luis Reed)" in read.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,ERA\nA. J. Stone,3", "not a depth chart"),
        ("Name,IP\nLuis Reed,50", "line 2: Name 'Luis Reed' is the name of several"),
        ("Name,IP\nNobody,50", "no line in the last two seasons"),
        ("MLBAMID,Team\n500001,Seattle", "'Seattle' is not an MLB club"),
        ("MLBAMID,Role\n500001,ace", "'ace' is not one of"),
        ("MLBAMID,IP\n500001,-5", "is not from 0 to 300"),
        ("MLBAMID,IP,GS\n500001,5,30", "too many for his IP"),
        ("MLBAMID,IP\n500001,5\n500001,6", "line 3: .* is on an earlier line too"),
        ("MLBAMID,Season,IP\n500001,2025,5", "is not 2026"),
    ],
)
def test_an_unclear_chart_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_later_file_corrects_an_earlier_one(read):
    projections = "MLBAMID,Team,IP,GS,ERA\n500001,SEA,160,30,3.5\n500002,BOS,60,0,3.1"
    assert read(projections, "MLBAMID,IP,Role\n500001,80,\n500002,,starter") == [
        (500001, "SEA", None, 80, 15, None),
        (500002, "BOS", "starter", None, None, None),
    ]


def test_whoever_a_whole_leagues_projections_omit_gets_no_innings(read):
    pitchers = pl.DataFrame({"pitcher_id": range(601), "pitcher_name": "Simulated"})
    rows = read("MLBAMID,IP\n" + "".join(f"{i},70\n" for i in range(600)), pitchers=pitchers)
    assert rows[-1] == (600, None, None, 0, None, None) and "get none" in read.notes[0]


def store_lines(season, share=1):
    rows = league.official(season).with_columns((pl.col(*COUNTS, "hits") * share).round())
    Store().put("mlb", official_lines, str(season), shaped(rows, OFFICIAL))
    status = pl.DataFrame({"season": season, "final": share == 1})
    Store().put("mlb", line_status, str(season), status)


def build():
    names = ("forecasts", "rest_of_season")
    build_all(Store(), lambda *_: [catalog.find(name) for name in names])


@pytest.mark.thorough
def test_a_chart_is_an_input_with_lineage_and_never_a_season(cli, tmp_path):
    for season in (2018, 2019):
        store_lines(season)
    build()
    before, lines = api.load("draft"), api.load("season_lines")
    (path := Path(tmp_path, "mine.csv")).write_text("Name,Team,IP\nSimulated 0,COL,200")
    assert "goes with --season 2019" in cli("depth-chart", path, "--season", 2020).output
    assert "for 2020 has 1 pitcher" in cli("depth-chart", path).output
    assert "its inputs changed (depth_chart/2019)" in cli("show", "draft").output
    build()
    marked = api.load("draft").drop_nulls("from_depth_chart")
    assert marked.select("team", "ip_forecast", "ip").rows() == [("COL", 200, 160)]
    assert api.load("season_lines").equals(lines)
    shown = cli("show", "draft", "--name", "Simulated 0", "--teams", 10).output
    assert "innings" in shown and "10 teams with $260" in shown and "Saves are left out" in shown
    assert cli("depth-chart", "--clear").status == 0
    build()
    assert api.load("draft").equals(before)

    everyone = api.show("draft", teams=10, budget=300, top=1000).rows
    assert everyone["dollars"].sum() == pytest.approx(1000, abs=0.5)
    relievers = api.show("draft", teams=10, budget=300, role="reliever").rows
    assert relievers.equals(everyone.filter(role="reliever").head(25))


def test_in_mid_season_trades_go_by_the_rest_of_it():
    store_lines(2018)
    store_lines(2019, share=0.5)
    build()
    now, winter = api.show("buy_low"), api.show("buy_low", 2018)
    assert "rest of this season" in now.board.about and "next season" in winter.board.about
    rest = api.load("rest_of_season").join(now.rows, on="pitcher_id")
    assert rest.height == 25 and rest["era_forecast"].equals(rest["era_forecast_right"])
