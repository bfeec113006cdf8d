"""What was known on the morning of a date: sums over earlier dates, the older counting less."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import polars as pl

from deception_assets.matchups import appearances
from deception_assets.numerics import exact
from deception_assets.pitches.vocabulary import REGULAR

DAYS_A_YEAR = 265  # on the clock of forgetting, where a winter counts as about 80 days
LINE_SEASONS = 3
LINE_COUNTS = ("strikeouts", "walks", "hit_batters", "home_runs")
COUNTS = (
    *LINE_COUNTS, "batters", "woba", "xwoba", "outs", "ground_balls", "pitches", "misses",
    "called_strikes", "balls", "fastballs", "total_fastball_speed",
)  # fmt: skip


@dataclass(frozen=True)
class History:
    """The plate appearances of a season and the one before, and earlier seasons' official lines.

    It may hold dates after the one asked about: nothing reads them.
    """

    season: int
    appearances: pl.DataFrame
    lines: pl.DataFrame | None = None  # with a `season` column

    @classmethod
    def of(
        cls,
        season: int,
        appearances: Sequence[pl.LazyFrame | None],
        lines: dict[int, pl.LazyFrame],
    ) -> "History":
        """Collect what a forecast for `season` reads. `lines` has official lines by season."""
        rows = pl.concat(rows for rows in appearances if rows is not None)
        recent = [
            table.select("pitcher_id", "games", "games_started", "batters_faced", *LINE_COUNTS)
            .with_columns(season=year)
            .collect()
            for year, table in sorted(lines.items())
            if season - LINE_SEASONS <= year < season
        ]
        kept = rows.filter(pl.col("game_date") >= date(season - 1, 1, 1)).collect()
        return cls(season, kept, pl.concat(recent).drop_nulls() if recent else None)

    @cached_property
    def last_date(self) -> date | None:
        return self.appearances.select(pl.max("game_date")).item()

    @cached_property
    def clubs(self) -> list[str]:
        """Every club's codes, the most lately used last."""
        sides = self.outings.select(pl.concat_list("team", "opponent").explode().drop_nulls())
        return sides.unique(keep="last", maintain_order=True).to_series().to_list()

    @cached_property
    def outings(self) -> pl.DataFrame:
        return appearances.outings(self.appearances)

    @cached_property
    def league_days(self) -> pl.DataFrame:
        """The counts by date, role and park, which is all that the league's own rates need."""
        key = ["game_date", "started", "park"]
        counts = self.appearances.select(*key, *COUNTS)
        return _totals(counts, key)

    @cached_property
    def unstored(self) -> pl.DataFrame:
        """The part of each official line that the stored pitches lack, dated in mid-season."""
        counts = ("games", "games_started", "batters_faced", *LINE_COUNTS)
        schema = {"pitcher_id": pl.Int64, "game_date": pl.Date} | dict.fromkeys(counts, pl.Float64)
        if self.lines is None:
            return pl.DataFrame(schema=schema)
        stored = (
            self.appearances.filter(game_type=REGULAR)
            .group_by("pitcher_id", season=pl.col("game_date").dt.year())
            .agg(stored=pl.col("batters").cast(pl.Int32).sum())
        )
        lacking = (1 - pl.col("stored").fill_null(0) / pl.col("batters_faced")).clip(0)
        return (
            self.lines.filter(pl.col("batters_faced") > 0)
            .join(stored, on=["pitcher_id", "season"], how="left")
            .select(
                "pitcher_id", pl.date("season", 7, 1).alias("game_date"), pl.col(counts) * lacking
            )
        )

    def sums(
        self,
        rows: pl.DataFrame,
        asked: pl.DataFrame,
        by: Sequence[str],
        half_lives: Sequence[int],
    ) -> list[pl.DataFrame]:
        """Sum the other columns of `rows` over the dates before each row of `asked`.

        Both frames have `game_date` and the columns `by`. The result has a frame for each
        half-life, in days, whose rows match those of `asked`. Each sum runs in date order over one
        player's own rows, so no later date moves its last bits.
        """
        key, values = [*by, "game_date"], rows.drop(*by, "game_date").columns
        wanted = asked.select(key).unique().sort("game_date")
        if by:
            rows = rows.join(wanted.select(by).unique(), on=by, how="semi")
        daily = _totals(rows, key).sort("game_date")
        places = wanted.join_asof(
            daily.select(key).with_row_index("place"),
            on="game_date",
            by=by or None,
            allow_exact_matches=False,
            check_sortedness=False,
        )
        found = asked.select(key).join(places, on=key, how="left", maintain_order="left")
        day = pl.col("game_date").dt
        clock = day.ordinal_day().clip(60, 320) + DAYS_A_YEAR * (day.year() - self.season)

        def decayed(half_life: int) -> pl.DataFrame:
            growth = (2.0 ** (clock / half_life)).alias("growth")
            running = (pl.col(values) * pl.col("growth")).cum_sum()
            sums = daily.with_columns(growth).select(running.over(by) if by else running)
            return (
                sums.select(pl.all().gather(found["place"]))
                .with_columns(found.select(growth))
                .select((pl.col(values) / pl.col("growth")).fill_null(0))
            )

        return [decayed(half_life) for half_life in half_lives]


def _totals(rows: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """Sum every other column. The sums are exact, so they can be summed again."""
    values = rows.drop(key).schema
    return rows.group_by(key).agg(
        exact.total(name) if dtype.is_float() else pl.sum(name) for name, dtype in values.items()
    )
