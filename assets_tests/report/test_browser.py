"""The published site, opened from disk in Chromium."""

import csv
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from assets_tests.report.conftest import NAMES, SCRIPT, SEASON, read
from deception_assets.report.site import PAGES, TRUST
from deception_assets.store.folder import Store
from deception_assets.store.site import site_folder


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser, named_folder):
    """Opens a page. A console message, a dialog or an outside request fails the test."""
    page, faults = browser.new_page(offline=True), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))

    def open_page(path, root=named_folder):
        page.goto(f"{site_folder(Store(root), 'mlb', SEASON).as_uri()}/{path}")
        return page

    yield open_page
    page.close()
    assert not faults


def column(page, name):
    return page.locator(f"#board td.is-{name}").all_text_contents()


def names(page):
    return page.locator("#board td a").all_text_contents()


def test_a_board_sorts_and_filters_the_tables_numbers(visit, named_folder):
    rows = read(named_folder, "leaderboard").filter(pl.col("n_pitches_test") >= 200)
    page = visit("index.html")
    best = rows.sort("run_value_plus", descending=True).head(50)
    assert names(page) == best["pitcher_name"].to_list()
    for name, digits in (("deception_plus", 1), ("stuff_runs_plus", 1), ("era_forecast", 2)):
        assert column(page, name) == [f"{value:.{digits}f}" for value in best[name]]

    team = best["team"][0]
    for name, value in (("role", "starter"), ("p_throws", "R"), ("team", team)):
        page.select_option(f"[name={name}]", value)
    page.fill("[name=minimum]", "500")
    page.click("th[data-name=fra]")
    left = rows.filter(pl.col("n_pitches_test") >= 500, role="starter", p_throws="R", team=team)
    assert left.height > 1
    expect(page.locator("#board td.is-fra")).to_have_text([f"{x:.2f}" for x in sorted(left["fra"])])
    page.click("th[data-name=fra]")
    expect(page.locator("#board td.is-fra").first).to_have_text(f"{left['fra'].max():.2f}")


def test_the_pitch_type_filter(visit, named_folder):
    rows = read(named_folder, "arsenals").filter(pl.col("n_pitches") >= 200, pitch_type="FF")
    page = visit("pitch-types.html")
    page.select_option("[name=pitch_type]", "FF")
    assert column(page, "run_value_plus") == [
        f"{x:.1f}" for x in sorted(rows["run_value_plus"])[::-1]
    ]


def test_search_ignores_accents_and_opens_a_card_with_the_tables_numbers(visit, named_folder):
    page = visit("index.html")
    page.fill("[name=search]", "munoz ANDRES")
    page.click("#board td a")
    expect(page.locator("h1")).to_have_text("Andrés Muñoz")
    him = read(named_folder, "leaderboard").filter(pitcher_name=NAMES[2]).row(0, named=True)
    for name, digits in (("deception_plus", 1), ("pitching_plus", 1), ("fra", 2)):
        shown = page.locator(f"#percentiles [data-name={name}] strong")
        expect(shown).to_have_text(f"{him[name]:.{digits}f}")

    expect(page.locator("#headline b").first).to_have_text(f"{him['run_value_plus']:.1f}")
    splits = read(named_folder, "grade_splits").filter(pitcher_id=him["pitcher_id"])
    xwoba = splits.filter(pitch_type="ALL", split="vs left")["xwoba"].item()
    expect(page.locator("#grade-splits tr", has_text="vs left")).to_contain_text(f"{xwoba:.3f}")

    thrown = read(named_folder, "season_pitches").filter(pitcher=him["pitcher_id"])
    first_pitches = thrown.filter(stand="L", balls=0, strikes=0).drop_nulls("pitch_type")
    expect(page.locator("[data-stand=L] .count small").nth(1)).to_have_text(
        str(first_pitches.height)
    )

    scores = read(named_folder, "pitch_scores").filter(pitcher_id=him["pitcher_id"])
    last = scores.filter(game_date=pl.max("game_date")).to_dicts()
    assert page.locator(".pitch > .chip").all_text_contents() == [p["pitch_class"] for p in last]
    chances = [int(text.rstrip("%!")) for text in page.locator(".chance").all_text_contents()]
    assert chances == pytest.approx([100 * p[f"p_{p['pitch_class']}"] for p in last], abs=0.501)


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


def test_names_stay_text_in_pages_and_downloads(visit):
    page = visit("unpredictability.html")
    page.select_option("[name=role]", "starter")
    assert set(NAMES) <= set(names(page))
    with page.expect_download() as download:
        page.click("#download")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        saved = list(csv.DictReader(file))
    assert [row["pitcher_name"] for row in saved] == [n.replace("=1", "'=1") for n in names(page)]
    assert [float(r["deception_plus"]) for r in saved] == [
        *map(float, column(page, "deception_plus"))
    ]
    assert {row["simulated"] for row in saved} == {"true"}
    page.get_by_role("link", name=SCRIPT).click()
    expect(page.locator("h1")).to_have_text(SCRIPT)


@pytest.mark.parametrize("data", ["named_folder", "sparse_folder"])
def test_every_kind_of_page_fits_a_phone(visit, request, data):
    root = request.getfixturevalue(data)
    by_work = read(root, "pitcher_seasons").sort("total_pitches")["pitcher_id"]
    paths = [file for file, _ in (*PAGES.values(), TRUST)]
    visit("index.html", root).set_viewport_size({"width": 360, "height": 740})
    for path in (*paths, f"pitchers/{by_work[0]}.html", f"pitchers/{by_work[-1]}.html"):
        page = visit(path, root)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert not {"NaN", "undefined", "null"} & set(page.inner_text("body").split()), path
