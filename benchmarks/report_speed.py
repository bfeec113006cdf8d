"""The site's build, its pages and `show`, against their limits. Run it alone on an idle machine.

python benchmarks/report_speed.py DATA_FOLDER SEASON      (a folder where that season is built)
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measuring import deception
from playwright.sync_api import sync_playwright

from deception_assets.report.boards import BOARDS
from deception_assets.report.site import PAGES

BUILD_SECONDS, OPEN_SECONDS, SHOW_SECONDS = 20, 1, 1.5


def main(built: Path, season: str, work: Path) -> None:
    data = shutil.copytree(built, work / "data", ignore=shutil.ignore_patterns("report", "site"))
    site = work / "site"
    cost = deception(data, "report", "--season", season, "--out", site)
    cards = sorted((site / "pitchers").iterdir(), key=lambda path: path.stat().st_size)
    print(f"report, {len(cards)} cards: {cost}; {cost.wall / BUILD_SECONDS:.2f} of the limit")
    for name in BOARDS:
        cost = deception(data, "show", name, "--season", season)
        print(f"show {name:13} {cost}; {cost.wall / SHOW_SECONDS:.2f} of the limit")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for path in (*(site / file for file, _ in PAGES.values()), cards[-1]):
            page = browser.new_page(offline=True)
            page.goto(path.as_uri())
            seconds = page.evaluate("new Promise(requestAnimationFrame)") / 1000
            print(f"open {path.name:22} {seconds:.2f} s; {seconds / OPEN_SECONDS:.2f} of the limit")
            page.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), sys.argv[2], Path(folder))
