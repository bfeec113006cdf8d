import io
import json
import re
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest
from matplotlib import rc_context
from matplotlib.image import imread

from assets_tests.folders import build_all
from assets_tests.report.conftest import SEASON, read
from deception_assets import catalog
from deception_assets.catalog.simulated import store_league
from deception_assets.errors import InputError
from deception_assets.pitches.names import daily_teams
from deception_assets.report import cards, front, glossary, graphics
from deception_assets.report.outings import described
from deception_assets.report.percentiles import peers, percentiles
from deception_assets.report.site import build_site
from deception_assets.season.reader import Season
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.site import RECORD, publish


def inputs(root):
    plan = catalog.plan(Store(root), "mlb")
    parents = plan.parents(Node(catalog.find("report"), SEASON))
    about = Season(plan, SEASON).about(catalog.find("report"))
    return {node.table.name: plan.read(node) for node in parents}, about


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_site_is_the_same_bytes_whatever_the_users_plot_style(named_folder):
    with rc_context({"font.family": "serif", "figure.facecolor": "red"}):
        again = build_site(*inputs(named_folder))
    assert again.sort("path").equals(read(named_folder, "report"))


def test_every_page_states_its_origin_and_links_only_inside_the_site(sparse_folder):
    site = dict(read(sparse_folder, "report").iter_rows())
    for path in (path for path in site if path.endswith(".html")):
        page = site[path].decode()
        for words in (
            "MLB 2025 · 2025-03-28 to 2025-04-08",
            "pooled model",
            "calibrated on stored MLB 2025",
        ):
            assert words in page
        assert "SIMULATED" in page and "Provisional" in page
        for link in re.findall(r'(?:href|src)="(?!data:|#)([^"#]*)', page):
            assert link.removeprefix("../") in site
        for anchor in re.findall(r'href="(?:validation.html)?#([^"]*)', page):
            assert f'id="{anchor}"'.encode() in site["validation.html"]


def test_a_season_without_outings_or_lines_still_has_a_site(sparse_folder):
    tables, about = inputs(sparse_folder)
    empty = {name: rows.clear() for name, rows in tables.items() if name != "forecasts"}
    paths = build_site(empty, replace(about, dates=None))["path"].to_list()
    assert "index.html" in paths and "forecasts.html" not in paths


def test_a_postseason_only_pitcher_has_a_card(sparse_folder):
    tables, _ = inputs(sparse_folder)
    everyone = read(sparse_folder, "roster")["pitcher_id"].to_list()
    tables["leaderboard"] = tables["leaderboard"].slice(1)
    tables["scored_appearances"] = described(tables).lazy()
    assert [who["pitcher_id"] for who, _ in cards.cards(tables)] == everyone


def test_percentiles_count_those_he_beats(named_folder):
    seasons = read(named_folder, "leaderboard")
    among = peers(seasons.lazy(), read(named_folder, "league_quantiles").lazy())
    found = percentiles(seasons, read(named_folder, "arsenals").filter(pitch_type="ALL"), among)
    others = seasons.filter(pl.col("n_pitches_test") >= 200)["era"].to_list()
    for era, rank in zip(seasons["era"], found["era"], strict=True):
        beaten = sum((other > era) + (other == era) / 2 for other in others)
        assert rank == pytest.approx(100 * beaten / len(others), abs=0.5001)


def test_relievers_lead_the_front_page_before_many_have_the_boards_minimum():
    rows = pl.DataFrame(
        {"pitcher_id": range(13), "total_pitches": [500] * 10 + [200, 150, 10]}
        | {"role": ["starter"] * 10 + ["reliever"] * 3, "pitcher_name": [*"abcdefghijKLM"]}
    ).with_columns(
        **dict.fromkeys(front.SEASON_LEADERS, pl.col("pitcher_id") + 100.0),
        n_pitches_test="total_pitches",
        team=None,
        method=pl.lit(""),
    )
    stories = front.chapters({"leaderboard": rows}, None, rows.lazy())
    assert [line.name for line in stories["The season's leading relievers"][0].lines] == ["L", "K"]


def test_a_traded_pitcher_keeps_each_days_team():
    pitches = pl.LazyFrame(
        {"game_date": [date(2025, 7, 1), date(2025, 8, 1)], "inning_topbot": ["Top", "Bot"]}
    ).with_columns(pitcher=1, pitch_number=1, home_team=pl.lit("DET"), away_team=pl.lit("LAD"))
    assert daily_teams(pitches).sort("game_date")["team_that_day"].to_list() == ["DET", "LAD"]


@pytest.mark.parametrize(
    ("scores", "hardest", "easiest"),
    [
        ([120, 110, 101.1], [120, 110, 101.1], []),
        ([104, 99, 90], [104], [90, 99]),
        ([*range(107, 93, -1)], [107, 106, 105, 104, 103], [94, 95, 96, 97, 98]),
        ([None] * 3, [None] * 2, [None]),
    ],
)
def test_graphics_call_nobody_above_average_easy_to_guess(scores, hardest, easiest):
    sides = graphics.extremes([{"surprise_plus": score} for score in scores])
    assert [[row["surprise_plus"] for row in side] for side in sides] == [hardest, easiest]


def test_each_dates_graphics_list_that_dates_pitchers(named_folder):
    rows, site = read(named_folder, "scored_appearances"), dict(read(named_folder, "report").rows())
    day = rows["game_date"].unique().sort()[-5]
    today = rows.filter(pl.col("n_pitches") >= 15, game_date=day, role="reliever")
    file = json.loads(site[f"days/{day}.js"].removeprefix(b"loaded(").removesuffix(b");\n"))
    texts = {text for _, _, text, *_ in file["graphics"]["reliever"]["texts"]}
    assert {f"{today['surprise_plus'].max():.1f}", f"{today['surprise_plus'].min():.1f}"} <= texts
    assert f"Simulated MLB 2025 · {day:%B} {day.day}" in texts


def test_the_manuals_glossary_is_the_sites():
    manual = Path(__file__).parents[2] / "docs" / "glossary.md"
    assert manual.read_text(encoding="utf-8") == glossary.markdown()
    assert all(meaning for terms in glossary.SECTIONS.values() for meaning in terms.values())


def test_a_postseason_alone_is_said_to_be_one(cli, tmp_path):
    pitches = simulate(SEASON, teams=2, dates=2).pitches.with_columns(game_type=pl.lit("W"))
    pitches.write_parquet(tmp_path / "series.parquet")
    assert cli("import", tmp_path / "series.parquet").status == 0
    build_all(Store())
    board = dict(read(Store().root, "report").rows())["leaderboard.html"].decode()
    for text in (cli("show", "pitchers").output, board):
        assert "Only postseason games are stored" in text and "· no pitches stored" not in text


def test_previews_are_small_pictures(named_folder):
    for name in ("pitcher_seasons", "scored_appearances", "arsenals", "forecasts", "leaderboard"):
        rows = read(named_folder, name).lazy()
        picture = catalog.find(name).plot(rows)
        _, marks = ElementTree.fromstring(picture).iterfind(".//{*}path")
        points = re.findall(r"[ML](\S+) (-?[\d.]+)", marks.get("d"))
        assert len(picture) < 30_000 and len(set(points)) > 5
        assert all(0 <= float(x) <= 230 and -130 <= float(y) <= 0 for x, y in points)
        assert catalog.find(name).plot(rows.clear()) is None


def test_report_writes_the_site_and_a_dates_graphics(cli, named, tmp_path):
    busy = read(named, "scored_appearances").filter(pl.col("pitcher_name").str.contains("bold"))
    day, out = busy["game_date"][0], tmp_path / "site"
    assert cli("report", "--season", SEASON, "--out", out, "--date", day).status == 0
    status, output = cli("report", "--season", SEASON, "--out", out)
    assert status == 0 and (out / "index.html").as_uri() in output
    written = files(out)
    for role in ("starters", "relievers"):
        picture = imread(io.BytesIO(written.pop(f"graphics/{day}-{role}.png")))
        assert picture.shape[:2] == (675, 1200)
    assert written == dict(read(named, "report").iter_rows())


def test_report_builds_itself_if_only_it_is_missing(cli, sparse_folder, tmp_path):
    root = shutil.copytree(sparse_folder, tmp_path / "data")
    shutil.rmtree(root / "mlb" / "report")
    assert cli("report", "--season", SEASON, "--out", root / "mlb" / "roster").status == 2
    assert cli("report", "--season", SEASON, "--out", tmp_path / "site").status == 0
    assert files(tmp_path / "site") == dict(read(sparse_folder, "report").iter_rows())


def test_report_without_a_season_joins_them_all(cli, named, tmp_path):
    out, day = tmp_path / "site", "2024-05-01"
    assert cli("report", "--out", out, "--date", day).status == 0
    assert cli("report", "--out", out).status == 0
    written = files(out)
    assert b"url=mlb/2025/index.html" in written["index.html"]
    assert f"mlb/2024/graphics/{day}-starters.png" in written
    for season in (2024, 2025):
        own = dict(read(named, "report", season).rows())
        differs = [name for name in own if written[f"mlb/{season}/{name}"] != own[name]]
        assert differs == ["where.js"]
    assert cli("report", "--out", out, "--date", "2023-05-01").status == 2
    assert cli("report", "--out", out, "--level", "aaa").status == 1
    assert files(out) == written


@pytest.mark.slow
def test_a_new_date_rewrites_only_its_season_and_the_shared_index(cli, sparse_folder, tmp_path):
    root, out = shutil.copytree(sparse_folder, tmp_path / "data"), tmp_path / "site"

    def play(dates):
        store_league(Store(root), simulate(SEASON, teams=2, dates=dates, level="aaa"))
        build_all(Store(root))
        assert cli("report", "--out", out).status == 0
        sites = (out, root / "all-seasons", root / "mlb/site", root / "aaa/site")
        return {path: path.stat().st_mtime_ns for site in sites for path in site.rglob("*.*")}

    before, after = play(2), play(3)
    rewritten = {path for path in after if after[path] != before.get(path)}
    assert {out / "aaa/2025/days/2025-03-30.js", out / "seasons.js"} <= rewritten
    assert not [path for path in rewritten if "mlb" in path.relative_to(tmp_path).parts]

    shutil.rmtree(root / "all-seasons")
    assert cli("verify").status == 1
    build_all(Store(root))
    assert b"Simulated Triple-A 2025" in (root / "all-seasons/seasons.js").read_bytes()


def test_a_new_site_replaces_only_its_own_files(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    publish({"index.html": b"1", "pitchers/1.html": b"1", "pitchers/2.html": b"2"}, tmp_path)
    (tmp_path / "pitchers/2.html").write_bytes(b"edited")
    publish({"index.html": b"2"}, tmp_path)
    assert files(tmp_path) == {
        "notes.txt": b"mine",
        "index.html": b"2",
        "pitchers/2.html": b"edited",
    }


def test_someone_elses_file_in_the_way_stops_everything(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"index\.html was not written by"):
        publish({"daily.html": b"1", "index.html": b"1"}, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]


def test_a_record_cannot_name_files_outside_the_site(tmp_path):
    publish({"index.html": b"1"}, tmp_path / "site")
    (tmp_path / "outside").write_bytes(b"1")
    record = json.loads((tmp_path / "site" / RECORD).read_text())
    (tmp_path / "site" / RECORD).write_text(json.dumps({"../outside": record["index.html"]}))
    publish({"index.html": b"1"}, tmp_path / "site")
    assert (tmp_path / "outside").exists()
