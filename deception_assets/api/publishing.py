"""Write the static site."""

from pathlib import Path

from deception_assets.catalog.report import report as site
from deception_assets.errors import InputError
from deception_assets.graph.building import build
from deception_assets.graph.journal import Journal
from deception_assets.levels import LEVELS
from deception_assets.questions.site import is_drawn, season_files, site_seasons
from deception_assets.report.export import check_folder
from deception_assets.report.graphics import FOLDER
from deception_assets.season.dates import Day, as_date
from deception_assets.store.folder import Store
from deception_assets.store.site import SHARED, publish
from deception_assets.store.site_index import joined


def report(
    season: int | None = None,
    out: Path | str | None = None,
    level: str | None = None,
    date: Day | None = None,
) -> Journal:
    """Write one site over every built season, or over one. With a `date`, add its graphics."""
    store, journal, day = Store(), Journal(), as_date(date)
    folder = Path(
        out or ("site" if season is None else f"site-{(level or 'mlb').lower()}-{season}")
    )
    if any(folder.resolve().is_relative_to(store.root / own) for own in (*LEVELS, SHARED)):
        raise InputError(f"{folder} is among the stored tables. Choose another --out.")
    check_folder(folder)
    for each in site_seasons(season, level, day):
        if not each.is_fresh(site):
            build(journal, store, each.level, each.year, [site])
    sites = {
        (each.level, each.year): season_files(
            each, day if day and is_drawn(each, level, day) else None
        )
        for each in site_seasons(season, level, day)
    }
    files = joined(sites) if season is None else next(iter(sites.values()))
    publish(files, folder, keep=FOLDER)
    for name in (name for name in files if f"{FOLDER}/{day}-" in name):
        journal.say(f"Wrote {folder / name}.")
    what = "The site (simulated data)" if store.simulated else "The site"
    journal.say(f"{what} is at {(folder / 'index.html').resolve().as_uri()}")
    return journal
