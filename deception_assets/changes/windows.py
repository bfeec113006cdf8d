"""After each outing, compare a pitcher's last few outings with earlier ones in the same role."""

from datetime import date

import numpy as np
import polars as pl

from deception_assets.changes.context import in_starters_role
from deception_assets.changes.terms import ALL, MEASURES, MIX, OUTING, USAGE, Measure
from deception_assets.numerics.threads import in_threads

LENGTHS = (1, 2, 3, 6)  # of a window, in outings
MOST_PITCHES = 200  # in the longest window, which is for relievers
NORM_OUTINGS, NORM_PITCHES = 25, 1200  # the norm reaches back until it has either
FEWEST_NORM_OUTINGS, FEWEST_NORM_PITCHES = 3, 100
PRIOR_OUTINGS = 8  # the weight of the league's noise against his own
LARGEST_STEP = 5  # in standard deviations; a larger one is a change, not noise
COUNTS = ("n", "n_left", "total", "total_left", "started")
CONTEXT = ("first_outing", "norm_from", "norm_to", "starting", "new_role")
GRID = 2.0**26  # values are scaled by this and rounded, so that running sums are exact


def compare_windows(shapes: pl.DataFrame, league: pl.DataFrame, since: date) -> pl.DataFrame:
    """Return a row for each outing from `since` on, each window that ends with it, and each type.

    `shapes` comes from `outing_shapes`, and may begin in the season before. Each of `COUNTS` and
    each measure is given for the window, and for the norm as `norm_NAME`. `z_NAME` is their
    difference in standard errors. For speed, that leaves out what `league_speeds` explains.
    """
    outings = _outings(shapes, league)
    cells = _every_type(shapes, outings)
    counts = {name: _cumulative(cells[name].to_numpy()) for name in COUNTS}
    share = (pl.col("n") / pl.col("total")).sqrt().arcsin()
    own_speed = pl.col("speed") - pl.col("league_speed")
    series = {name: (pl.col(name), "n", noise) for name, noise in MEASURES.items()}
    series |= {"own_speed": (own_speed, "n", MEASURES["speed"]), USAGE: (share, "total", MIX)}
    moments = in_threads(lambda given: _moments(cells, *given), series.values())
    sums = dict(zip(series, moments, strict=True))

    def compare(length: int) -> pl.DataFrame:
        windows = _windows(outings, length).filter(pl.col("game_date") >= since)
        rows = cells.select("row", "outing", "pitch_type").join(
            windows, on="outing", maintain_order="left"
        )
        stop = rows["row"].to_numpy() + 1
        start = stop - length
        first = start - rows["norm_outings"].to_numpy()
        thrown = counts["n"][stop] > counts["n"][first]
        first, start, stop = first[thrown], start[thrown], stop[thrown]
        columns = {}
        for name, running in counts.items():
            columns[name] = running[stop] - running[start]
            columns[f"norm_{name}"] = running[start] - running[first]
        for name, running in sums.items():
            found = _difference(running[stop] - running[start], running[start] - running[first])
            columns |= dict(zip((name, f"norm_{name}", f"z_{name}"), found, strict=True))
        figures = pl.DataFrame(columns, nan_to_null=True)
        return rows.filter(thrown).drop("row", "outing").hstack(figures)

    return pl.concat(in_threads(compare, LENGTHS)).with_columns(
        z_speed="z_own_speed",
        usage=pl.col("n") / pl.col("total"),
        norm_usage=pl.col("norm_n") / pl.col("norm_total"),
    )


def _outings(shapes: pl.DataFrame, league: pl.DataFrame) -> pl.DataFrame:
    """List the outings in tracks, within which a window and its norm are runs of rows.

    A pitcher has a track for each role, since he throws harder in relief. One who has had both has
    a third with all of his outings, for when a role is too new to have a norm.
    """
    role = pl.col("starting")
    outings = (
        shapes.filter(pitch_type=ALL)
        .join(league, on="game_date")
        .sort("pitcher_id", "game_date")
        .with_columns(starting=in_starters_role())
        .with_columns(
            turn=pl.int_range(pl.len()).over("pitcher_id"),
            in_role=pl.int_range(1, pl.len() + 1).over("pitcher_id", role),
        )
        .rename({"n": "total", "n_left": "total_left"})
        .select(*OUTING, "started", "league_speed", "total", "total_left", role, "turn", "in_role")
    )
    both = outings.filter(role.n_unique().over("pitcher_id") > 1)
    return (
        pl.concat([outings.with_columns(new_role=False), both.with_columns(new_role=True)])
        .with_columns(track=3 * pl.col("pitcher_id") + pl.when("new_role").then(2).otherwise(role))
        .sort("track", "game_date")
        .with_columns(outing=pl.int_range(pl.len()))
    )


def _every_type(shapes: pl.DataFrame, outings: pl.DataFrame) -> pl.DataFrame:
    """Give each of his types a row in each of his outings, so that a window is a run of rows."""
    key = ["pitcher_id", "pitch_type", "game_date"]
    return (
        outings.join(shapes.select("pitcher_id", "pitch_type").unique(), on="pitcher_id")
        .join(shapes.select(*key, "n", "n_left", *MEASURES), on=key, how="left")
        .sort("track", "pitch_type", "game_date")
        .with_columns(
            pl.col("n", "n_left").fill_null(0),
            row=pl.int_range(pl.len()),
            series=pl.struct("track", "pitch_type").rle_id(),
        )
    )


def _windows(outings: pl.DataFrame, length: int) -> pl.DataFrame:
    """List the windows of this length that have a norm before them.

    A window is his last outings of all, in one season and one role.
    """
    pitches, outing = _cumulative(outings["total"].to_numpy()), outings["outing"].to_numpy()
    debut = outings.select(pl.min("outing").over("track")).to_series().to_numpy()
    start = np.maximum(outing + 1 - length, debut)
    enough = pitches.searchsorted(pitches[start] - NORM_PITCHES, "right") - 1
    first = np.maximum.reduce([debut, start - NORM_OUTINGS, enough])
    dates, opening = outings["game_date"], outings[start]
    unbroken = (pl.col("turn") - opening["turn"] == length - 1) & (
        (pl.col("in_role") - opening["in_role"] == length - 1)
        & (pl.col("starting") == opening["starting"])
    )
    is_new = (pl.col("in_role") <= FEWEST_NORM_OUTINGS) & (
        opening["turn"] >= 2 * opening["in_role"]  # most of the norm is of the other role
    )
    return (
        outings.with_columns(
            first_outing=dates[start],
            n_outings=length,
            norm_outings=start - first,
            norm_from=dates[first],
            norm_to=dates[np.maximum(start - 1, 0)],
        )
        .filter(
            unbroken,
            ~pl.col("new_role") | is_new,
            pl.col("first_outing").dt.year() == pl.col("game_date").dt.year(),
            pl.col("norm_outings") >= FEWEST_NORM_OUTINGS,
            pitches[start] - pitches[first] >= FEWEST_NORM_PITCHES,
            (pitches[outing + 1] - pitches[start] <= MOST_PITCHES) | (length < LENGTHS[-1]),
        )
        .select("outing", *OUTING, "n_outings", "norm_outings", *CONTEXT)
    )


def _cumulative(values: np.ndarray) -> np.ndarray:
    """Sum integers, from 0. A window's sum is then exact, whatever rows lie before it."""
    return np.insert(values.cumsum(axis=0, dtype=np.int64), 0, 0, axis=0)


def _moments(cells: pl.DataFrame, value: pl.Expr, size: str, noise: Measure) -> np.ndarray:
    """Return running sums of outings, weights, values, steps and their squares: (n_cells + 1, 5).

    An outing weighs the inverse of its variance, so 90 pitches count little more than 30. His own
    noise is read from the steps between outings, which an earlier change hardly inflates.
    """
    variance = noise.day_sd**2 + noise.pitch_sd**2 / pl.col(size)
    known = cells.select(value=value, variance=pl.when(value.is_not_null()).then(variance))
    seen = pl.when(value.is_not_null()).then("series").alias("series")
    before = known.hstack(cells.select(seen)).select(pl.all().forward_fill().shift())
    square = (known["value"] - before["value"]) ** 2 / (known["variance"] + before["variance"])
    step = pl.when(cells["series"] == before["series"]).then(square.clip(0, LARGEST_STEP**2))
    weight = (GRID / pl.col("variance")).round()
    terms = known.select(
        outings=pl.when(pl.col("value").is_not_null()).then(GRID),
        weight=weight,
        total=(weight * pl.col("value")).round(),
        steps=pl.when(step.is_not_null()).then(GRID),
        squares=(step * GRID).round(),
    )
    return _cumulative(terms.fill_null(0).cast(pl.Int64).to_numpy(order="c"))


def _difference(recent: np.ndarray, norm: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return both means and the z of their difference, which is NaN where there is too little."""
    _, weight, total, _, _ = recent.T / GRID
    outings, norm_weight, norm_total, steps, squares = norm.T / GRID
    noise = (squares + PRIOR_OUTINGS) / (steps + PRIOR_OUTINGS)  # the league's is 1
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, usual = total / weight, norm_total / norm_weight
        z = (mean - usual) / np.sqrt(noise * (1 / weight + 1 / norm_weight))
    return mean, usual, np.where(outings >= FEWEST_NORM_OUTINGS, z, np.nan)
