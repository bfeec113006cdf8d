"""The site's build and its pages, against their limits. Run it alone on an idle machine.

python benchmarks/report_speed.py DATA_FOLDER SEASON      (a folder where that season is built)

The pages are opened in a site of five seasons at both levels. Copies of SEASON stand in for the
others, so every pitcher has a career of ten.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from measuring import deception
from playwright.sync_api import sync_playwright

from deception_assets.levels import LEVELS
from deception_assets.store.site import publish
from deception_assets.store.site_index import INDEX, joined

BUILD_SECONDS, OPEN_SECONDS, PAGE_BYTES = 20, 1, 1_500_000
SEASONS = 5
# When the page has drawn what it loads last, in seconds since it was asked for.
DRAWN = """async () => {
    await Promise.all([everySeason, document.fonts.ready]);
    await new Promise((resolve) => setTimeout(resolve));
    await Promise.all(requests.values());
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() / 1000;
}"""


def five_seasons(site: Path, season: int, folder: Path) -> None:
    paths = site.rglob("[!.]*.*")
    files = {path.relative_to(site).as_posix(): path.read_bytes() for path in paths}
    own = f'"level":"mlb","season":{season}'.encode()
    shared = {name: content for name, content in files.items() if name.startswith("summaries/")}
    copies = {
        (level, year): shared
        | {INDEX: files[INDEX].replace(own, f'"level":"{level}","season":{year}'.encode())}
        for level in LEVELS
        for year in range(season - SEASONS + 1, season + 1)
    }
    publish(joined({**copies, ("mlb", season): files}), folder)


def open_pages(site: Path, season: int) -> None:
    cards = sorted((site / "pitchers").iterdir(), key=lambda path: path.stat().st_size)
    four = ",".join(f"{card.stem}-mlb-{season}" for card in cards[-4:])
    pages = [path.name for path in sorted(site.glob("*.html"))]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        browser.new_page().goto((site / "glossary.html").as_uri())  # the browser's own start
        for name in (*pages, f"pitchers/{cards[-1].name}", f"compare.html#with={four}"):
            page, asked = browser.new_page(offline=True), set()
            page.on("request", lambda request, asked=asked: asked.add(urlsplit(request.url).path))
            page.goto(f"{site.as_uri()}/{name}")
            seconds = page.evaluate(DRAWN)
            size = sum(Path(url2pathname(path)).stat().st_size for path in asked)
            print(
                f"open {name[:22]:22} {seconds:.2f} s, {seconds / OPEN_SECONDS:.2f} of the limit; "
                f"{size / 1e6:.2f} MB, {size / PAGE_BYTES:.2f} of the limit"
            )
            page.close()


def main(built: Path, season: int, work: Path) -> None:
    data = shutil.copytree(built, work / "data", ignore=shutil.ignore_patterns("report", "site"))
    site = work / "site"
    cost = deception(data, "report", "--season", season, "--out", site)
    cards = len(list((site / "pitchers").iterdir()))
    print(f"report, {cards} cards: {cost}; {cost.wall / BUILD_SECONDS:.2f} of the limit")
    five_seasons(site, season, work / "five")
    open_pages(work / "five" / "mlb" / str(season), season)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), int(sys.argv[2]), Path(folder))
