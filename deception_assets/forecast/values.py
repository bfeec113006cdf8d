"""What each pitcher's forecast is worth in a fantasy auction, in the five usual categories."""

import polars as pl

from deception_assets.errors import InputError
from deception_assets.forecast.estimators import weighted_mean
from deception_assets.numerics import exact

TEAMS, BUDGET = 12, 260
PITCHERS_A_TEAM = 9
PITCHING_SHARE = 1 / 3  # of an auction's money
TEAMS_RANGE, BUDGET_RANGE = (2, 30), (30, 100_000)
ROUNDS = 5  # of choosing the drafted pitchers, who set the standards that choose them
# The standard deviation of what the drafted pitchers of 2017-19 went on to do. A ratio's is of its
# gap from theirs, times innings. Forecasts of ERA and WHIP vary far less than the real thing, so
# their own spread would make too much of middle relievers.
SPREADS = {"w": 5.3, "sv": 11.4, "so": 71, "era": 106, "whip": 21}
RATIOS = ("era", "whip")
METHOD = (
    "Value adds up his wins, saves, strikeouts, and ERA and WHIP weighted by innings, each in "
    "standard deviations of drafted pitchers' real seasons, less the value of the best one left "
    f"undrafted. Each team buys {PITCHERS_A_TEAM} pitchers with a third of its budget: $1 each, "
    "and the rest in proportion to value."
)


def check_league(teams: int, budget: float) -> None:
    for name, value, (least, most) in (
        ("teams", teams, TEAMS_RANGE),
        ("budget", budget, BUDGET_RANGE),
    ):
        if not least <= value <= most:
            raise InputError(f"--{name} takes {least} to {most:,}, not {value:g}.")
    if teams != int(teams):
        raise InputError(f"--teams takes a whole number, not {teams:g}.")


def with_values(rows: pl.DataFrame, teams: int = TEAMS, budget: float = BUDGET) -> pl.DataFrame:
    """Add `draft_value` and `dollars` to a league's forecasts. Part of one gets blanks.

    A category that nobody has a forecast in is left out. An undrafted pitcher is worth $0.
    """
    innings, score = pl.col("ip_forecast"), pl.col("score")
    known = rows.drop_nulls("ip_forecast").sort("pitcher_id").with_columns(score=innings)
    slots = min(int(teams) * PITCHERS_A_TEAM, known.height - 1)
    if slots < PITCHERS_A_TEAM or not rows["league_wide"].all():
        blank = pl.lit(None, pl.Float64)
        return rows.with_columns(draft_value=blank, dollars=blank)
    place = score.rank("ordinal", descending=True)
    for _ in range(ROUNDS):
        known = known.with_columns(score=_score(place <= slots))
    value = score - score.filter(place == slots + 1).first()
    spare = slots * (budget * PITCHING_SHARE / PITCHERS_A_TEAM - 1)
    share = (value / exact.total(value.clip(0))).fill_nan(1 / slots)
    values = known.select(
        "pitcher_id",
        draft_value=value.round(4),
        dollars=pl.when(place <= slots).then(1 + spare * share).otherwise(0).round(2),
    )
    rows = rows.drop("draft_value", "dollars", strict=False)
    return rows.join(values, on="pitcher_id", how="left", maintain_order="left")


def _score(drafted: pl.Expr) -> pl.Expr:
    innings = pl.col("ip_forecast")
    gains = {name: pl.col(f"{name}_forecast") for name in SPREADS}
    for name in RATIOS:
        usual = weighted_mean(gains[name], pl.when(drafted).then(innings))
        gains[name] = (usual - gains[name]) * innings
    return sum((gains[name].fill_null(0) / sd for name, sd in SPREADS.items()), pl.lit(0.0))
