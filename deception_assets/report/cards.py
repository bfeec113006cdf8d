"""What each pitcher's card shows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from deception_assets.forecast.columns import FORECASTS
from deception_assets.grades.terms import ALL, POSITION_PLAYER, RUN_MODELS, SAMPLES
from deception_assets.report.boards import DECEPTION, FORECAST, RUN_GRADES
from deception_assets.report.doubt import with_ends
from deception_assets.report.outings import untyped
from deception_assets.report.packing import pack_pitches
from deception_assets.report.payload import payloads
from deception_assets.report.percentiles import METRICS, peers, percentiles

WHO = ("pitcher_name", "team", "p_throws", "role")
SEASON = f"total_pitches n_pitches_test status ip stuff_note {DECEPTION} {FORECAST}"
ARSENAL = (
    "pitch_type", "usage", *RUN_GRADES.split(), *(f"{model}_percentile" for model in RUN_MODELS),
    "speed", "spin_rate", "vertical_break", "arm_side_break", "whiff_rate", "xwoba",
    "runs_saved_per_100", "n_thrown", "n_run_value", "note", "stuff_note",
)  # fmt: skip
MLB_SCALE = ("pitch_type", *RUN_GRADES.split(), *(f"{model}_percentile" for model in RUN_MODELS))
BY_USE = [pl.col("pitch_type") == ALL, -pl.col("n_thrown"), pl.col("pitch_type")]
GRADE_SPLIT = (
    "pitch_type", "split", "n_thrown", "n_run_value", "usage", *RUN_GRADES.split(), "whiff_rate",
    "called_strike_rate", "xwoba", "runs_saved_per_100",
)  # fmt: skip
OUTING = (
    "game_date", "game_type", "opponent", "status", "n_pitches", "n_new_pitches", "surprise_plus",
    *RUN_GRADES.split(), "deception_plus_to_date", "surprise_plus_to_date",
    "n_run_value",
)  # fmt: skip
SPLIT = (
    "split",
    "n_pitches_test",
    "deception_plus",
    "deception_plus_low",
    "deception_plus_high",
    "caveat",
    "note",
)
OUTLOOK = (
    *(n + end for n in FORECASTS for end in ("", "_forecast", "_forecast_low", "_forecast_high")),
    "era_forecast_neutral", "era_forecast_rmse",
)  # fmt: skip
FEWEST_IN_SPLIT = 50
FEWEST_IN_GRADE_SPLIT = 20


def everyone(tables: Mapping[str, pl.LazyFrame]) -> pl.DataFrame:
    """Return the leaderboard, and who the pitchers are that pitched only in the postseason."""
    rows = [tables["leaderboard"], tables["scored_appearances"].select("pitcher_id", *WHO)]
    return (
        pl.concat(rows, how="diagonal")
        .unique("pitcher_id", keep="first")
        .sort("pitcher_id")
        .collect()
    )


def cards(tables: Mapping[str, pl.LazyFrame]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Yield who he is and his card's data, for everyone who pitched.

    `tables` is by asset name, and its `scored_appearances` are as `outings.described` gives them.
    """
    outings, seasons = tables["scored_appearances"].collect(), tables["leaderboard"].collect()
    is_fielder = pl.col("grades_note") == POSITION_PLAYER
    role = pl.when(is_fielder).then(pl.lit("position player")).otherwise(pl.col("role").cast(str))
    pitchers = everyone(tables).with_columns(role=role).select("pitcher_id", *WHO)
    arsenals = tables["arsenals"].sort(BY_USE).collect()
    splits = tables["splits"].filter(pl.col("n_pitches_test") >= FEWEST_IN_SPLIT)
    among = peers(tables["leaderboard"], tables["league_quantiles"])
    parts = {
        "season": _shown(seasons, [*SEASON.split(), *SAMPLES, *METRICS]),
        "percentiles": percentiles(seasons, arsenals.filter(pitch_type=ALL), among),
        "arsenal": _shown(arsenals, ARSENAL),
        "grade_splits": tables["grade_splits"]
        .filter(pl.col("n_thrown") >= FEWEST_IN_GRADE_SPLIT)
        .sort(pl.col("kind") != "side", "split", "pitch_type")
        .pipe(_shown, GRADE_SPLIT),
        "outings": _shown(outings, OUTING),
        "untyped": untyped(tables["season_pitches"]),
        "changes": _changes(tables["changes"], outings["game_date"].top_k(1)),
        "tells": tables["tells"]
        .select("pitcher_id", "tell", "rate", "expected_rate", "league_rate")
        .collect(),
        "splits": splits.sort(
            pl.col("kind") == "catcher", pl.col("kind") != "side", maintain_order=True
        )
        .select("pitcher_id", *SPLIT)
        .collect(),
    }
    for name in ("forecasts", "rest_of_season"):
        if name in tables:
            parts[name] = tables[name].select("pitcher_id", "method", *OUTLOOK).collect()
    if "mlb_scale_arsenals" in tables:
        scaled = tables["mlb_scale_arsenals"].sort(BY_USE)
        parts["mlb_scale"] = _shown(scaled, MLB_SCALE)
    ids = pitchers["pitcher_id"].to_list()
    by_pitcher = {part: payloads(rows, "pitcher_id", ids) for part, rows in parts.items()}
    pitches = pack_pitches(tables, outings)
    for who in pitchers.iter_rows(named=True):
        his = {part: found[who["pitcher_id"]] for part, found in by_pitcher.items()}
        own = {"id": who["pitcher_id"], "hand": who["p_throws"]}
        yield who, his | own | {"pitches": pitches.get(who["pitcher_id"], {})}


def _shown(rows: pl.DataFrame | pl.LazyFrame, names: Iterable[str]) -> pl.DataFrame:
    return rows.lazy().select("pitcher_id", *with_ends(names, rows.collect_schema())).collect()


def _changes(changes: pl.LazyFrame, last_date: pl.Series) -> pl.DataFrame:
    """Return each change as it last stood, the latest first, and whether it stands `now`."""
    same = ["pitcher_id", "kind", "pitch_type"]
    return (
        changes.sort("game_date")
        .unique(same, keep="last")
        .sort("last_outing", "strength", *same, descending=True)
        .select(
            "pitcher_id",
            "last_outing",
            "change",
            now=pl.col("game_date").is_in(last_date.implode()),
        )
        .collect()
    )
