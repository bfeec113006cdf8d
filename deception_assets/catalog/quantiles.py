"""The league that a few pitchers are ranked against."""

import polars as pl

from deception_assets.catalog.outlook import line_forecasts
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.plus_scores import pitcher_seasons
from deception_assets.catalog.shared_columns import number
from deception_assets.pitches.measures import IS_WHIFF
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, Fit, artifact, calibration
from deception_assets.unpredictability.terms import FEWEST_PITCHERS, PLUS, SEASON_PITCHES

# The grade model holds the grades' own quantiles.
LINE = (
    "era", "k_bb_pct", "avg_exit_velocity", "avg_launch_angle", "fip", "xfip", "siera", "xera",
    "fra", "era_forecast",
)  # fmt: skip
METRICS = (*PLUS.values(), *LINE, "whiff_rate")


@artifact(
    group="report",
    inputs={
        "seasons": calibration(pitcher_seasons),
        "lines": calibration(line_forecasts),
        "pitches": calibration(season_pitches),
    },
    columns=[
        Column("percentile", pl.Float64, "From 0.5 to 99.5"),
        *(number(name, "The value at that percentile") for name in METRICS),
        Column("n_pitchers", pl.Int32, "Pitchers behind them"),
        Column("league", pl.String, "Their level and season"),
    ],
    key=["percentile"],
    fit=Fit("percentiles", sets_scale=True),
)
def league_quantiles(
    context: BuildContext, seasons: pl.LazyFrame, lines: pl.LazyFrame, pitches: pl.LazyFrame
) -> pl.DataFrame:
    """How each score and result is spread among the calibration season's regular pitchers."""
    from deception_assets.grades.inputs import competitive_pitches

    thrown = competitive_pitches(pitches).filter(game_type=REGULAR, incomplete=False)
    whiffs = thrown.group_by(pitcher_id="pitcher").agg(whiff_rate=IS_WHIFF.mean())
    regulars = (
        seasons.filter(pl.col("n_pitches_test") >= SEASON_PITCHES)
        .join(lines.select("pitcher_id", *LINE), on="pitcher_id", how="left")
        .join(whiffs, on="pitcher_id", how="left")
        .collect()
    )
    points = [point + 0.5 for point in range(100)] if regulars.height >= FEWEST_PITCHERS else []
    found = {name: [regulars[name].quantile(p / 100, "linear") for p in points] for name in METRICS}
    return pl.DataFrame({"percentile": points} | found).select(
        pl.all().cast(pl.Float64),
        n_pitchers=regulars.height,
        league=pl.lit(f"{context.level.upper()} {context.calibration.season}"),
    )
