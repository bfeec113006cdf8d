"""The files of the static site, for one season or all: what `deception report` writes."""

from datetime import date

from deception_assets import catalog
from deception_assets.catalog.plus_scores import scored_appearances
from deception_assets.catalog.report import leaderboard, report
from deception_assets.errors import InputError, StaleError
from deception_assets.levels import check_level, levels_of
from deception_assets.questions.selection import check_day
from deception_assets.report.graphics import daily_graphics
from deception_assets.season.dates import season_of
from deception_assets.season.reader import Season
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node


def site_seasons(season: int | None, level: str | None, day: date | None) -> list[Season]:
    """Open the season asked for, or else all that are built. A stale one is refused."""
    season_of(season, day)
    if season is not None:
        seasons = [Season.open(leaderboard, season, level or "mlb")]
    else:
        plans = [catalog.plan(Store(), each) for each in levels_of(level)]
        seasons = [Season(plan, year) for plan in plans for year in plan.built(leaderboard)]
    if not seasons:
        flag = " --level aaa" if levels_of(level) == ("aaa",) else ""
        raise StaleError(f"No season is built. Run `deception season YEAR{flag}`.")
    for each in seasons:
        each.read(scored_appearances)
        for parent in each.plan.parents(Node(report, each.year)):
            each.plan.read(parent)
    if day and not any(is_drawn(each, level, day) for each in seasons):
        raise InputError(f"--date {day} is in no season of {level or 'mlb'} that is built.")
    return seasons


def is_drawn(season: Season, level: str | None, day: date) -> bool:
    """Tell whether a date's graphics belong to this season. They are MLB's by default."""
    return (season.level, season.year) == (check_level(level or "mlb"), day.year)


def season_files(season: Season, day: date | None) -> dict[str, bytes]:
    """Return a season's site by path, with the graphics of `day` if there is one."""
    files = dict(season.read(report).collect().iter_rows())
    if day:
        appearances = season.read(scored_appearances)
        check_day(appearances, day)
        files |= daily_graphics(appearances, day, season.about(scored_appearances))
    return files
