"""The pages show the tables' numbers."""

import csv

import polars as pl
import pytest
from playwright.sync_api import expect

from assets_tests.report.conftest import NAMES, SCRIPT, read
from deception_assets import api
from deception_assets.catalog.report import ON_A_CARD, leaderboard
from deception_assets.report.pages import MENU
from deception_assets.report.site import one_card
from deception_assets.season.reader import Season
from deception_assets.store.folder import Store

pytestmark = pytest.mark.thorough


def column(page, name):
    """The figures, without the intervals under them."""
    return page.locator(f"#board td.is-{name} span:not(:has(*))").all_text_contents()


def names(page):
    return page.locator("#board td a").all_text_contents()


def test_a_board_sorts_and_filters_the_tables_numbers(visit, named_folder):
    rows = read(named_folder, "leaderboard").filter(pl.col("n_pitches_test") >= 200)
    page = visit("leaderboard.html")
    best = rows.sort("run_value_plus", descending=True).head(50)
    assert names(page) == best["pitcher_name"].to_list()
    for name, digits in (("deception_plus", 1), ("stuff_runs_plus", 1), ("era_forecast", 2)):
        assert column(page, name) == [f"{x:.{digits}f}" for x in best[name].round(digits)]

    team = best["team"][0]
    for name, value in (("role", "starter"), ("p_throws", "R"), ("team", team)):
        page.select_option(f"[name={name}]", value)
    page.fill("[name=pitches]", "500")
    page.click("th[data-name=fra]")
    left = rows.filter(pl.col("n_pitches_test") >= 500, role="starter", p_throws="R", team=team)
    assert left.height > 1
    expect(page.locator("#board td.is-fra")).to_have_text([f"{x:.2f}" for x in sorted(left["fra"])])
    page.click("th[data-name=fra]")
    expect(page.locator("#board td.is-fra").first).to_have_text(f"{left['fra'].max():.2f}")


def test_the_draft_sheet_is_priced_again_for_the_readers_league(visit, named):
    page, dollars = visit("draft.html"), "#board td.is-dollars"
    expect(page.locator("#league")).to_have_text("Priced for 12 teams with $260 each.")
    best = read(named, "forecasts").sort("draft_value", descending=True, nulls_last=True)
    assert names(page)[:5] == best["pitcher_name"].head(5).to_list()

    page.select_option("[name=teams]", "6")
    page.fill("[name=budget]", "900")
    expect(page.locator("#league")).to_have_text("Priced for 6 teams with $900 each.")
    printed = api.show("draft", teams=6, budget=900, top=50).rows
    assert names(page)[:10] == printed["pitcher_name"].head(10).to_list()
    shown = [float(text) for text in page.locator(dollars).all_text_contents()]
    assert shown == pytest.approx(printed["dollars"].to_list(), abs=0.6)

    page.reload()
    expect(page.locator(dollars).first).to_have_text(f"{shown[0]:.0f}")
    page.fill("[name=budget]", "5")
    expect(page.locator("#league")).to_contain_text("with $260 each. A budget must be from 30 to")


def test_the_pitch_type_filter(visit, named_folder):
    rows = read(named_folder, "arsenals").filter(pl.col("n_pitches") >= 200, pitch_type="FF")
    page = visit("pitch-types.html")
    page.select_option("[name=pitch_type]", "FF")
    assert column(page, "run_value_plus") == [
        f"{x:.1f}" for x in sorted(rows["run_value_plus"])[::-1]
    ]


def test_search_ignores_accents_and_opens_a_card_with_the_tables_numbers(visit, named_folder):
    page = visit("leaderboard.html")
    page.fill("[name=search]", "munoz ANDRES")
    page.click("#board td a")
    expect(page.locator("h1")).to_have_text("Andrés Muñoz")
    him = read(named_folder, "leaderboard").filter(pitcher_name=NAMES[2]).row(0, named=True)
    for name, digits in (("deception_plus", 1), ("command_plus", 1), ("fra", 2)):
        shown = page.locator(f"#percentiles [data-name={name}] strong > span")
        expect(shown).to_have_text(f"{him[name]:.{digits}f}")

    expect(page.locator("#headline b").first).to_have_text(f"{him['run_value_plus']:.1f}")
    splits = read(named_folder, "grade_splits").filter(pitcher_id=him["pitcher_id"])
    xwoba = splits.filter(pitch_type="ALL", split="vs left")["xwoba"].item()
    expect(page.locator("#grade-splits tr", has_text="vs left")).to_contain_text(f"{xwoba:.3f}")

    thrown = read(named_folder, "season_pitches").filter(pitcher=him["pitcher_id"])
    first_pitches = thrown.filter(stand="L", balls=0, strikes=0).drop_nulls("pitch_type")
    left = page.locator("[data-stand=L]")
    expect(left.locator("[data-count='0-0'] .n")).to_have_text(str(first_pitches.height))
    two_strikes = thrown.filter(stand="L", strikes=2)["pitch_type"].drop_nulls()
    shares = [
        100 * (two_strikes == code).mean() for code in left.locator(".chip").all_inner_texts()
    ]
    shown = left.locator("[data-count='Two strikes'] td:not(.n)").all_inner_texts()
    assert [int(text.replace("<1", "0")) for text in shown] == pytest.approx(shares, abs=0.501)

    scores = read(named_folder, "pitch_scores").filter(pitcher_id=him["pitcher_id"])
    last = scores.filter(game_date=pl.max("game_date")).to_dicts()
    assert page.locator(".pitch > .chip").all_text_contents() == [p["pitch_class"] for p in last]
    chances = [int(text.rstrip("%!")) for text in page.locator(".chance").all_text_contents()]
    assert chances == pytest.approx([100 * p[f"p_{p['pitch_class']}"] for p in last], abs=0.501)

    turns = thrown.filter(game_date=last[0]["game_date"]).unique(
        "at_bat_number", maintain_order=True
    )
    people = dict(read(named_folder, "players")["player_id", "name"].rows())
    assert page.locator(".at-bats h3").all_text_contents() == [
        f"Inning {inning} · {people[batter]} ({side})"
        for inning, batter, side in turns["inning", "batter", "stand"].rows()
    ]
    (opponent,) = {turns["home_team"][0], turns["away_team"][0]} - {him["team"]}
    expect(page.locator("#outing option:checked")).to_contain_text(opponent)


def test_any_pitcher_board_takes_a_minimum_of_innings(visit, named_folder):
    seasons = read(named_folder, "leaderboard")
    fewest = round(seasons.filter(role="starter")["ip"].median()) + 0.1
    enough = seasons.filter(pl.col("ip") >= fewest, role="starter")
    page = visit(f"leaderboard.html#role=starter&innings={fewest}&sort=command_plus")
    ranked = enough.sort("command_plus", descending=True)
    assert names(page) == ranked["pitcher_name"].to_list() != []
    for file in ("unpredictability", "pitch-types", "splits", "best-pitches", "forecasts"):
        page = visit(f"{file}.html#role=starter&innings={fewest}")
        assert set() < set(names(page)) <= set(enough["pitcher_name"]), file


def test_numbers_that_round_alike_sort_by_their_true_values(visit, named_folder):
    rows = read(named_folder, "leaderboard").drop_nulls("run_value_plus")
    assert rows["run_value_plus"].round(1).is_duplicated().any()
    for order in ("asc", "desc"):
        page = visit(f"leaderboard.html#pitches=0&sort=run_value_plus&order={order}")
        ranked = rows.sort("run_value_plus", descending=order == "desc").head(50)
        assert names(page)[: ranked.height] == ranked["pitcher_name"].to_list()


def test_the_front_page_leads_to_the_boards_that_it_quotes(visit, named_folder):
    outings = read(named_folder, "scored_appearances").filter(game_date=pl.max("game_date"))
    grades = outings.select(
        "pitcher_id", "game_date", "pitcher_name", "role", thrown="n_pitches"
    ).join(read(named_folder, "outing_grades"), on=["pitcher_id", "game_date"])
    starts = grades.filter(pl.col("thrown") >= 50, role="starter")
    best = starts.sort("run_value_plus", descending=True)["pitcher_name"].to_list()
    page = visit("index.html")
    story = page.locator("section", has_text="Best starts")
    assert story.locator("li a").all_text_contents() == best[:5] != []
    story.locator(".more").click()
    expect(page.locator("#board td a")).to_have_text(best)


def test_opening_days_board_gives_the_reason(visit, sparse_folder):
    page = visit("daily.html#2025-03-28", sparse_folder)
    expect(page.locator("#message")).to_contain_text("the model needs a pitcher's earlier pitches")
    expect(page.locator("#graphics h2")).to_contain_text("2025-03-28")
    expect(page.locator("main > .warning").last).to_contain_text("Overall+ is blank. Too little")


def test_a_daily_board_steps_through_dates_and_names_the_unscored(visit, sparse_folder):
    rows = read(sparse_folder, "scored_appearances")
    before, day = rows["game_date"].unique().sort()[-2:]
    page = visit("daily.html", sparse_folder)
    expect(page.locator("#board")).to_have_attribute("data-day", str(day))
    page.click("#earlier")
    expect(page.locator("#board")).to_have_attribute("data-day", str(before))
    rows = rows.filter(game_date=before)
    scored = rows.filter(pl.col("n_pitches") >= 15, status="evaluated")
    assert names(page) == scored.sort("normed_surprise", descending=True)["pitcher_name"].to_list()
    unscored = rows.filter(pl.col("status") != "evaluated")["pitcher_name"]
    assert sorted(page.locator("#unscored a").all_text_contents()) == sorted(unscored) != []
    expect(page.locator("#unscored")).to_contain_text("Under 100 earlier pitches")


def test_names_stay_text_in_pages_and_downloads(visit, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright is not told of this Firefox's downloads")
    page = visit("unpredictability.html")
    page.select_option("[name=role]", "starter")
    assert set(NAMES) <= set(names(page))
    with page.expect_download() as download:
        page.click("#download")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        saved = list(csv.DictReader(file))
    assert [row["Pitcher"] for row in saved] == [n.replace("=1", "'=1") for n in names(page)]
    assert [float(r["Deception+"]) for r in saved] == [*map(float, column(page, "deception_plus"))]
    assert {row["Simulated"] for row in saved} == {"true"}
    page.get_by_role("link", name=SCRIPT).click()
    expect(page.locator("h1")).to_have_text(SCRIPT)


@pytest.mark.parametrize("data", ["named_folder", "sparse_folder"])
def test_every_kind_of_page_fits_a_phone(visit, request, data):
    root = request.getfixturevalue(data)
    by_work = read(root, "pitcher_seasons").sort("total_pitches")["pitcher_id"]
    paths = [
        page.file for pages in MENU.values() for page in pages if page.file != "mlb-scale.html"
    ]
    visit("index.html", root).set_viewport_size({"width": 360, "height": 740})
    for path in (*paths, f"pitchers/{by_work[0]}.html", f"pitchers/{by_work[-1]}.html"):
        page = visit(path, root)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert not page.locator("[title]").count(), path  # nothing needs a hover
        assert not {"NaN", "undefined", "null"} & set(page.inner_text("body").split()), path


def test_a_card_that_stands_alone_needs_no_other_file(visit, named_folder, tmp_path):
    season = Season.open(leaderboard, store=Store(named_folder))
    tables = {table.name: season.read(table) for table in ON_A_CARD if season.has(table)}
    him = read(named_folder, "leaderboard").filter(pitcher_name=NAMES[0]).row(0, named=True)
    card = one_card(tables, season.about(leaderboard), him["pitcher_id"], ["A note."])
    (tmp_path / "card.html").write_text(card, "utf-8")
    page = visit("card.html", site=tmp_path)
    expect(page.locator("h1")).to_have_text(NAMES[0])
    expect(page.locator("#headline b").first).to_have_text(f"{him['run_value_plus']:.1f}")
    expect(page.locator("#failed")).to_be_hidden()
    assert page.locator("a:not([href^='#']), input[type=search]").count() == 0
