"""One row per pitcher with all three answers."""

import polars as pl

from deception_assets.grades import terms

GRADES = (*terms.GRADES.values(), "whiff_rate")
LINE = (
    "ip", "era", "k_bb_pct", "avg_exit_velocity", "avg_launch_angle", "fip", "xfip", "siera",
    "xera", "fra", "era_forecast", "era_forecast_low", "era_forecast_high", "method",
    "training_pairs", "fra_basis", "era_forecast_neutral", "k_pct_forecast", "bb_pct_forecast",
    "whip_forecast",
)  # fmt: skip


def summarize(
    seasons: pl.LazyFrame, arsenals: pl.LazyFrame, forecasts: pl.LazyFrame | None
) -> pl.DataFrame:
    """Everyone in `seasons`, with blanks where he has no grades or no season line."""
    overall = arsenals.filter(pitch_type="ALL").select("pitcher_id", *GRADES, grades_note="note")
    rows = seasons.join(overall, on="pitcher_id", how="left")
    if forecasts is None:
        return rows.with_columns(**dict.fromkeys(LINE)).collect()
    return rows.join(forecasts.select("pitcher_id", *LINE), on="pitcher_id", how="left").collect()
