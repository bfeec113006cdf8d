"""This season so far, as the evidence for a forecast of the rest of it."""

from collections.abc import Sequence

import polars as pl

from deception_assets.forecast.columns import ENDS, REPLAYED, TOTALS
from deception_assets.forecast.features import EARNED_SHARE
from deception_assets.forecast.lines import WHOLE, combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.pitch_lines import game_lines, latest_form
from deception_assets.forecast.progress import from_opening_day, progress_on
from deception_assets.forecast.recent_use import recent_use
from deception_assets.levels import Level

# The days in which a pitch's weight halves. On 2021, anything from 20 to 45 did as well.
HALF_LIFE = 30
# Pitches that stop this much of a season before the lines do are no longer his latest.
MOST_BEHIND = 0.1
FEWEST_REPLAYED = 40  # dates
WHO = ("pitcher_id", "pitcher_name", "age", "position_player")
DAY = pl.col("game_date")


def season_so_far(lines: pl.DataFrame, pitches: pl.LazyFrame | None, level: Level) -> pl.DataFrame:
    """Bring one season's `lines` up to the last date of `pitches`, and add that as `through`.

    Speed and pitch rates lean on his latest pitches. There are no rows once the season is over.
    """
    lines = lines.with_columns(through=pl.lit(None, pl.Date))
    if pitches is not None and lines.height:
        lines = _with_pitches(lines, game_lines(pitches), level)
    return lines.filter(pl.col("progress") < 1)


def _with_pitches(lines: pl.DataFrame, pitches: pl.LazyFrame, level: Level) -> pl.DataFrame:
    days, faced = pitches.select("game_date", "batters_faced").drop_nulls().collect()
    if days.is_empty():
        return lines
    through = days.sort()[-1]
    progress, batters = progress_on(through, level), float(lines["batters_faced"].sum())
    agree = WHOLE * batters <= faced.to_numpy().sum() <= batters / WHOLE
    if progress == 1 or (agree and lines["final"].any()):
        return lines.clear()
    if not agree and from_opening_day(days):
        # The lines are of another date: they may be stale, or a replayed night's may be later.
        counted = combine_lines(through.year, pitches=pitches, level=level)
        if agree := counted["league_wide"].any():
            lines = counted.update(lines.select(WHO), on="pitcher_id")
    form = latest_form(pitches, through, HALF_LIFE)
    if agree:
        return lines.update(form, on="pitcher_id").with_columns(
            through=through, progress=progress, final=False
        )
    if progress >= lines["progress"][0] - MOST_BEHIND:
        # A few outings tell his speed, but not his rates.
        return lines.update(form.select("pitcher_id", "fastball_speed"), on="pitcher_id")
    return lines


def replay(
    model: ForecastModel,
    past: Sequence[pl.DataFrame],
    lines: pl.DataFrame,
    pitches: pl.LazyFrame,
    level: Level,
) -> pl.DataFrame | None:
    """Forecast the later half of the pitches' dates from the earlier, beside what came of it.

    Return None if the earlier half is not a league's from Opening Day.
    """
    pitches = game_lines(pitches)
    days = pitches.select(pl.col("game_date").unique().sort()).collect().to_series()
    if len(days) < FEWEST_REPLAYED or not from_opening_day(days):
        return None
    through = days[len(days) // 2]
    before, after = (pitches.filter(side) for side in (through >= DAY, through < DAY))
    now, later = (combine_lines(through.year, pitches=p, level=level) for p in (before, after))
    left = 1 - progress_on(through, level)
    if not now["league_wide"].any() or not left:
        return None
    now = now.update(lines.select(WHO), on="pitcher_id").update(
        latest_form(before, through, HALF_LIFE), on="pitcher_id"
    )
    record = pl.concat([*past, now], how="diagonal_relaxed")
    rows = model.predict(record, rest_of_season=True, recent=recent_use(before, level))
    played = progress_on(days[-1], level) - (1 - left)
    named = {
        "era": EARNED_SHARE * pl.col("ra9"),
        "gs": pl.col("games_started"),
        "so": pl.col("strikeouts"),
    }
    totals = [name for name in REPLAYED if name in TOTALS]
    outcomes = later.with_columns(**named).select(
        "pitcher_id", pl.col("batters_faced", *REPLAYED).name.prefix("next_")
    )
    if played < left - MOST_BEHIND:  # the intervals are for dates that are yet to be played
        ends = (f"{name}_forecast_{end}" for name in REPLAYED for end in ("low", "high"))
        rows = rows.with_columns(pl.lit(None, pl.Float64).alias(end) for end in ends)
    return (
        rows.with_columns(**named, through=through)
        .join(outcomes, on="pitcher_id", how="left")
        .with_columns(
            pl.col(totals) * played / (1 - left),
            pl.col(f"{name}_forecast{end}" for name in totals for end in ENDS) * played / left,
            pl.col(f"next_{name}" for name in ("batters_faced", *totals)).fill_null(0),
        )
    )
