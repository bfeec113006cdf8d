"""Several pitchers against some batters: what `deception matchup` runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

import polars as pl

from deception_assets.catalog.matchups import (
    RECORDS,
    matchup_history,
    matchup_model,
    start_forecasts,
)
from deception_assets.catalog.pitches import roster
from deception_assets.errors import InputError
from deception_assets.questions.answer import Answer
from deception_assets.questions.today import age_remarks
from deception_assets.report.document import Document
from deception_assets.report.matchup_page import matchup_sections
from deception_assets.season.dates import Day, as_date
from deception_assets.season.players import Lineup, check_club, find_lineup, find_pitcher
from deception_assets.season.reader import Season

if TYPE_CHECKING:
    from deception_assets.matchups.history import History

MOST_PITCHERS, MOST_FACED = 30, 35
DAYS_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Matchups(Answer):
    game_date: date  # nothing from this date or later was read
    against: str  # the batters, in words
    park: str | None
    pitchers: pl.DataFrame  # each against all the batters, the best first
    pairs: pl.DataFrame  # a row for each pitcher and batter

    def table(self) -> pl.DataFrame:
        return self.pairs

    def document(self) -> Document:
        place = f"in {self.park}'s park" if self.park else "in an average park"
        lead = f"On {self.game_date}, {place}. The lowest wOBA is the best for the pitcher."
        days = _days_before(self.game_date)
        sections = matchup_sections(self.pitchers, self.pairs, days)
        return Document(
            "Match-ups", f"Against {self.against}", self.about, self.notes, sections, lead
        )


def matchup(
    pitchers: Sequence[str | int],
    batters: Lineup | None,
    team: str | None,
    park: str | None,
    faced: int,
    season: int | None,
    level: str,
    before: Day | None,
) -> Matchups:
    """Forecast each pitcher, and each of a club's relievers, against each batter."""
    from deception_assets.matchups import lineups, pairs

    if not pitchers and team is None:
        raise InputError("Name some pitchers, or give --team for a club's relievers.")
    if len(pitchers) > MOST_PITCHERS:
        raise InputError(f"A match-up takes up to {MOST_PITCHERS} pitchers, not {len(pitchers)}.")
    if batters is None:
        raise InputError('Give --batters, as in "Judge, Soto", or as a club such as NYY.')
    if not 0 <= faced <= MOST_FACED:
        raise InputError(f"--faced takes 0 to {MOST_FACED} batters, not {faced}.")
    known = Season.as_of(before, matchup_model, season, level)
    day = as_date(before) or max(known.dates(), default=date(known.year, 1, 1)) + timedelta(1)
    history = matchup_history(day.year, known.inputs(RECORDS))
    staff = _staff(known, history, pitchers, team)
    nines = {
        hand: find_lineup(known, history, batters, hand, day) for hand in set(staff["p_throws"])
    }
    park = park and check_club(history, park)
    host = pl.lit(park, pl.String)
    asked = pl.concat(
        staff.filter(p_throws=hand).join(lineup.batters, how="cross")
        for hand, lineup in nines.items()
    ).with_columns(
        game_date=day,
        faced=faced,
        park=pl.lit(park and lineups.park_of(history, park), pl.String),
        at_home=pl.col("team") == host,
    )
    found = pairs.forecast_pairs(known.model(matchup_model), history, asked)
    ranked = pairs.ranked(found).join(
        lineups.pitches_on(history, _days_before(day)),
        on="pitcher_id",
        how="left",
        maintain_order="left",
    )
    lineup = next(iter(nines.values()))
    return Matchups(
        about=known.about(start_forecasts),
        remarks=age_remarks(known, day) + pairs.remarks(found),
        game_date=day,
        against=f"{lineup.club}'s usual nine"
        if lineup.club
        else ", ".join(lineup.batters["batter_name"]),
        park=park,
        pitchers=ranked.with_columns(pl.col("pitches").fill_null([0] * DAYS_SHOWN)),
        pairs=ranked.select("pitcher_id").join(
            found.sort("order"), on="pitcher_id", maintain_order="left_right"
        ),
    )


def _days_before(day: date) -> list[date]:
    return [day - timedelta(back) for back in range(DAYS_SHOWN, 0, -1)]


def _staff(
    known: Season, history: "History", names: Sequence[str | int], team: str | None
) -> pl.DataFrame:
    """Return each pitcher's row of the roster, and whether he would be pitching as a starter."""
    from deception_assets.matchups import lineups

    staff = [find_pitcher(known, name) for name in names]
    staff = [him | {"started": lineups.starts_lately(history, him["pitcher_id"])} for him in staff]
    if team is not None:
        team = check_club(history, team)
        if not (relievers := lineups.bullpen(history, team)):
            raise InputError(f"No reliever has pitched for {team} in its last stored games.")
        rows = known.history(roster).filter(pl.col("pitcher_id").is_in(relievers))
        rows = rows.unique("pitcher_id", keep="last").with_columns(team=pl.lit(team), started=False)
        staff += rows.collect().to_dicts()
    return (
        pl.DataFrame(staff, schema_overrides={"team": pl.String})
        .unique("pitcher_id", keep="last")
        .sort("pitcher_id")
    )
