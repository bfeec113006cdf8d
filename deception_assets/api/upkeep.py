"""The commands that change the data folder. Each logs as it goes, and returns what it said."""

import os
from collections.abc import Sequence
from pathlib import Path

from deception_assets.catalog import lines
from deception_assets.catalog.depth_charts import store_chart
from deception_assets.catalog.imports import import_tables, tables_in_files
from deception_assets.catalog.raw import raw_pitches
from deception_assets.catalog.simulated import store_league
from deception_assets.errors import InputError
from deception_assets.graph import building
from deception_assets.graph.journal import Journal
from deception_assets.graph.recorder import Recorder
from deception_assets.levels import check_level, check_season, levels_of
from deception_assets.questions.depth_chart import depth_chart as read_depth_chart
from deception_assets.report.document import counted
from deception_assets.season.dates import Day, as_date
from deception_assets.sources.backlog import today
from deception_assets.store.declare import Request
from deception_assets.store.folder import Store

DEMO_TEAMS = 4
DEMO_DATES = {2024: 120, 2025: 60}  # the first season is long enough to calibrate the second


def season(
    *years: int,
    level: str = "mlb",
    offline: bool = False,
    refetch: bool = False,
    select: str | Sequence[str] | None = None,
) -> Journal:
    """Download what these seasons lack, then build what is missing or stale."""
    at, journal = check_level(level), Journal()
    if offline and refetch:
        raise InputError("--refetch downloads, so it can't go with --offline.")
    for year in years:
        check_season(at, year)
    names = [select] if isinstance(select, str) else select or []
    requests = [Request(Store(), at, year, refetch) for year in sorted(set(years))]
    building.update(journal, requests, [name.removeprefix(f"{at}/") for name in names], offline)
    return journal


def nightly(level: str = "mlb", as_of: Day | None = None) -> Journal:
    """Download yesterday, the last ten days again and whatever was missed, then build."""
    from deception_assets.sources.downloads import nightly_seasons

    at, day, store, journal = check_level(level), as_date(as_of) or today(), Store(), Journal()
    if day > today():
        raise InputError(f"--as-of {day} is in the future: it is {today()} in New York.")
    if seasons := nightly_seasons(store, at, raw_pitches, day):
        building.update(journal, [Request(store, at, year, as_of=day) for year in seasons])
    else:
        journal.say(f"No {at} season is under way on {day}: nothing to do.")
    return journal


def import_files(
    *paths: Path | str, level: str = "mlb", replace: bool = False, season: int | None = None
) -> Journal:
    """Add pitches or season tables from CSV, Parquet or Excel files, archives or folders."""
    at, store, journal = check_level(level), Store(), Journal()
    given = tables_in_files([Path(path) for path in paths], journal.warn)
    with Recorder(store) as recorder:
        summaries = import_tables(store, at, given, recorder.add, replace, season, journal.warn)
    flag = "" if at == "mlb" else f" --level {at}"
    next_step = f"Run `deception season YEAR --offline{flag}` to build from it."
    for line in (*summaries, next_step if recorder.started else "Nothing changed."):
        journal.say(line)
    return journal


def depth_chart(
    *paths: Path | str, season: int | None = None, rest: bool = False, clear: bool = False
) -> Journal:
    """Set pitchers' clubs, roles and playing time in the forecasts that are made from `season`.

    The files replace the stored chart, and a later file's values replace an earlier one's.
    """
    if clear == bool(paths):
        raise InputError("Give the depth chart's files, or else --clear to remove the stored one.")
    store, journal = Store(), Journal()
    chart = read_depth_chart([Path(path) for path in paths], season, rest, journal.warn)
    with Recorder(store) as recorder:
        if store_chart(store, chart.year, chart.season, chart.rows):
            recorder.add(("mlb", lines.depth_chart, str(chart.year)))
    when = f"the rest of {chart.season}" if rest else chart.season
    journal.say(
        f"The depth chart for {when} has {counted(chart.rows.height, 'pitcher', 'pitchers')}."
    )
    journal.say("Run `deception refresh` to apply it." if recorder.started else "Nothing changed.")
    return journal


def refresh(level: str | None = None) -> Journal:
    """Rebuild exactly what is stale or damaged, with no download."""
    building.refresh(journal := Journal(), Store(), levels_of(level))
    return journal


def demo() -> Journal:
    """Simulate a small league in ./demo-data, build it, and use it as the data folder."""
    from deception_assets.graph.home import BROKER
    from deception_assets.sources.simulated import simulate

    # It uses nothing of the user's own set-up: not the data, the run history or the workers.
    os.environ["DECEPTION_DATA"] = str(Path("demo-data").resolve())
    for name in ("DAGSTER_HOME", BROKER):
        os.environ.pop(name, None)
    store, journal = Store(), Journal()
    journal.say(f"Simulating a league in {store.root}. Nothing in it is real.")
    for year, dates in DEMO_DATES.items():
        store_league(store, simulate(year, DEMO_TEAMS, dates))
    building.update(journal, [Request(store, "mlb", year) for year in DEMO_DATES], offline=True)
    return journal
