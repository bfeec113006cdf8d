"""How much each pitcher has been used, year by year, as the inputs of his playing time."""

import polars as pl

from deception_assets.forecast.columns import DECISIONS
from deception_assets.forecast.estimators import IP, per
from deception_assets.forecast.features import KEY
from deception_assets.forecast.progress import SHORT_SEASON, SHORT_SEASON_SHARE

YEARS = 3
STARTS = 4860  # in a whole season
COUNTS = ("ip", "games", "games_started", "strikeouts", *DECISIONS)
LAST_PRIME_AGE = 31
# A club uses a good pitcher as much as it can, so being better than this earns no more innings.
GOOD_ENOUGH = [
    pl.col("edge_era").clip(lower_bound=-0.3),
    pl.col("edge_k_pct").clip(upper_bound=0.03),
]

# A name that ends in a number is a count, that many years back. An edge is his forecast less the
# league's.
INPUTS = (
    "ip_0", "ip_1", "ip_2", "games_started_0", "games_started_1", "relief_games", "starts_a_game",
    "starts_of_late", "ip_a_game", "saves_0", "saves_1", "holds_0", "edge_era", "edge_k_pct",
    "edge_bb_pct", "shrunk_era", "age",
)  # fmt: skip
_ERA, _STARTS, _MISSED = pl.col("edge_era"), pl.col("starts_of_late"), pl.col("ip_0") == 0
_PEAK = pl.max_horizontal("ip_0", "ip_1", "ip_2")
# These were chosen on 2016-21.
DERIVED = {
    "root_ip": pl.col("ip_0").clip(0).sqrt(),
    "peak_ip": _PEAK,
    "past_prime": (pl.col("age") - LAST_PRIME_AGE).clip(0),
    "root_saves": pl.col("saves_0").clip(0).sqrt(),
    "late_innings": (pl.col("saves_0") + pl.col("holds_0")).clip(0).sqrt(),
    "era_squared": _ERA**2,
    "era_as_starter": _ERA * _STARTS,
    "ip_as_starter": pl.col("ip_0") * _STARTS,
    "age_as_starter": pl.col("age") * _STARTS,
    # A good pitcher who missed a year was hurt, and will be back. A poor one was let go.
    "missed": _MISSED.cast(pl.Float64),
    "era_if_missed": pl.when(_MISSED).then(_ERA).otherwise(0),
    "ip_if_missed": pl.when(_MISSED).then("ip_1").otherwise(0),
}


def with_counts(rows: pl.DataFrame, lines: pl.DataFrame, lag: int, suffix: str) -> pl.DataFrame:
    """Add each pitcher's `COUNTS` of `lag` seasons before, as if every season had 162 games.

    A count is 0 if the league's lines have it and his don't, as when he did not pitch, and null if
    nothing is known.
    """
    # Lines that were counted from some of a season's pitches have only some of its games.
    games_seen = pl.col("games_started").sum().over("season") / (STARTS * pl.col("progress"))
    length = (
        pl.when("league_wide", line_source="pitches")
        .then(games_seen.clip(0.01, 1))
        .when(season=SHORT_SEASON)
        .then(SHORT_SEASON_SHARE)
        .otherwise(1)
    )
    counts = lines.with_columns(ip=IP).select(
        "pitcher_id", "league_wide", pl.col("season") + lag, pl.col(COUNTS) / length
    )
    zeros = (pl.when(pl.col(name).count() > 0).then(0.0).alias(name) for name in COUNTS)
    leagues = counts.filter("league_wide").group_by("season").agg(zeros)
    found = (
        rows.select(KEY)
        .join(counts, on=KEY, how="left", maintain_order="left")
        .join(leagues, on="season", how="left", suffix="_else", maintain_order="left")
    )
    return rows.hstack(
        found.select(pl.coalesce(n, f"{n}_else").alias(f"{n}{suffix}") for n in COUNTS)
    )


def with_usage(rows: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """Add the `INPUTS` that come from `lines`. In mid-season, a year is the last twelve months."""
    for lag in range(YEARS + 1):
        rows = with_counts(rows, lines, lag, f"_season_{lag}")
    progress = pl.col("progress").clip(0.01)

    def year(name: str, lag: int) -> pl.Expr:
        newer, older = (pl.col(f"{name}_season_{n}") for n in (lag, lag + 1))
        part = newer if lag == 0 else progress * newer
        # Where one of the two seasons is unknown, the other stands for it.
        alone = pl.coalesce(part / progress, pl.when(progress < 1).then(older))
        return pl.coalesce(part + (1 - progress) * older, alone)

    games, starts = pl.col("games_0"), pl.col("games_started_0")
    games_before, starts_before = pl.col("games_1"), pl.col("games_started_1")
    a_game = pl.coalesce(per(starts, games), per(starts_before, games_before))
    return rows.with_columns(
        year(name, lag).alias(f"{name}_{lag}") for name in COUNTS for lag in range(YEARS)
    ).with_columns(
        relief_games=games - starts,
        starts_a_game=a_game,
        starts_of_late=per(2 * starts + starts_before, 2 * games + games_before).fill_null(a_game),
        ip_a_game=pl.coalesce(per(pl.col("ip_0"), games), per(pl.col("ip_1"), games_before)),
    )
