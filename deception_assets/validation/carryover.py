"""How the grade models fared, and last season's grades and forecasts."""

from collections.abc import Iterator

import polars as pl

from deception_assets.forecast.accuracy import bootstrap, r2, rmse
from deception_assets.grades.terms import ALL, GRADES
from deception_assets.validation.figures import FEWEST, Estimate, Figure, correlation, fisher

FORECASTS = ("era_forecast", "fra", "siera", "xfip", "fip", "kwera", "xera", "era")
DIAGNOSTICS = ("log_loss", "constant_log_loss", "auc", "predicted_rate", "observed_rate")
# Enough of each curve and ranking to read. `grade_diagnostics` has the rest.
POINTS = {"roc": (2, 5, 10), "calibration": (0, 3, 6, 9), "importance": (1, 2, 3)}
INNINGS = (40, 100)  # in both seasons


def grade_figures(diagnostics: pl.LazyFrame) -> Iterator[Figure]:
    columns = ["pitch_group", "model", "metric", "point", "feature", "x", "value", "n"]
    rows = diagnostics.select(columns).drop_nulls("value").collect()
    for group, model, metric, point, feature, x, value, n in rows.iter_rows():
        about, plain = (group, GRADES[model]), Estimate(value, None, None, n)
        if metric == "stability":
            yield Figure("grade_stability", *about, "itself", fisher(value, n))
        elif metric in DIAGNOSTICS:
            yield Figure("grades", *about, metric, plain)
        elif point in POINTS.get(metric, ()):
            label = {"roc": "at", "calibration": f"tenth {point + 1:02}"}.get(metric)
            label = label or f"{point}. {feature}"
            yield Figure(f"grade_{metric}", *about, label, plain, x and round(x, 4))


def later_whiffs(now: pl.LazyFrame, before: pl.LazyFrame) -> Iterator[Figure]:
    """Last season's grades, and its whiffs, against this season's whiffs, from two `arsenals`."""
    now, before = (rows.filter("qualified", pitch_type=ALL) for rows in (now, before))
    pairs = before.join(now, on="pitcher_id", suffix="_now").sort("pitcher_id").collect()
    for grade in (*GRADES.values(), "whiff_rate"):
        r = correlation(pairs, grade, "whiff_rate_now")
        yield Figure("grade_stability", ALL, grade, "whiff_rate", r)


def forecast_accuracy(lines: pl.LazyFrame, forecasts: pl.LazyFrame, seed: int) -> Iterator[Figure]:
    """Last season's forecasts against this season's ERA."""
    outcomes = lines.select("pitcher_id", next_ip="ip", next_era="era")
    pairs = forecasts.join(outcomes, on="pitcher_id").sort("pitcher_id").collect()
    for innings in INNINGS:
        group = f"{innings}+ innings"
        long = pairs.filter(pl.min_horizontal("ip", "next_ip") >= innings).drop_nulls("next_era")
        for name in (name for name in FORECASTS if long[name].count() >= FEWEST):
            for statistic in (rmse, r2):
                found = Estimate(*bootstrap(long, statistic, name, "next_era", seed=seed))
                yield Figure("forecasts", group, name, statistic.__name__, found)
        ends = long.drop_nulls("era_forecast_low")
        if ends.height >= FEWEST:
            inside = ends["next_era"].is_between(
                ends["era_forecast_low"], ends["era_forecast_high"]
            )
            covered = Estimate(inside.to_numpy().mean(), None, None, ends.height)
            yield Figure("forecasts", group, "era_forecast", "in_80_interval", covered)
