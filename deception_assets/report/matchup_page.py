"""Lay out pitchers against batters: the ranking, and then every pair."""

from datetime import date
from statistics import NormalDist

import polars as pl

from deception_assets.report.document import Grid, Section
from deception_assets.report.fields import FIELDS, Field

RATES = (
    "woba_forecast",
    "woba_forecast_low",
    "woba_forecast_high",
    "k_chance",
    "bb_chance",
    "hbp_chance",
    "hr_chance",
)


def matchup_sections(
    pitchers: pl.DataFrame, pairs: pl.DataFrame, days: list[date]
) -> list[Section]:
    """`days` are the dates of the list `pitches`, in which each pitcher's work is counted."""
    worked = {f"{day:%b} {day.day}": pl.col("pitches").list.get(n) for n, day in enumerate(days)}
    columns = {name: FIELDS[name] for name in ("pitcher_name", "p_throws", "team", *RATES)}
    columns |= {label: Field(label, digits=0) for label in worked}
    lines = [*_lead(pitchers), "The dates give the pitches that he threw on each."]
    ranking = Section(
        "Against them all", "", Grid.of(pitchers.with_columns(**worked), columns), lines
    )
    each = {"pitcher_name": FIELDS["pitcher_name"], "stand": Field("Bats")} | {
        n: FIELDS[n] for n in RATES
    }
    if pitchers.height == 1:
        each = {"batter_name": Field("Batter")} | {
            n: f for n, f in each.items() if n != "pitcher_name"
        }
        return [ranking, Section("Against each", "", Grid.of(pairs, each))]
    by_batter = pairs.sort("order", "woba_forecast").partition_by("order", "batter_name")
    return [
        ranking,
        *(Section(rows["batter_name"][0], "", Grid.of(rows, each)) for rows in by_batter),
    ]


def _lead(pitchers: pl.DataFrame) -> list[str]:
    """Say how sure it is that the first is better than the second."""
    if pitchers.height < 2:
        return []
    first, second = pitchers.head(2).to_dicts()
    doubt = (first["pitcher_doubt"] ** 2 + second["pitcher_doubt"] ** 2) ** 0.5
    chance = NormalDist(0, doubt).cdf(second["woba_forecast"] - first["woba_forecast"])
    name, chance = first["pitcher_name"], min(chance, 0.99)
    return [f"The chance that {name} is really the better of the first two is {chance:.0%}."]
