"""What the draft sheet's page needs to price the pitchers for the reader's own league."""

from typing import Any

import polars as pl

from deception_assets.forecast import values

TEAMS = range(6, 21)


def leagues(forecasts: pl.LazyFrame) -> dict[str, Any]:
    """Return each pitcher's value in a league of each size. The page shares out the money."""
    rows = forecasts.drop_nulls("draft_value").collect()
    return {
        "pitchers": rows["pitcher_id"].to_list(),
        "values": {
            str(teams): values.with_values(rows, teams)["draft_value"].round(3).to_list()
            for teams in TEAMS
        },
        "teams": values.TEAMS,
        "budget": values.BUDGET,
        "budgets": values.BUDGET_RANGE,
        "slotShare": values.PITCHING_SHARE / values.PITCHERS_A_TEAM,
        "method": values.METHOD,
    }
