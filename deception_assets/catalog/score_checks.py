"""Oddities in the unpredictability tables. Each function returns the odd rows."""

import polars as pl

from deception_assets.levels import Level
from deception_assets.report.about import losing_months
from deception_assets.settings import load_settings
from deception_assets.store.declare import Check
from deception_assets.store.folder import Store


def _sums_off(scores: pl.LazyFrame, *_: object) -> pl.DataFrame:
    totals = {name: pl.sum_horizontal(pl.col(f"^{name}_[A-Z]+$")) for name in ("p", "base")}
    return (
        scores.select("game_pk", "at_bat_number", "pitch_number", **totals)
        .filter(pl.any_horizontal((pl.col(name) - 1).abs() > 1e-4 for name in totals))
        .collect()
    )


def _scales_off(seasons: pl.LazyFrame, *_: object) -> pl.DataFrame:
    spreads = pl.concat(
        seasons.filter(pl.col("n_pitches_test") >= 200).select(
            score=pl.lit(name),
            mean=pl.mean(name),
            sd=pl.std(name),
            pitchers=pl.count(name),
            reliability=pl.mean(f"{name}_reliability").fill_null(1),
        )
        for name in ("deception_plus", "surprise_plus")
    )
    # A short season's scores are shrunk further, and so they rightly lie closer together.
    usual_spread = pl.col("sd").is_between(7 * pl.col("reliability").sqrt(), 14)
    near_100 = pl.col("mean").is_between(95, 105) & usual_spread
    return spreads.filter(pl.col("pitchers") >= 30, ~near_100).drop("reliability").collect()


def _blank_scales(scales: pl.LazyFrame, *_: object) -> pl.DataFrame:
    return scales.filter(pl.col("sd").is_null()).select("unit", "metric", "n_pitchers").collect()


def _blank_scores(leaders: pl.LazyFrame, *_: object) -> pl.DataFrame:
    rows = leaders.select("status", "deception_plus", "run_value_plus", "grades_note").collect()
    notes, blank = rows["grades_note"].drop_nulls(), []
    if rows.height and not rows["deception_plus"].count():
        scored = "evaluated" in rows["status"]
        why = "too few pitchers to set a scale" if scored else "too few earlier pitches"
        blank.append(("Deception+", why))
    if len(notes) and not rows["run_value_plus"].count():
        blank.append(("Overall+", notes.mode().sort()[0]))
    return pl.DataFrame(blank, ["score", "why"], orient="row")


def _unnested(_: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    from deception_assets.unpredictability.design import unnested_keys

    settings = load_settings(store.root)
    keys = unnested_keys(settings.feature_names, settings.baseline_keys)
    return pl.DataFrame({"baseline_key": keys}, {"baseline_key": pl.Enum(sorted(set(keys)))})


SUM_TO_ONE = Check(
    "probabilities_sum_to_1",
    "Each pitch's probabilities sum to 1.",
    _sums_off,
    "The probabilities of some pitches don't sum to 1, in game {game_pk}. That is a fault in the "
    "scoring code, so don't rely on these scores until it is mended.",
)
BEATS_BASELINE = Check(
    "beats_baseline",
    "The model is less surprised than its baseline in each month.",
    lambda scores, *_: losing_months(scores),
    "The model guesses worse than its baseline in month {month}, so scores there say little. That "
    "is usual for the `reference` model. For `pooled`, store a full season to calibrate on.",
)
NEAR_100 = Check(
    "scale_near_100",
    "Season scores have a mean near 100 and a standard deviation near 10.",
    _scales_off,
    "The season's {score} has drifted from 100 ± 10: the mean is {mean} and the standard deviation "
    "{sd}. Compare pitchers only within the season, or set `calibration_season` to a closer one.",
)
HAS_SCALE = Check(
    "has_scale",
    "There are enough pitchers for each plus scale.",
    _blank_scales,
    "Too few pitchers are scored to set the {unit} scale, so those plus scores are blank. Download "
    "or import more dates, or a full earlier season.",
)
HAS_SCORES = Check(
    "has_scores",
    "Some pitchers have a Deception+, and some have grades.",
    _blank_scores,
    "Every pitcher lacks {score} ({why}).",
)
NESTED = Check(
    "nested",
    "Every baseline key is a factor in `feature_names`.",
    _unnested,
    "The baseline knows {baseline_key} and the model doesn't, so the model may lose to it. In "
    "deception.toml, add that to `feature_names` or take it out of `baseline_keys`.",
)
