"""Pages show their doubt and their samples, and an empty one gives its true reason."""

import csv
from datetime import date

import polars as pl
import pytest
from playwright.sync_api import expect

from assets_tests.report.conftest import read
from assets_tests.report.test_site import inputs
from deception_assets.report.reasons import why_empty
from deception_assets.report.site import build_site
from deception_assets.store.site import publish

pytestmark = pytest.mark.thorough

UNTYPED = 28


@pytest.fixture(scope="module")
def two(named_folder):
    """The ids of the two busiest pitchers."""
    return read(named_folder, "leaderboard").sort("total_pitches")["pitcher_id"].to_list()[-2:]


@pytest.fixture(scope="module")
def site(named_folder, two, tmp_path_factory):
    """Both have planted changes. The first has untyped pitches, none scored, and doubts."""
    tables, about = inputs(named_folder)
    him, other = two
    seen = [
        (him, "speed", 2, 2, "slower in May"),
        (him, "speed", 6, 6, "slower still"),
        (him, "speed", 6, 11, "slower still"),
        (other, "mix", 1, 1, "more sliders"),
    ]
    changes = pl.LazyFrame(
        [
            {"pitcher_id": who, "kind": kind, "change": words, "pitch_type": "FF", "strength": 2.0}
            | {"last_outing": date(2025, 5, outing), "game_date": date(2025, 5, listed)}
            for who, kind, outing, listed, words in seen
        ]
    )
    early = (pl.col("pitcher") == him) & (pl.int_range(pl.len()).over("pitcher") < UNTYPED)

    def his(name, value):
        return pl.when(pitcher_id=him).then(value).otherwise(name).alias(name)

    tables |= {
        "changes": pl.concat([tables["changes"].clear(), changes], how="diagonal_relaxed"),
        "season_pitches": tables["season_pitches"]
        .filter(pl.col("pitch_type").is_not_null(), game_type="R")
        .with_columns(pitch_type=pl.when(~early).then("pitch_type")),
        "leaderboard": tables["leaderboard"].with_columns(
            his("n_pitches_test", 0),
            his("run_value_plus_low", 20),
            his("siera", -1.83),
            his("stuff_note", pl.lit("a gap is assumed")),
        ),
        "tells": tables["tells"].clear(),
    }
    folder = tmp_path_factory.mktemp("planted") / "site"
    publish(dict(build_site(tables, about).rows()), folder)
    return folder


def test_what_changed_can_be_asked_for_a_week(visit, site):
    page, listed = visit("changes.html#2025-05-07", site=site), "#board td.is-change"
    expect(page.locator("#message")).to_contain_text("No change is clear")
    page.select_option("[name=span]", "7")
    expect(page.locator(listed)).to_have_text(["Slower still", "More sliders"])
    page.click("#later")
    expect(page.locator(listed)).to_have_text(["Slower still"])
    visit("changes.html#2025-05-05&span=7", site=site)
    expect(page.locator(listed)).to_have_text(["Slower in May", "More sliders"])


def test_a_card_tells_of_his_changes_and_leads_with_those_that_stand(visit, site, two):
    page = visit(f"pitchers/{two[0]}.html", site=site)
    expect(page.locator("#changed li")).to_have_text(["2025-05-06Slower still"])
    visit(f"pitchers/{two[1]}.html", site=site)
    expect(page.locator("#changed")).to_be_hidden()
    expect(page.locator("#changes li")).to_have_text(["2025-05-01More sliders"])


def test_a_card_says_what_it_leaves_out_and_what_each_figure_rests_on(
    visit, site, two, named_folder
):
    outings = read(named_folder, "scored_appearances").filter(pitcher_id=two[0], game_type="R")
    page = visit(f"pitchers/{two[0]}.html#{outings['game_date'].min()}", site=site)
    expect(page.locator("#outing h2")).to_be_in_viewport()
    expect(page.locator("#outing h2")).to_contain_text(page.inner_text("h1"))
    expect(page.locator("#outing")).to_contain_text(f"Not shown: {UNTYPED} pitches with no type")
    expect(page.locator("#workload")).to_contain_text(f"Left out: {UNTYPED} pitches")
    expect(page.locator("#tells .empty")).to_contain_text("Too few to tell: 0 scored pitches")
    overall = read(named_folder, "arsenals").filter(pitcher_id=two[0], pitch_type="ALL")
    graded = f"{overall['n_command'].item():,} graded pitches"
    expect(page.locator("#headline [data-name=command_plus]")).to_contain_text(graded)


def test_a_score_stands_over_its_interval_and_is_hollow_if_it_may_be_average(visit, named_folder):
    rows = read(named_folder, "leaderboard").filter(pl.col("total_pitches") >= 200)
    rows = rows.sort("run_value_plus", descending=True).head(50)
    page = visit("leaderboard.html")
    for name in ("run_value_plus", "command_plus", "surprise_plus"):
        ends = rows.select(pl.col(f"{name}_low", f"{name}_high").round(1)).rows()
        shown = page.locator(f"td.is-{name} .doubt").all_text_contents()
        assert [[*map(float, text.split("–"))] for text in shown] == [
            pytest.approx(pair, abs=0.501) for pair in ends
        ]
        hollow = page.locator(f"td.is-{name} .score").evaluate_all(
            "(all) => all.map((score) => score.matches('.unsure'))"
        )
        assert hollow == [low < 100 < high for low, high in ends] and len(set(hollow)) == 2


def test_a_grade_that_is_all_noise_is_left_out_and_an_assumption_is_marked(visit, site, two):
    page = visit(f"pitchers/{two[0]}.html", site=site)
    expect(page.locator("#headline [data-name=run_value_plus] b")).to_have_text("–")
    expect(page.locator("#headline [data-name=run_value_plus]")).to_contain_text("too few to say")
    expect(page.locator("#percentiles [data-name=run_value_plus]")).to_have_count(0)
    expect(page.locator("#percentiles")).to_contain_text("* A gap is assumed.")
    expect(page.locator("#percentiles")).to_contain_text("Grades are ranked among 2025's")
    visit("leaderboard.html#sort=total_pitches", site=site)
    row = page.locator("#board tr", has=page.locator(f"[href$='{two[0]}.html']"))
    expect(row.locator(".is-run_value_plus")).to_have_text("–")
    expect(row.locator(".is-stuff_runs_plus .score")).to_contain_text("*")


def test_an_era_estimate_below_zero_is_left_off_a_card(visit, site, two):
    for pitcher, count in zip(two, (0, 1), strict=True):
        page = visit(f"pitchers/{pitcher}.html", site=site)
        expect(page.locator("#percentiles [data-name=fip]")).to_have_count(1)
        expect(page.locator("#percentiles [data-name=siera]")).to_have_count(count)


@pytest.mark.parametrize("width", [390, 1280])
def test_headings_stay_in_view_and_a_laptop_shows_every_column(visit, width):
    for file in ("leaderboard.html#pitches=0", "forecasts.html#innings=0"):
        page = visit(file)
        page.set_viewport_size({"width": width, "height": 500})
        expect(page.locator(".dt-layout-table.fits")).to_have_count(int(width == 1280))
        page.locator("#board tbody tr").nth(30).evaluate("(row) => row.scrollIntoView()")
        page.evaluate("document.querySelector('.too-wide')?.scrollIntoView()")
        expect(page.locator("#board tbody tr").first).not_to_be_in_viewport()
        expect(page.locator("#board th").first).to_be_in_viewport()


def test_the_header_is_one_line_until_the_models_are_asked_for(visit):
    page = visit("leaderboard.html")
    assert "calibrated" not in page.inner_text(".about")
    page.click(".about summary")
    assert "pooled model · calibrated on stored MLB" in page.inner_text(".about")


def test_a_download_has_the_pages_headings(visit, browser, named_folder):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright is not told of this Firefox's downloads")
    page = visit("forecasts.html")
    with page.expect_download() as download:
        page.click("#download")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        headings, first, *_ = csv.reader(file)
    saved = dict(zip(headings, first, strict=True))
    assert len(saved) == len(headings) and not any("_" in heading for heading in headings)
    his = read(named_folder, "forecasts").filter(pitcher_id=int(saved["MLB id"])).row(0, named=True)
    assert float(saved["Forecast low (80%)"]) == pytest.approx(his["era_forecast_low"], abs=0.0051)
    assert float(saved["K-BB%"]) == pytest.approx(100 * his["k_bb_pct"], abs=0.051)


@pytest.mark.parametrize(
    ("board", "scored", "words"),
    [
        ("tells", [], "No regular-season pitch"),
        ("tells", [40], "too early to tell"),
        ("tells", [40, 900], "No pitcher's habit stands out"),
        ("catchers", [0], "No pitch could be scored"),
        ("catchers", [900], "don't say who caught"),
        ("best_pitches", [900], "No pitch has a grade. No tracking."),
    ],
)
def test_an_empty_board_gives_its_true_reason(board, scored, words):
    seasons = pl.LazyFrame({"n_pitches_test": scored, "grades_note": ["no tracking"] * len(scored)})
    assert words in why_empty(board, {"leaderboard": seasons})
