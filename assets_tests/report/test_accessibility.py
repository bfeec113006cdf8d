"""axe-core's verdict on every kind of page. `.ci/run` installs it."""

from pathlib import Path

import pytest

from assets_tests.report.conftest import read

AXE = Path(__file__).parents[2] / ".ci/node_modules/axe-core/axe.min.js"
# A page on disk may not fetch its own styles, which axe would do to preload them.
FIND_FAULTS = """async () => (await axe.run({ preload: false })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""


@pytest.mark.slow
@pytest.mark.skipif(not AXE.exists(), reason="needs `npm install --prefix .ci --no-save axe-core`")
@pytest.mark.parametrize("width", [390, 1400])
def test_no_page_has_a_serious_fault(visit, named_folder, width):
    him = read(named_folder, "leaderboard").sort("total_pitches")["pitcher_id"][-1]
    pages = {  # each with something that it draws last
        "index.html": "#season option + option",
        "daily.html": "#graphics canvas",
        "leaderboard.html": "#board td",
        "pitch-types.html#y=command_plus&x=last": "#plot canvas",
        "changes.html#span=30": "#board",
        "tells.html": "#board td",
        f"pitchers/{him}.html": "#career svg",
        f"compare.html#with={him}-mlb-2024,{him}-mlb-2025": "#compared td",
        "validation.html": ".bars",
        "glossary.html": ".terms",
    }
    for path, last in pages.items():
        page = visit(path)
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_selector(last, state="attached")
        page.fill("#find input", "an")
        page.add_script_tag(path=AXE)
        assert page.evaluate(FIND_FAULTS) == [], path
