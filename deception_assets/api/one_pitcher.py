"""Score one pitcher with the shipped models, from nothing: what `deception pitcher` runs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from deception_assets.api.frames import Analysis
from deception_assets.catalog.lines import imported_lines, line_status, official_lines
from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.errors import InputError
from deception_assets.forecast.columns import CONTACT, PITCH_RATES, TABLE, shaped
from deception_assets.forecast.pitch_lines import pitch_totals
from deception_assets.levels import FIRST_SEASON, Level, check_level, check_season
from deception_assets.store.site import publish

if TYPE_CHECKING:
    from deception_assets.sources.one_pitcher import Namesake

LINES_BACK = 2  # seasons before this one that a forecast reads
FULL_HISTORY = 500  # with fewer MLB pitches than this before the season, Triple-A fills in


class Pitcher(NamedTuple):
    pitcher_id: int
    summary: pl.DataFrame  # his row of the leaderboard
    analysis: Analysis  # every other table
    card: Path | None


def refuse_namesakes(found: Sequence["Namesake"]) -> int:
    listed = "; ".join(namesake.description for namesake in found)
    raise InputError(f"More than one pitcher has that name: {listed}. Give the id.")


def pitcher(
    name: str | int,
    season: int,
    out: Path | str | None = None,
    level: Level = "mlb",
    choose: Callable[[Sequence["Namesake"]], int] = refuse_namesakes,
) -> Pitcher:
    """Download one pitcher's season and the one before, score him, and write his card in `out`.

    Nothing is put in the data folder. `choose` picks an id when several pitchers have the name.
    """
    from deception_assets.sources import one_pitcher, savant

    level, asked = check_level(level), str(name)
    check_season(level, season)
    lines = {season: one_pitcher.league_lines(level, season, needed=not asked.strip().isdecimal())}
    found = one_pitcher.find_pitchers(asked, season, lines[season])
    him = found[0].pitcher_id if len(found) == 1 else choose(found)

    now = savant.pitcher_season(level, him, season)
    if now.is_empty():
        raise InputError(f"Savant has no {level} pitches of {season} for {found[0].description}.")
    before = savant.pitcher_season(level, him, season - 1)
    minors = None
    if level == "mlb" and before.height < FULL_HISTORY:
        minors = pl.concat(savant.pitcher_season("aaa", him, year) for year in (season - 1, season))
    analysis = Analysis(
        pl.concat([before, now]),
        level=level,
        triple_a=minors if minors is not None and minors.height else None,
        calibrate_on="shipped",
    )

    years = range(max(season - LINES_BACK, FIRST_SEASON[level]), season)
    lines |= {year: one_pitcher.league_lines(level, year) for year in years}
    met = {*now["batter"].drop_nulls(), *now["fielder_2"].drop_nulls()}  # the card names them
    _store_lines(analysis, him, one_pitcher.people({him, *met}), lines)
    summary, card = analysis.table("leaderboard", season), None
    if out is not None:
        pages = dict(analysis.table("report", season)["path", "content"].rows())
        publish(pages, Path(out))
        card = Path(out, next(page for page in pages if page.endswith(f"/{him}.html")))
    return Pitcher(him, summary, analysis, card)


def _store_lines(
    analysis: Analysis, him: int, who: pl.DataFrame | None, lines: dict[int, pl.DataFrame | None]
) -> None:
    """Store the league's lines, which set the level of FIP and of his forecast."""
    from deception_assets.sources.season_lines import is_over

    store, level = analysis.store, analysis.level
    birthday = None if who is None else who.filter(player_id=him)["birth_date"].first()
    for year, league in lines.items():
        if who is not None and who.height:
            store.put(level, players, str(year), who)
        if league is None or him not in league["pitcher_id"]:
            continue
        born = pl.when(pitcher_id=him).then(birthday)
        status = pl.DataFrame({"season": year, "final": is_over(year)})
        store.put(level, official_lines, str(year), league.with_columns(birth_date=born))
        store.put(level, line_status, str(year), status)
        # Beside a league's lines his pitches count as part of a season, so their measures go in as
        # an imported table would.
        if store.partitions(level, raw_pitches, str(year)):
            totals = pitch_totals(analysis.table("season_pitches", year).lazy())
            measures = totals.select("pitcher_id", *CONTACT, *PITCH_RATES, "fastball_speed")
            store.put(level, imported_lines, str(year), shaped(measures, TABLE))
