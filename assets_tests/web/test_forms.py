"""The forms and the card's what-if in a browser: by keyboard, on a phone, and with Back."""

import pytest
from playwright.sync_api import expect

from assets_tests.report.test_accessibility import AXE, FIND_FAULTS
from deception_assets import api

HIM = 9000001
# For each form: what to type in each input, and then one value that it must refuse.
TYPED = {
    "whatif": ({"pitcher": HIM, "pitch": "Four", "speed": 1}, ("speed", 95, "can't be 95")),
    "advance": ({"pitcher": HIM}, ("pitcher", "Nobody", "No pitcher")),
    "matchup": ({"pitchers": HIM, "batters": "SIM03"}, ("team", "Nowhere", "No stored club")),
    "today": ({"days": 2}, ("days", 0, "--days")),
    "pitcher": ({"name": HIM, "season": 2024}, ("season", 1900, "has seasons from")),
}


@pytest.fixture
def page(browser, named, address, faults):
    """A phone. Any complaint of the browser's but a refusal's status is a fault."""
    opened = browser.new_page(base_url=address, viewport={"width": 390, "height": 800})
    opened.on("console", lambda m: "status of 4" in m.text or faults.append(m.text))
    opened.on("pageerror", lambda error: faults.append(str(error)))
    yield opened
    opened.close()


def check_usable(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    if AXE.exists():
        page.evaluate(AXE.read_text("utf-8"))
        assert page.evaluate(FIND_FAULTS) == []


def type_into(page, name, value):
    """Reach the input with Tab alone, and type over what it holds."""
    for _ in range(40):
        if page.evaluate("document.activeElement.name") == name:
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Control+A")
    page.keyboard.type(str(value))


def send(page):
    while page.evaluate("document.activeElement.type") != "submit":
        page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.mark.slow
@pytest.mark.parametrize("form", TYPED)
def test_a_form_answers_refuses_and_survives_back_and_reload(page, form, mlb):
    good, (name, wrong, cause) = TYPED[form]
    page.goto(f"/ask/{form}")
    for each, value in good.items():
        type_into(page, each, value)
    send(page)
    expect(page.locator("#problem")).to_be_hidden()
    answer = page.locator("#answer").inner_text()
    assert "Save as one file" in answer
    check_usable(page)

    type_into(page, name, wrong)
    send(page)
    expect(page.locator("#problem")).to_contain_text(cause)
    expect(page.locator("#problem")).to_be_focused()
    expect(page.locator(f"[name={name}]")).to_have_value(str(wrong))
    check_usable(page)
    for return_to_it in (page.go_back, page.reload):
        return_to_it()
        expect(page.locator("#answer")).to_have_text(answer, use_inner_text=True)


@pytest.mark.slow
def test_files_are_chosen_or_dropped_and_the_answer_opens_offline(page, game, tmp_path, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright can't choose or save files in Firefox")
    page.goto("/ask/grade")
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    page.set_input_files("[multiple]", tmp_path / "notes.csv")
    expect(page.locator("#problem")).to_contain_text("notes.csv")

    dropped = page.evaluate_handle(
        "t => { const d = new DataTransfer(); d.items.add(new File([t], 'g.csv')); return d }",
        game.read_text(),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#answer")).to_contain_text("300 pitches")
    expect(page.locator("#problem")).to_be_hidden()
    check_usable(page)

    page.reload()
    (staff := tmp_path / "staff").mkdir()
    for file in (game, tmp_path / "notes.csv"):
        (staff / file.name).write_bytes(file.read_bytes())
    page.set_input_files("[webkitdirectory]", staff)
    expect(page.locator("#answer")).to_contain_text("notes.csv")  # it is skipped, and named
    with page.expect_download() as download:
        page.click("text=Save as one file")
    download.value.save_as(tmp_path / "saved.html")
    page.goto((tmp_path / "saved.html").as_uri())
    expect(page.locator("body")).to_contain_text("300 pitches")


@pytest.mark.slow
def test_a_pitch_is_dragged_or_moved_by_keyboard_on_a_card(page):
    def shows(**change):
        stuff = api.whatif(HIM, "FF", **change).arsenal.filter(pitch_type="FF")["stuff_runs_plus"]
        expect(page.locator("#regraded tr", has_text="Four-seamer")).to_contain_text(
            f"{stuff.item():.1f}"
        )

    page.goto(f"/mlb/site/2025/pitchers/{HIM}.html#pitch=FF")
    page.locator("#whatif svg").scroll_into_view_if_needed()
    shows()
    expect(page.locator("#additions h3")).to_be_visible()
    page.focus("#whatif [name=speed]")
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    shows(speed=2)

    page.locator("#whatif [data-pitch=FF]").hover()
    box, inch = (
        page.locator("#whatif [data-pitch=FF] circle").bounding_box(),
        page.locator("#whatif svg").first.bounding_box()["width"] / 54,
    )
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + 3 * inch, steps=5)
    page.mouse.up()
    shows(speed=2, rise=-3)
    check_usable(page)
    page.reload()
    page.locator("#whatif svg").first.scroll_into_view_if_needed()
    shows(speed=2, rise=-3)
    page.go_back()
    shows(speed=2)


@pytest.mark.slow
def test_a_real_coachs_file_is_graded_with_nothing_stored(browser, address, shared):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright can't choose files in Firefox")
    file = shared / "data/failing/lab/trackman_wrong_hand.csv"
    with browser.new_page(base_url=address, viewport={"width": 390, "height": 800}) as page:
        page.goto("/ask/grade")
        page.set_input_files("[multiple]", file)
        stuff = api.grade(file).staff["stuff_runs_plus"][0]
        expect(page.locator("#answer")).to_contain_text(f"{stuff:.1f}")
        expect(page.locator("#answer")).to_contain_text("-handed, but the release and break")
        check_usable(page)
