"""A simulated league with awkward names, one with too little data for any scale, and browsers."""

import shutil
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from assets_tests.folders import build_all, once
from deception_assets import catalog
from deception_assets.catalog.lines import official_lines
from deception_assets.catalog.raw import players
from deception_assets.catalog.simulated import store_league
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.site import site_folder

SEASON = 2025
SCRIPT = "</script><script>alert(1)</script><img src=x>"
BROWSERS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
NAMES = [SCRIPT, "=1+1", "Andrés Muñoz", "[bold]A[/b] \x1b[31m$\\x$"]


def read(root: Path, name: str, season: int = SEASON) -> pl.DataFrame:
    return catalog.plan(Store(root), "mlb").read(Node(catalog.find(name), season)).collect()


@pytest.fixture(scope="session")
def named_folder(built_folder, tmp_path_factory) -> Path:
    """The four busiest pitchers have `NAMES`. Shared, so never write to it."""

    def make(root):
        shutil.copytree(built_folder, root, ignore=shutil.ignore_patterns("locks"))
        busiest = read(root, "pitcher_seasons").sort("total_pitches", "pitcher_id").tail(len(NAMES))
        names, store = dict(zip(busiest["pitcher_id"], NAMES, strict=True)), Store(root)
        for source, key, name in (
            (players, "player_id", "name"),
            (official_lines, "pitcher_id", "pitcher_name"),
        ):
            renamed = pl.col(key).replace_strict(names, default=pl.col(name)).alias(name)
            store.put("mlb", source, str(SEASON), read(root, source.name).with_columns(renamed))
        build_all(store)

    return once(tmp_path_factory, "named", make)


@pytest.fixture(scope="session")
def sparse_folder(tmp_path_factory) -> Path:
    """Two teams' first twelve dates. Shared, so never write to it."""

    def make(root):
        store_league(Store(root), simulate(SEASON, teams=2, dates=12))
        build_all(Store(root))

    return once(tmp_path_factory, "sparse", make)


@pytest.fixture
def named(named_folder, monkeypatch, _own_data_folder) -> Path:
    monkeypatch.setenv("DECEPTION_DATA", str(named_folder))
    return named_folder


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def browser(request):
    path = next(filter(None, map(shutil.which, BROWSERS[request.param])), None)
    if path is None:
        pytest.skip(f"needs {request.param} on the PATH")
    # This channel speaks WebDriver BiDi, which an unpatched Firefox understands. Playwright
    # can't follow it back to a page that it kept alive.
    quiet = {"network.dns.disabled": True, "browser.sessionhistory.max_total_viewers": 0}
    options = {
        "chromium": {"args": ["--disable-background-networking"]},
        "firefox": {"channel": "moz-firefox", "firefox_user_prefs": quiet},
    }
    expect.set_options(timeout=20_000)
    with sync_playwright() as driver:
        yield driver[request.param].launch(executable_path=path, **options[request.param])


@pytest.fixture
def faults():
    """What the browser complains of. A test that expects a complaint clears it."""
    found = []
    yield found
    assert not found


@pytest.fixture
def visit(browser, named_folder, faults):
    """Opens a page from disk. A console message, a dialog or an outside request is a fault."""
    page = browser.new_page()
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    inside = ("file:", "blob:", "about:", "data:")
    page.on("request", lambda r: r.url.startswith(inside) or faults.append(r.url))

    def open_page(path, root=named_folder, site=None):
        address = f"{(site or site_folder(Store(root), 'mlb', SEASON)).as_uri()}/{path}"
        if page.url.partition("#")[0] == address.partition("#")[0]:
            page.goto("about:blank")  # or else the open page would only be told of the new address
        page.goto(address)
        return page

    yield open_page
    page.close()
