"""How the grade models fared, and last season's grades and forecasts."""

from collections.abc import Iterator

import polars as pl

from deception_assets.forecast.accuracy import Estimate
from deception_assets.forecast.columns import FORECASTS
from deception_assets.forecast.pairs import ESTIMATORS, FINISHED
from deception_assets.grades.terms import ALL, GRADES
from deception_assets.validation.figures import Figure, correlation, fisher
from deception_assets.validation.forecasts import scored

DIAGNOSTICS = ("log_loss", "constant_log_loss", "auc", "predicted_rate", "observed_rate")
# Enough of each curve and ranking to read. `grade_diagnostics` has the rest.
POINTS = {"roc": (2, 5, 10), "calibration": (0, 3, 6, 9), "importance": (1, 2, 3)}
INNINGS = pl.min_horizontal("ip", "next_ip")
GROUPS = {
    "40+ innings": INNINGS >= 40,
    "100+ innings": INNINGS >= 100,
    "relievers, 40+ innings": (INNINGS >= 40) & (pl.col("role") == "reliever"),
    "starters, 40+ innings": (INNINGS >= 40) & (pl.col("role") == "starter"),
}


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
    """Correlate last season's grades and whiff rate with this season's, from two `arsenals`."""
    now, before = (rows.filter("qualified", pitch_type=ALL) for rows in (now, before))
    pairs = before.join(now, on="pitcher_id", suffix="_now").sort("pitcher_id").collect()
    for grade in (*GRADES.values(), "whiff_rate"):
        r = correlation(pairs, grade, "whiff_rate_now")
        yield Figure("grade_stability", ALL, grade, "whiff_rate", r)


def forecast_accuracy(lines: pl.LazyFrame, forecasts: pl.LazyFrame, seed: int) -> Iterator[Figure]:
    """Score last season's forecasts against this season's lines, once those are final."""
    outcomes = lines.filter(FINISHED).select(
        "pitcher_id", pl.col("ip", *FORECASTS).name.prefix("next_")
    )
    pairs = forecasts.join(outcomes, on="pitcher_id").sort("pitcher_id").collect()
    for group, chosen in GROUPS.items():
        for measure in FORECASTS:
            rivals = ESTIMATORS if measure == "era" else ()
            yield from scored("forecasts", group, pairs.filter(chosen), measure, rivals, seed)
