"""How hard the whole league threw on each date, which follows the weather and the calendar."""

import numpy as np
import polars as pl

from deception_assets.changes.terms import OUTING
from deception_assets.pitches.measures import IS_FASTBALL

FEWEST_PITCHES = 5
PRIOR_FASTBALLS = 20  # the weight of the date before, so that one pitcher is not a league
MEMORY = 0.85  # what is left of an outing's weight in his usual speed, one outing later
LARGEST_GAP = 2.0  # mph; a larger gap is the pitcher's own change, and not the league's


def league_speeds(shapes: pl.DataFrame) -> pl.DataFrame:
    """Return each date's `league_speed`: its fastballs' mph above the same pitchers' usual.

    A pitcher's usual speed comes from his earlier dates, less the league's level on those.
    """
    fastballs = (
        shapes.filter(IS_FASTBALL, pl.col("n") >= FEWEST_PITCHES)
        .drop_nulls("speed")
        .sort(*OUTING, "pitch_type")
        .select("game_date", "speed", pitch=pl.struct("pitcher_id", "pitch_type").rank("dense"))
    )
    totals, weights = np.zeros((2, fastballs.height + 1))
    level, levels = 0.0, []
    for day in fastballs.partition_by("game_date"):
        pitch, speed = day["pitch"].to_numpy(), day["speed"].to_numpy()
        seen = weights[pitch] > 0
        gaps = speed[seen] - level - totals[pitch[seen]] / weights[pitch[seen]]
        level += gaps.clip(-LARGEST_GAP, LARGEST_GAP).sum() / (len(gaps) + PRIOR_FASTBALLS)
        totals[pitch] = MEMORY * totals[pitch] + speed - level
        weights[pitch] = MEMORY * weights[pitch] + 1
        levels.append((day["game_date"][0], level))
    found = pl.DataFrame(levels, {"game_date": pl.Date, "league_speed": pl.Float64}, orient="row")
    dates = shapes.select(pl.col("game_date").unique().sort())
    return dates.join_asof(found, on="game_date").fill_null(0)
