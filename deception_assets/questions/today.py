"""The probable starters of some dates, each with his forecast: what `deception today` runs."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from deception_assets.catalog.changes import changes
from deception_assets.catalog.matchups import (
    RECORDS,
    matchup_history,
    matchup_model,
    start_forecasts,
)
from deception_assets.catalog.slate import STARTERS, forecast_games, slate
from deception_assets.errors import InputError
from deception_assets.questions.answer import Answer
from deception_assets.report import slate as layout
from deception_assets.report.document import Document, Section, counted
from deception_assets.season.dates import Day, Span, as_date
from deception_assets.season.reader import Season
from deception_assets.sources import backlog
from deception_assets.sources.http import ServiceError
from deception_assets.sources.slate import WEEK, listing
from deception_assets.store.lineage import Node

MOST_DAYS = 14


@dataclass(frozen=True, kw_only=True)
class Slate(Answer):
    first: date
    last: date
    starts: pl.DataFrame  # a row for each side of each game, as in `slate_forecasts`
    next_games: date | None  # after `last`, if the coming week has any

    def table(self) -> pl.DataFrame:
        return self.starts

    def document(self) -> Document:
        period = " to ".join(dict.fromkeys(map(str, (self.first, self.last))))
        sections = layout.sections(self.starts) if self.starts.height else [self._no_games()]
        lead = "Ranked by the Game Score that each should post." if self.starts.height else ""
        return Document(
            "Slate", f"The starters of {period}", self.about, self.notes, sections, lead
        )

    def _no_games(self) -> Section:
        then = f"The next are on {self.next_games}." if self.next_games else "The week has none."
        return Section(lines=[f"No regular-season or postseason game is scheduled. {then}"])


def today(day: Day | None, days: int, level: str) -> Slate:
    """Forecast the starts of `days` dates, from the pitches of the dates before the first."""
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"--days takes 1 to {MOST_DAYS}, not {days}.")
    latest = Season.open(matchup_model, None, level)
    # A simulated league has no games to come, so its last date stands in for today.
    usual = max(latest.dates(), default=None) if latest.plan.store.simulated else None
    first = as_date(day) or usual or backlog.today()
    known, last = open_morning(first, level), first + timedelta(days - 1)
    games, remarks = games_from(known, first, max(days, WEEK))
    starts = forecast(known, first, games)
    if (shown := starts.filter(pl.col("game_date") <= last)).height:
        remarks += age_remarks(known, first)
        if not known.is_fresh(changes):
            remarks.append("Recent changes are left out, since that table is stale or not built.")
    later = starts.filter(pl.col("game_date") > last, pl.col("called_off").is_null())
    return Slate(
        about=known.about(start_forecasts),
        remarks=remarks,
        first=first,
        last=last,
        starts=shown,
        next_games=min(later["game_date"], default=None),
    )


def open_morning(day: date, level: str) -> Season:
    """Open the last season that had begun by `day`, as it stood that morning."""
    known = Season.as_of(day, matchup_model, None, level)
    begun = [year for year in known.plan.built(matchup_model) if year <= day.year]
    return Season(known.plan, max(begun, default=known.year), known.span)


def games_from(known: Season, first: date, days: int) -> tuple[pl.DataFrame, list[str]]:
    """Return the games as rows of `slate`, with a remark if they are not the Stats API's."""
    span = Span(first, first + timedelta(days - 1))
    if known.plan.store.simulated:
        return _stored_games(known, span), []
    try:
        return listing(known.level, first, days, slate), []
    except ServiceError as error:
        games = _stored_games(known, span)
        if not (games["game_date"] == first).any():
            raise ServiceError(
                f"{error}, and no slate of {first} is stored. `deception matchup` and `deception "
                "advance --lineup CLUB` work without it."
            ) from None
        listed = games["listed_on"].max()
        source = f"as they were listed on {listed!s}" if listed else "of the stored games"
        return games, [f"{error}. These are the starters {source}."]


def forecast(known: Season, first: date, games: pl.DataFrame) -> pl.DataFrame:
    """Forecast rows of `slate` from what was known on the morning of `first`."""
    wanted = {name: given for name, given in STARTERS.items() if _is_usable(known, name)}
    inputs = dict.fromkeys(STARTERS) | known.inputs(wanted | RECORDS)
    return forecast_games(matchup_history(first.year, inputs), games, inputs)


def age_remarks(known: Season, day: date) -> list[str]:
    """Say how old the stored pitches are, unless they reach the day before."""
    stored = known.dates() or Season(known.plan, known.year - 1, known.span).dates()
    if not stored or stored[-1].year < day.year - 1:
        return [f"No pitches of the year before {day} are stored, so little is known of anybody."]
    if (age := (day - stored[-1]).days) <= 1:
        return []
    flag = "" if known.level == "mlb" else f" --level {known.level}"
    return [
        f"The stored pitches end on {stored[-1]}, {counted(age, 'day', 'days')} earlier. If games "
        f"have been played since, `deception nightly{flag}` adds them."
    ]


def _is_usable(known: Season, name: str) -> bool:
    """The forecasts can do without changes and Triple-A's names, so those may be stale."""
    given = STARTERS[name]
    if name not in ("changes", "minors_roster"):
        return True
    return not known.plan.reasons(Node(given.table, known.year, given.level))


def _stored_games(known: Season, span: Span) -> pl.DataFrame:
    """Return the games that were played on these dates, and then those of the stored slate."""
    season, schema = Season(known.plan, known.year, span), {c.name: c.dtype for c in slate.columns}
    games = pl.DataFrame(schema=schema)
    if season.dates():
        played = season.read(start_forecasts).collect()
        played = played.with_columns(
            team_name="team",
            opponent_name="opponent",
            venue_id=pl.col("park").cast(pl.Int32, strict=False),
            lineup_names=pl.lit([], pl.List(pl.String)),
        )
        games = pl.concat([games, played], how="diagonal").select(*schema)
    if season.has(slate):
        to_come = season.read(slate).filter(~pl.col("game_date").is_in(season.dates()))
        games = pl.concat([games, to_come.collect()])
    return games
