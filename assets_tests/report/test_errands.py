"""Addresses, the search, careers and comparisons, and files that fail to load."""

import re
import shutil
from dataclasses import replace

import polars as pl
import pytest
from playwright.sync_api import expect

from assets_tests.report.conftest import NAMES, SEASON, read
from assets_tests.report.test_site import inputs
from deception_assets.pitches.names import matching_names
from deception_assets.report.site import build_site
from deception_assets.store.folder import Store
from deception_assets.store.site import publish, site_folder
from deception_assets.store.site_index import joined

pytestmark = pytest.mark.thorough


@pytest.fixture
def him(named_folder):
    return read(named_folder, "leaderboard").filter(pitcher_name=NAMES[2]).row(0, named=True)


@pytest.fixture
def copy(named_folder, tmp_path):
    """The stored site of every season, to break."""
    for folder in ("all-seasons", "mlb/site"):
        shutil.copytree(named_folder / folder, tmp_path / "copy" / folder)
    return tmp_path / "copy"


def at(page, end):
    expect(page).to_have_url(re.compile(f"{re.escape(end)}$"))


def back(page):
    page.evaluate("setTimeout(() => history.back())")


def test_back_reload_and_a_pasted_link_restore_a_board(visit):
    page, cells = visit("splits.html"), "#board td:is(.is-pitcher_name, .is-split)"
    page.select_option("[name=p_throws]", "R")
    page.fill("[name=pitches]", "20")
    page.click("th[data-name=n_pitches_test]")
    at(page, "order=desc")
    first_page = page.locator(cells).all_text_contents()
    page.click(".dt-paging .next")
    address = "splits.html#p_throws=R&pitches=20&sort=n_pitches_test&order=desc&page=2"
    at(page, address)
    expect(page.locator(".rank").first).to_have_text("51")
    second_page = page.locator(cells).all_text_contents()

    page.click("#board td a")
    expect(page.locator("#headline b")).to_have_count(5)
    for restore in (back, lambda page: page.reload(), lambda _: visit(address)):
        restore(page)
        expect(page.locator(cells)).to_have_text(second_page)
        expect(page.locator("[name=p_throws]")).to_have_value("R")
        expect(page.locator("[name=pitches]")).to_have_value("20")

    page.click(".dt-paging .previous")
    expect(page.locator(cells)).to_have_text(first_page)
    at(page, "order=desc")
    back(page)
    expect(page.locator(cells)).to_have_text(second_page)


def test_a_cards_address_is_the_outing_on_screen(visit, named_folder, him):
    outings = read(named_folder, "scored_appearances").filter(pitcher_id=him["pitcher_id"])
    first, second = map(str, outings["game_date"].sort()[:2])
    card = f"pitchers/{him['pitcher_id']}.html"
    page = visit(f"{card}#{first}")
    shown = page.locator("#outing [data-date]")
    expect(page.locator("#career tbody tr").first).to_be_attached()
    expect(page.locator("#outing select")).to_be_in_viewport()
    expect(shown).to_have_attribute("data-date", first)
    page.select_option("#outing select", second)
    page.click("#trend button:text-is('MPH')")
    at(page, f"#{second}&trend=speed")
    page.reload()
    expect(shown).to_have_attribute("data-date", second)
    expect(page.locator("#trend [aria-pressed=true]")).to_have_text("MPH")
    back(page)
    expect(shown).to_have_attribute("data-date", first)

    visit(f"{card}#2025-12-25")
    expect(page.locator("#outing")).to_contain_text("No outing of his is stored for 2025-12-25")
    expect(shown).to_have_count(0)


def test_the_switch_keeps_the_page_and_its_filters(visit, named_folder):
    page = visit("daily.html#role=starter")
    at(page, "daily.html#2025-05-11&role=starter")
    page.select_option("#season", "mlb-2024")
    last = read(named_folder, "scored_appearances", 2024)["game_date"].max()
    at(page, f"2024/daily.html#{last}&role=starter")
    back(page)
    at(page, "2025/daily.html#2025-05-11&role=starter")
    expect(page.locator("#season")).to_have_value("mlb-2025")


def test_any_page_finds_any_pitcher_or_the_nearest_names(visit, him):
    page = visit("validation.html")
    page.fill("#find input", "andres munos")
    expect(page.locator(".found")).to_contain_text("Nobody has that name. The nearest are:Andrés")
    page.fill("#find input", "MUNOZ, andres")
    expect(page.locator(".found > *")).to_have_count(1)
    page.press("#find input", "Enter")
    at(page, f"2025/pitchers/{him['pitcher_id']}.html")
    page.fill("#find input", "alert")
    expect(page.locator(".found a")).to_contain_text(NAMES[0])


def test_a_search_names_the_season_that_it_opens(visit, named_folder, him):
    page = visit("glossary.html", site=site_folder(Store(named_folder), "mlb", 2024))
    page.fill("#find input", "munoz")
    expect(page.locator(".found small")).to_have_text("Simulated MLB 2024")
    page.click(".found a")
    at(page, f"2024/pitchers/{him['pitcher_id']}.html")


def test_compare_says_why_a_season_is_not_added_twice(visit, named_folder, him):
    one = him["pitcher_id"]
    page = visit(f"compare.html#with={one}-mlb-2025,{one}-mlb-2025,{one}-mlb-2024")
    expect(page.locator("#room")).to_contain_text("asked for twice is shown once")
    expect(page.locator("#chosen option:disabled")).to_contain_text(["already here"] * 2)
    page.fill("#add input", str(one))
    expect(page.locator("#add .found")).to_contain_text("All his seasons are here")
    overall = (read(named_folder, "arsenals", year) for year in (SEASON, 2024))
    graded = [
        rows.filter(pitcher_id=one, pitch_type="ALL")["n_run_value"].item() for rows in overall
    ]
    shown = page.locator("#compared section").first.locator("[data-name=n_run_value] td")
    expect(shown).to_have_text([f"{n:,}" for n in graded])


def test_the_site_matches_names_as_the_commands_do(visit):
    wanted = {
        "aj puk": "A.J. Puk",
        "j.p. sears": "JP Sears",
        "obrien": "Riley O'Brien",
        "woods-richardson": "Simeon Woods Richardson",
        "michael king": "Mike King",
        "delacruz": "Bryan De La Cruz",
        "daniel lynch jr": "Daniel Lynch IV",
    }
    page, names = visit("glossary.html"), [*wanted.values(), "Michael Kopech", "T. J. McFarland"]
    for asked in (*wanted, "tj", "mi", "constructor king", "?"):
        found = page.evaluate("([a, b]) => [...matchingNames(a, b)].sort()", [names, asked])
        assert found == matching_names(names, asked)
        assert asked not in wanted or found == [wanted[asked]]


def test_a_career_has_both_levels_on_one_scale(visit, named_folder, him, tmp_path):
    tables, about = inputs(named_folder)
    scaled = tables["arsenals"].with_columns(pl.col("run_value_plus") - 7, pl.col("speed") - 2)
    minors = build_site(tables | {"mlb_scale_arsenals": scaled}, replace(about, level="aaa"))
    sites = {("mlb", year): read(named_folder, "report", year) for year in (2024, SEASON)}
    sites["aaa", SEASON] = minors
    publish(joined({key: dict(rows.rows()) for key, rows in sites.items()}), tmp_path / "site")

    page = visit(f"mlb/2025/pitchers/{him['pitcher_id']}.html", site=tmp_path / "site")
    own = {"pitcher_id": him["pitcher_id"]}
    before = read(named_folder, "leaderboard", 2024).filter(**own)["run_value_plus"].item()
    grades = [f"{x:.1f}" for x in (before, him["run_value_plus"] - 7, him["run_value_plus"])]
    expect(page.locator("#career td[data-name=run_value_plus] > span")).to_have_text(grades)
    then, now = (
        read(named_folder, "arsenals", year).filter(**own, pitch_type="FF")["speed"].item()
        for year in (2024, SEASON)
    )
    speeds = [f"{speed:.1f}" for speed in (then, now - 2, now)]
    expect(page.locator("#career [data-type=FF] td")).to_have_text(speeds)
    page.click("[data-season=aaa-2025] a")
    totals = page.locator("#arsenal .total [data-name=run_value_plus] > span")
    expect(totals).to_have_text(grades[:0:-1])


def test_up_to_four_pitcher_seasons_are_compared(visit, named_folder, him):
    seasons = {year: read(named_folder, "leaderboard", year) for year in (2024, SEASON)}
    one = him["pitcher_id"]
    other, third = seasons[SEASON].filter(pl.col("pitcher_id") != one)["pitcher_id"][:2]
    page = visit(f"pitchers/{one}.html")
    page.click(".lead a")

    def shows(*chosen):
        at(page, "#with=" + ",".join(f"{who}-mlb-{year}" for who, year in chosen))
        eras = [seasons[year].filter(pitcher_id=who)["era"].item() for who, year in chosen]
        expect(page.locator("[data-name=era] td > span")).to_have_text([f"{x:.2f}" for x in eras])

    for pitcher in (one, other, third):
        page.fill("#add input", str(pitcher))
        page.click("#add .found button")
    four = [(one, 2025), (one, 2024), (other, 2025), (third, 2025)]
    shows(*four)
    expect(page.locator("#add input")).to_be_disabled()
    page.locator("#chosen button").first.click()
    shows(*four[1:])
    page.locator("#chosen select").last.select_option("mlb-2024")
    shows(*four[1:3], (third, 2024))
    page.reload()
    shows(*four[1:3], (third, 2024))
    back(page)
    shows(*four[1:])

    visit(f"compare.html#with={one}-mlb-2019,nobody,{one}-mlb-2025")
    problems = ["no season “mlb-2019” for Andrés Muñoz", "no pitcher “nobody”"]
    expect(page.locator("#chosen .warning")).to_contain_text(problems)
    expect(page.locator("[data-name=era] td")).to_have_count(1)


@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_a_date_that_fails_to_load_never_shows_anothers_rows(visit, copy, faults, damage):
    file = site_folder(Store(copy), "mlb", SEASON) / "days/2025-05-10.js"
    file.unlink() if damage == "missing" else file.write_bytes(file.read_bytes()[:500])
    page = visit("daily.html#2025-05-11", copy)
    expect(page.locator("#board td a").first).to_be_visible()
    page.click("#earlier")
    expect(page.locator("#message")).to_contain_text("The file for 2025-05-10 did not load")
    expect(page.locator("#board td a")).to_have_count(0)
    expect(page.locator("#download")).to_be_disabled()
    expect(page.locator("#graphics")).to_be_hidden()
    page.click("#earlier")
    expect(page.locator("#board")).to_have_attribute("data-day", "2025-05-09")
    expect(page.locator("#graphics h2")).to_contain_text("2025-05-09")

    visit("daily.html#2025-12-25", copy)
    expect(page.locator("#message")).to_contain_text("No game is stored for 2025-12-25")
    expect(page.locator("#download")).to_be_disabled()
    faults.clear()


def test_other_missing_files_are_said_to_be_missing(visit, copy, faults, him):
    card = f"pitchers/{him['pitcher_id']}.html"
    shutil.rmtree(copy / "mlb/site/2024/summaries")
    page = visit(card, copy)
    expect(page.locator("[data-season=mlb-2024]")).to_contain_text("did not load")
    shutil.rmtree(copy / "all-seasons")
    expect(visit(card, copy).locator("#career")).to_contain_text("only this one is shown")
    expect(page.locator("[data-season]")).to_have_count(1)
    expect(page.locator("#failed")).to_be_hidden()
    (copy / "mlb/site/2025/static/data.js").unlink()
    expect(visit("leaderboard.html", copy).locator("#failed")).to_be_visible()
    faults.clear()
