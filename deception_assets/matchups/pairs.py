"""Pitchers against batters, pair by pair, and ranked with the doubt about each."""

import polars as pl

from deception_assets.matchups.history import History
from deception_assets.matchups.model import MatchupModel
from deception_assets.matchups.terms import WITHIN_80

CHANCES = {
    "strikeouts": "k_chance", "walks": "bb_chance", "hit_batters": "hbp_chance",
    "home_runs": "hr_chance", "woba": "woba_forecast",
}  # fmt: skip
PITCHER = ("pitcher_id", "pitcher_name", "p_throws", "team")
SHORT_RECORD = 50  # plate appearances


def forecast_pairs(model: MatchupModel, history: History, asked: pl.DataFrame) -> pl.DataFrame:
    """Forecast each row of `asked`, which also names both players, with the wOBA's 80% interval."""
    found = model.predict(history, asked).rename(CHANCES).drop("outs")
    named = asked.select(*PITCHER, "order", "batter_id", "batter_name", "stand").hstack(found)
    doubt = (pl.col("pitcher_doubt") ** 2 + pl.col("batter_doubt") ** 2).sqrt()
    return named.with_columns(**_interval(doubt))


def ranked(pairs: pl.DataFrame) -> pl.DataFrame:
    """Average each pitcher's pairs, the lowest wOBA first.

    The batters are the same for all, so the interval has only the doubt about the pitcher.
    """
    return (
        pairs.group_by(PITCHER)
        .agg(pl.mean(*CHANCES.values(), "pitcher_doubt"))
        .with_columns(**_interval(pl.col("pitcher_doubt")))
        .sort("woba_forecast", "pitcher_id")
    )


def remarks(pairs: pl.DataFrame) -> list[str]:
    """Name the players whose figures are mostly those of any newcomer."""
    names = [
        name
        for who in ("pitcher", "batter")
        for name in pairs.filter(pl.col(f"{who}_record") < SHORT_RECORD)[f"{who}_name"]
        .unique()
        .sort()
    ]
    if not names:
        return []
    return [f"Little is stored of {', '.join(names)}: those figures are mostly any newcomer's."]


def _interval(doubt: pl.Expr) -> dict[str, pl.Expr]:
    woba = pl.col("woba_forecast")
    return {
        "woba_forecast_low": woba - WITHIN_80 * doubt,
        "woba_forecast_high": woba + WITHIN_80 * doubt,
    }
