"""The three answers side by side, and the site."""

import polars as pl

from deception_assets.catalog.forecast import forecasts
from deception_assets.catalog.grades import arsenals
from deception_assets.catalog.plus_scores import pitcher_seasons
from deception_assets.catalog.unpredictability import Rows
from deception_assets.report import summary
from deception_assets.store.columns import Column
from deception_assets.store.declare import Job, artifact, latest, optional

GROUP = "report"
SUMMARY = [
    *pitcher_seasons.columns,
    *(column for column in arsenals.columns if column.name in summary.GRADES),
    *(Column(c.name, c.dtype, c.doc, True) for c in forecasts.columns if c.name in summary.LINE),
]


@artifact(
    group=GROUP,
    inputs={"seasons": pitcher_seasons, "grades": arsenals, "lines": optional(forecasts)},
    columns=SUMMARY,
    key=["pitcher_id"],
)
def pitcher_summaries(job: Job, seasons: Rows, grades: Rows, lines: Rows | None) -> pl.DataFrame:
    """Each pitcher's unpredictability, pitch grades and ERA forecast, all from one season."""
    return summary.summarize(seasons, grades, lines)


@artifact(
    group=GROUP, inputs={"rows": latest(pitcher_summaries)}, columns=SUMMARY, key=["pitcher_id"]
)
def leaderboard(job: Job, rows: Rows) -> pl.DataFrame:
    """One row per pitcher of the latest season built, with all three answers."""
    return rows.collect()
