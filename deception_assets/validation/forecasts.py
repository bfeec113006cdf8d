"""How the totals fared, and the forecasts of a season that is still being played."""

from collections.abc import Iterable, Iterator

import polars as pl

from deception_assets.forecast.accuracy import Estimate, bootstrap, r2, rmse
from deception_assets.forecast.columns import FORECASTS, REPLAYED, TOTALS
from deception_assets.forecast.pairs import FINISHED
from deception_assets.validation.figures import FEWEST, Figure

USUAL_INNINGS = 40
FEWEST_BEFORE, FEWEST_AFTER = 50, 100  # batters


def scored(
    section: str, group: str, rows: pl.DataFrame, measure: str, rivals: Iterable[str], seed: int
) -> Iterator[Figure]:
    """Score the forecast of `measure`, and its `rivals`, against the column `next_MEASURE`."""
    truth, ours = f"next_{measure}", f"{measure}_forecast"
    rows = rows.drop_nulls(truth)
    for name in (name for name in (ours, *rivals) if rows[name].count() >= FEWEST):
        for statistic in (rmse, r2):
            found = bootstrap(rows, statistic, name, truth, seed=seed)
            yield Figure(section, group, name, statistic.__name__, found)
    inside = rows[truth].is_between(rows[f"{ours}_low"], rows[f"{ours}_high"]).drop_nulls()
    if len(inside) >= FEWEST:
        covered = Estimate(inside.to_numpy().mean(), None, None, len(inside))
        yield Figure(section, group, ours, "in_80_interval", covered)


def totals_accuracy(lines: pl.LazyFrame, forecasts: pl.LazyFrame, seed: int) -> Iterator[Figure]:
    """Score last season's totals against a whole league's final lines. A missed season is 0."""
    final = lines.filter(FINISHED, "league_wide").collect()
    known = {name: column for name, column in TOTALS.items() if final[column].count()}
    outcomes = final.select("pitcher_id", **{f"next_{n}": column for n, column in known.items()})
    pairs = (
        forecasts.filter(pl.col("ip") >= USUAL_INNINGS)
        .collect()
        .join(outcomes, on="pitcher_id", how="left")
        .with_columns(pl.col(f"next_{name}").fill_null(0) for name in known)
        .sort("pitcher_id")
    )
    for name in known:
        rivals = ["ip"] if name == "ip" else []
        yield from scored("forecast_totals", "40+ innings before", pairs, name, rivals, seed)


def accuracy_so_far(lines: pl.LazyFrame, forecasts: pl.LazyFrame, seed: int) -> Iterator[Figure]:
    """Score last season's rates against a season under way, whose shortness adds to every miss."""
    on_pace = pl.col("ip") >= USUAL_INNINGS * pl.col("progress")
    outcomes = lines.filter(~FINISHED, on_pace).select(
        "pitcher_id", pl.col(FORECASTS).name.prefix("next_")
    )
    pairs = forecasts.filter(pl.col("ip") >= USUAL_INNINGS).join(outcomes, on="pitcher_id")
    rows = pairs.sort("pitcher_id").collect()
    for name in FORECASTS:
        rivals = ["fra", "era"] if name == "era" else [name]
        yield from scored("forecasts_so_far", "on pace for 40+ innings", rows, name, rivals, seed)


def replay_accuracy(replay: pl.LazyFrame, seed: int) -> Iterator[Figure]:
    """Score `midseason_replay`, against taking the season so far for the rest of it."""
    rows = replay.filter(pl.col("batters_faced") >= FEWEST_BEFORE).collect()
    regulars = rows.filter(pl.col("next_batters_faced") >= FEWEST_AFTER)
    for name in REPLAYED:
        # Totals are judged on everyone, since losing his place is part of what they forecast.
        group, judged = ("50+ batters before", rows)
        if name not in TOTALS:
            group, judged = ("50+ batters before, 100+ after", regulars)
        yield from scored("rest_of_season", group, judged, name, [name], seed)
