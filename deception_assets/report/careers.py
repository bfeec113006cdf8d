"""Each pitcher's season in brief, which careers and comparisons load from every season."""

from collections.abc import Iterator, Mapping

import polars as pl

from deception_assets.grades.terms import FIXED
from deception_assets.report.about import About, scale_season
from deception_assets.report.boards import RUN_GRADES
from deception_assets.report.doubt import with_ends
from deception_assets.report.payload import data_file, payloads
from deception_assets.report.percentiles import METRICS, SAMPLES, peers, percentiles

FILES = 32  # a pitcher is in the one that his id leaves as a remainder, so a career loads little
MOST_COMPARED = 4
MEASURES = (*SAMPLES.values(), "n_command", *METRICS, *FIXED, "stuff_note")
SEASON = ("team", "p_throws", "role", "total_pitches", *MEASURES)
ARSENAL = (
    "pitch_type", "usage", "speed", "spin_rate", "vertical_break", "arm_side_break", "whiff_rate",
    "n_run_value", *RUN_GRADES.split(),
)  # fmt: skip
MLB_SCALE = "Triple-A grades are on MLB's scale. Its other scores are against Triple-A's average."
OWN_SCALE = "Triple-A scores are against Triple-A's average."


def summary_files(
    tables: Mapping[str, pl.LazyFrame], about: About, line_period: str
) -> Iterator[tuple[str, str]]:
    """Yield the files. Triple-A's grades are on MLB's scale, so that a career is on one scale."""
    on_mlb_scale = "mlb_scale_arsenals" in tables
    arsenals = tables["mlb_scale_arsenals" if on_mlb_scale else "arsenals"].collect()
    overall = arsenals.filter(pitch_type="ALL")
    measures = with_ends(MEASURES, overall.columns)
    grades = overall.select("pitcher_id", *(name for name in measures if name in overall))
    seasons = tables["pitchers"].collect().update(grades, on="pitcher_id", include_nulls=True)
    among = peers(tables["leaderboard"], tables["league_quantiles"])
    parts = {
        "seasons": seasons.select("pitcher_id", *with_ends(SEASON, seasons.columns)),
        "percentiles": percentiles(seasons, overall, among),
        "arsenals": arsenals.sort(-pl.col("n_thrown"), "pitcher_id", "pitch_type").select(
            "pitcher_id", *with_ends(ARSENAL, arsenals.columns)
        ),
    }
    numbers = (seasons["pitcher_id"] % FILES).unique().sort().to_list()
    by_file = {
        part: payloads(rows.with_columns(file=pl.col("pitcher_id") % FILES), "file", numbers)
        for part, rows in parts.items()
    }
    scale = "" if about.level == "mlb" else MLB_SCALE if on_mlb_scale else OWN_SCALE
    ranked = among.hint(scale_season(arsenals))
    said = {"period": about.period, "linePeriod": line_period, "peers": ranked}
    shared = {"about": said | {"scale": scale}}
    for number in numbers:
        content = {part: found[number] for part, found in by_file.items()}
        yield f"summaries/{number}.js", data_file(content | shared)
