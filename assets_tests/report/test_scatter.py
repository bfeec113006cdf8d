"""Any board as a scatter plot."""

import polars as pl
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from assets_tests.report.conftest import NAMES, read
from assets_tests.report.test_errands import at, back
from deception_assets.report.pages import BOARD_FILES
from deception_assets.store.folder import Store
from deception_assets.store.site import site_folder

POINTS = "plot.points.map(({ row, x, y }) => [row.pitcher_id, x, y])"
LAYOUT = "layOutPlot(plot, 360, 380)"


def assert_plots(page, rows):
    expect(page.locator("#left-out")).to_contain_text(f"{rows.height} of the board's")
    drawn, wanted = sorted(page.evaluate(POINTS)), sorted(rows.rows())
    assert len(drawn) > 1 and drawn == [pytest.approx(row, abs=0.051, rel=0) for row in wanted]


def test_the_chart_follows_the_filters_the_address_and_the_keyboard(visit, named_folder):
    rows = read(named_folder, "leaderboard").filter(pl.col("total_pitches") >= 200)
    rows = rows.select("pitcher_id", "stuff_runs_plus", "run_value_plus", "role")
    page = visit("leaderboard.html")
    page.set_viewport_size({"width": 390, "height": 800})
    page.press("[name=chart]", "Enter")
    at(page, "#y=run_value_plus&x=stuff_runs_plus")
    assert_plots(page, rows.drop("role"))
    page.select_option("[name=role]", "starter")
    assert_plots(page, rows.filter(role="starter").drop("role"))

    him = read(named_folder, "leaderboard").filter(pitcher_name=NAMES[2]).row(0, named=True)
    page.select_option("[name=pick]", str(him["pitcher_id"]))
    page.reload()
    expect(page.locator("#picked")).to_contain_text(
        f"{NAMES[2]} · Overall+: {him['run_value_plus']:.1f}"
    )
    assert NAMES[2] in page.evaluate(f"{LAYOUT}.texts.map((text) => text[2])")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.press("[name=pick]", "Home")
    page.press("[name=pick]", "ArrowDown")
    first = page.locator("[name=pick] option").nth(1).text_content()
    expect(page.locator("#picked a")).to_have_text(first)
    back(page)
    assert_plots(page, rows.drop("role"))


def test_a_dot_lies_where_its_figures_say_and_a_tap_names_it(visit, named_folder):
    rows = read(named_folder, "leaderboard").filter(pl.col("total_pitches") >= 200)
    page = visit("leaderboard.html#y=era&x=command_plus")
    expect(page.locator("#plot canvas")).to_be_visible()
    box = page.locator("#plot canvas").bounding_box()
    dots = page.evaluate(
        "([w, h]) => layOutPlot(plot, w, h).dots.map((d) => [d.point.label, d.across, d.down])",
        [box["width"], box["height"]],
    )
    name, across, down = min(dots, key=lambda dot: dot[2])
    assert name == rows.sort("era")["pitcher_name"][-1]
    assert max(dots, key=lambda dot: dot[1])[0] == rows.sort("command_plus")["pitcher_name"][-1]
    page.click("#plot canvas", position={"x": across, "y": down})
    expect(page.locator("[name=pick] option:checked")).to_have_text(name)


def test_a_column_against_last_seasons_pairs_the_same_pitch(visit, named_folder):
    before, now = (
        read(named_folder, "arsenals", year)
        .filter(pl.col("n_pitches") >= 50, pl.col("pitch_type") != "ALL")
        .select("pitcher_id", "pitch_type", "speed")
        for year in (2024, 2025)
    )
    page = visit("pitch-types.html#pitches=50&y=speed&x=last")
    assert_plots(page, before.join(now, on=["pitcher_id", "pitch_type"]).drop("pitch_type"))

    first = site_folder(Store(named_folder), "mlb", 2024)
    visit("pitch-types.html#y=speed&x=last", site=first)
    expect(page.locator("#left-out")).to_have_text("This site has no such board for 2023.")
    expect(page.locator("[name=x] [value=last]")).to_have_count(0)
    expect(page.locator("[name=save]")).to_be_disabled()
    visit("pitch-types.html#y=speed&x=<b>")
    expect(page.locator("#left-out")).to_contain_text("no column “<b>”")


@pytest.mark.slow
def test_every_board_with_rows_has_a_chart(visit, named_folder):
    site = site_folder(Store(named_folder), "mlb", 2025)
    for file in (file for file in BOARD_FILES.values() if (site / file).exists()):
        page = visit(file)
        expect(page.locator("#message")).not_to_have_text("Loading…")
        if page.is_enabled("[name=chart]"):
            page.click("[name=chart]")
            expect(page.locator("#plot canvas"), file).to_be_visible()
            keys = page.evaluate("plot.points.map((point) => point.key)")
            assert len(set(keys)) == len(keys), file
        else:
            assert page.inner_text("#message"), file


def test_the_saved_picture_says_what_it_is(visit, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright is not told of this Firefox's downloads")
    page = visit("leaderboard.html#role=starter&y=command_plus&x=last")
    expect(page.locator("#plot canvas")).to_be_visible()
    page.evaluate(
        """() => { const write = CanvasRenderingContext2D.prototype.fillText; window.written = [];
        CanvasRenderingContext2D.prototype.fillText = function (...given) {
          written.push(given[0]); write.apply(this, given); }; }"""
    )
    with page.expect_download() as download:
        page.click("[name=save]")
    with download.value.path().open("rb") as file:
        picture = imread(file)
    assert picture.shape[:2] == (1720, 2400) and picture.std() > 0
    words = " ".join(page.evaluate("written"))
    for said in ("Command+ in 2025 against 2024", "Starter · 200+ pitches", "SIMULATED", "pooled"):
        assert said in words
