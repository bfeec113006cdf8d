"""One row per pitcher with all three answers."""

import polars as pl

from deception_assets.grades import terms

GRADES = (
    *terms.GRADES.values(), "whiff_rate", *terms.INTERVALS, *terms.SAMPLES, *terms.FIXED,
    "stuff_note", "scale_season",
)  # fmt: skip
# These can be counted from the pitches of any dates. The rest of a line takes a season.
COUNTED = ("ip", "k_pct", "bb_pct", "k_bb_pct", "avg_exit_velocity", "avg_launch_angle")
LINE = (
    *COUNTED, "era", "fip", "xfip", "siera",
    "xera", "fra", "era_forecast", "era_forecast_low", "era_forecast_high", "method",
    "training_pairs", "fra_basis", "era_forecast_neutral", "k_pct_forecast", "bb_pct_forecast",
    "whip_forecast",
)  # fmt: skip


def summarize(
    seasons: pl.LazyFrame,
    arsenals: pl.LazyFrame,
    lines: pl.LazyFrame,
    forecasts: pl.LazyFrame | None,
) -> pl.DataFrame:
    """Return everyone in `seasons`, with blanks where he has no grades or no line.

    Without `forecasts`, as for a span of dates, a line has only what can be counted.
    """
    overall = arsenals.filter(pitch_type="ALL").select("pitcher_id", *GRADES, grades_note="note")
    if forecasts is None:
        forecasts = lines.with_columns(**{name: None for name in LINE if name not in COUNTED})
    return (
        seasons.join(overall, on="pitcher_id", how="left")
        .join(forecasts.select("pitcher_id", *LINE), on="pitcher_id", how="left")
        .collect()
    )
