"""`era_forecast`: a ridge regression on every pair of seasons so far, with an 80% interval."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from deception_assets.forecast.estimators import IP, weighted_mean
from deception_assets.forecast.features import BATTERS_PER_OUT, FEATURES, GRADES, USAGE, features

Array = NDArray[np.float64]

PENALTY = 15_000  # in innings, so that it fades as seasons are added
WIDTH_PENALTY = 20  # in pairs
FEWEST_PAIRS = 30
FEWEST_GRADED_PAIRS = 200
TAILS = (0.1, 0.9)
Z_80 = 1.2816
# An ERA's variance is about LUCK / innings; a forecast adds its error about the pitcher's talent.
LUCK, TALENT = 75.0, 0.2
FRA_NOISE = 24.0  # FRA's own variance, times batters faced
FEWEST_BATTERS = 70  # under which a lone season's FRA is made up with average batters
FORMULAS = {"fra": "FRA", "siera": "SIERA", "xfip": "xFIP", "kwera": "kwERA", "fip": "FIP"}


def forecast_season(
    lines: pl.DataFrame, season: int, grades: pl.DataFrame | None = None
) -> pl.DataFrame:
    """The season's lines, with forecasts for the next. Later rows of `lines` are never read."""
    lines = lines.filter(pl.col("season") <= season).sort("season", "pitcher_id")
    current = lines.filter(pl.col("season") == season)
    known = features(lines, grades)
    pairs, now = _pairs(known), known.filter(pl.col("season") == season)
    if pairs.height >= FEWEST_PAIRS and now.height:
        current = current.hstack(_learned(pairs, now))
    else:
        current = _from_one_season(current)
    return current.with_columns(
        pl.col("era_forecast", "era_forecast_low", "era_forecast_high").clip(0).round(4)
    ).with_columns(expected_change=pl.col("era_forecast") - pl.col("era"))


def forecast_seasons(lines: pl.DataFrame, grades: pl.DataFrame | None = None) -> pl.DataFrame:
    """Walk forward through `lines`, a stack of `combine_lines` tables."""
    return pl.concat(forecast_season(lines, s, grades) for s in lines["season"].unique().sort())


def _pairs(known: pl.DataFrame) -> pl.DataFrame:
    """Each season of a pitcher who went on to be a regular in the next, with how that went."""
    following = known.filter("regular", "league_wide").select(
        "pitcher_id",
        pl.col("season") - 1,
        next_era="own_era",
        # FIP and xERA have the same causes as ERA, and less luck to mislearn from.
        target=pl.mean_horizontal("own_era", "own_fip", "own_xera"),
        next_league_era="league_era",
        next_ip=IP,
        next_workload="workload",
        next_length=pl.col("season_length") / pl.col("season_length").max(),
    )
    pairs = known.join(following, on=["pitcher_id", "season"], maintain_order="left")
    return pairs.drop_nulls(["next_era", "league_forecast"])


def _learned(pairs: pl.DataFrame, now: pl.DataFrame) -> pl.DataFrame:
    names = _usable(FEATURES, pairs, now, FEWEST_PAIRS)
    fitted, forecast = _ridge(pairs, now, names, "target", "next_ip", PENALTY)
    pairs, now = pairs.with_columns(fitted=fitted), now.with_columns(fitted=forecast)
    # Few seasons have grades, so they only correct the forecast that all seasons have taught.
    if grades := _usable(GRADES, pairs, now, FEWEST_GRADED_PAIRS):
        graded = pairs.drop_nulls(grades).with_columns(rest=pl.col("target") - pl.col("fitted"))
        rest, correction = _ridge(graded, now, ["fitted", *grades], "rest", "next_ip", PENALTY)
        forecast = forecast + correction - np.average(rest, weights=graded["next_ip"].to_numpy())
    centre = forecast + now["league_forecast"].to_numpy()
    low, high = _interval(pairs, now, [name for name in names if name in USAGE])
    return pl.DataFrame(
        {
            "era_forecast": centre,
            "era_forecast_low": centre + low,
            "era_forecast_high": centre + high,
        }
    ).with_columns(
        method=pl.lit("model with pitch grades" if grades else "model"),
        training_pairs=pl.lit(pairs.height),
    )


def _usable(names: Sequence[str], pairs: pl.DataFrame, now: pl.DataFrame, fewest: int) -> list[str]:
    """A model that leaned on an input which this season lacks would under-use the others."""
    share = (pl.col("outs") + 1) / (pl.col("outs") + 1).sum()
    covered = now.select(pl.col(names).is_not_null().dot(share))
    return [name for name in names if covered[name].item() >= 0.5 and pairs[name].count() >= fewest]


def _interval(pairs: pl.DataFrame, now: pl.DataFrame, usage: list[str]) -> tuple[Array, Array]:
    """How far below and above: the tails of past misses, scaled to pitchers used as he is."""
    ip = pl.col("next_ip")
    full_ip = ip / pl.col("next_length")
    # Misses include the league's own drift. Those of a short season are cut to a full one's size.
    drift = pl.col("next_league_era") - pl.col("league_forecast")
    miss = (pl.col("next_era") - pl.col("fitted")) * (_variance(full_ip) / _variance(ip)).sqrt()
    # A season cut short counts by the share of his workload that he kept.
    kept = (pl.col("next_workload") / pl.col("workload")).clip(upper_bound=1)
    pairs = pairs.with_columns(
        miss=miss + drift, size=(miss + drift).abs(), weight=kept * pl.col("next_length")
    )
    misses, weights = pairs["miss"].to_numpy(), pairs["weight"].to_numpy()
    sizes = _ridge(pairs, now, usage, "size", "weight", WIDTH_PENALTY)
    usual, expected = (size.clip(np.abs(misses).mean() / 3) for size in sizes)
    low, high = np.quantile(misses / usual, TAILS, weights=weights, method="inverted_cdf")
    return min(low, 0) * expected, max(high, 0) * expected


def _ridge(
    pairs: pl.DataFrame,
    now: pl.DataFrame,
    names: list[str],
    outcome: str,
    weight: str,
    penalty: float,
) -> tuple[Array, Array]:
    """Fit on `pairs` and predict both tables. A blank input counts as average."""
    target, weights = pairs[outcome].to_numpy(), pairs[weight].to_numpy()
    train, test = (
        frame.select(pl.col(names).cast(pl.Float64)).to_numpy() for frame in (pairs, now)
    )
    present = ~np.isnan(train) * weights[:, None]
    mean = np.nansum(train * present, axis=0) / present.sum(axis=0)
    spread = np.sqrt(np.nansum((train - mean) ** 2 * present, axis=0) / present.sum(axis=0))
    spread[spread < 1e-9] = np.inf
    train, test = (np.nan_to_num((x - mean) / spread) for x in (train, test))
    level = np.average(target, weights=weights)
    # einsum adds in one order, where BLAS would follow the number of threads.
    gram = np.einsum("ni,nj->ij", train * weights[:, None], train) + penalty * np.eye(len(names))
    slopes = np.linalg.solve(gram, np.einsum("ni,n->i", train, weights * (target - level)))
    return level + (train * slopes).sum(axis=1), level + (test * slopes).sum(axis=1)


def _variance(innings: pl.Expr) -> pl.Expr:
    return TALENT + LUCK / innings


def _from_one_season(lines: pl.DataFrame) -> pl.DataFrame:
    """With nothing to learn from: FRA, or the next formula that he has the inputs of."""
    estimate = pl.coalesce(*FORMULAS)
    batters = pl.coalesce("batters_faced", pl.col("outs") * BATTERS_PER_OUT).clip(1)
    trust = (batters / FEWEST_BATTERS).clip(upper_bound=1)
    centre = trust * estimate + (1 - trust) * weighted_mean(estimate, batters)
    margin = Z_80 * (_variance(IP.clip(40)) + trust**2 * FRA_NOISE / batters).sqrt()
    formula = pl.coalesce(
        pl.when(pl.col(c).is_not_null()).then(pl.lit(n)) for c, n in FORMULAS.items()
    )
    regressed = pl.when(trust < 1).then(pl.lit(", regressed")).otherwise(pl.lit(""))
    return lines.with_columns(
        era_forecast=centre,
        era_forecast_low=centre - margin,
        era_forecast_high=centre + margin,
        method=pl.when(estimate.is_not_null())
        .then(pl.format("{}{}: no earlier season to learn from", formula, regressed))
        .otherwise(pl.lit("none: no earlier season to learn from, and no inputs for a formula")),
        training_pairs=pl.lit(0),
    )
