"""Show that Trust is true, and that Deception+ ignores the age of a history and still repeats.

    python benchmarks/trust_accuracy.py DATA_FOLDER 2022 2023 2024 2025

The folder needs `pitcher_seasons` for those seasons. If two samples of a pitcher have Trust a and
b, their scores should correlate at the root of a times b. Each sample here is scored as if it were
his whole season, and so are all of his later outings together, if they come to 200 pitches.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from deception_assets.catalog.plus_scores import scored_appearances, standardization_params
from deception_assets.store.folder import Store
from deception_assets.unpredictability.pooling import N_PITCHES, pool
from deception_assets.unpredictability.scales import Scales, pitcher_seasons
from deception_assets.unpredictability.terms import PLUS, SEASON_PITCHES
from deception_assets.validation.seasons import LONG_SEASON

ONE_OUTING = {
    "12 pitches": N_PITCHES.is_between(8, 15),
    "20 pitches": N_PITCHES.is_between(16, 25),
    "one start": (pl.col("role") == "starter") & (N_PITCHES >= 60),
}


def samples(outings: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """Yield each kind of sample, as the dates `first` to `last` of a pitcher."""
    day, so_far = pl.col("game_date"), N_PITCHES.cum_sum().over("pitcher_id")
    for name, fits in ONE_OUTING.items():
        rows = outings.filter(fits).select("pitcher_id", first=day, last=day)
        yield name, rows
        yield f"{name}, his first", rows.unique("pitcher_id", keep="first")
    early = outings.filter(so_far - N_PITCHES / 2 <= 300)
    yield "first 300", early.group_by("pitcher_id").agg(first=day.min(), last=day.max())


def trust(outings: pl.DataFrame, scales: Scales) -> Iterator[dict[str, object]]:
    for name, spans in samples(outings):
        rows = spans.with_row_index("sample").join(outings, on="pitcher_id")
        own, later = (
            scales.score_seasons(pool(rows.filter(dates), ["sample"]))
            for dates in (
                pl.col("game_date").is_between("first", "last"),
                pl.col("game_date") > pl.col("last"),
            )
        )
        pairs = own.join(later.filter(N_PITCHES >= SEASON_PITCHES), on="sample", suffix="_later")
        figures: dict[str, pl.Expr] = {}
        for score in PLUS.values():
            both = pl.col(f"{score}_reliability") * pl.col(f"{score}_reliability_later")
            figures[f"{score[:-5]}_implied"] = both.sqrt().mean()
            figures[f"{score[:-5]}_real"] = pl.corr(score, f"{score}_later")
        yield {"sample": name, **pairs.select(pairs=pl.len(), **figures).row(0, named=True)}


def steadiness(now: pl.DataFrame, before: pl.DataFrame | None) -> Iterator[dict[str, object]]:
    for role in ("all", "starter", "reliever"):
        rows = now.filter(N_PITCHES >= SEASON_PITCHES, (pl.col("role") == role) | (role == "all"))
        figures = rows.select(
            mean=pl.mean("deception_plus"),
            sd=pl.std("deception_plus"),
            r_age=pl.corr("deception_plus", "history_age"),
            r_history=pl.corr("deception_plus", "n_history"),
        ).row(0, named=True)
        if before is not None:
            long = N_PITCHES >= LONG_SEASON
            pairs = before.filter(long).join(rows.filter(long), on="pitcher_id", suffix="_now")
            figures |= pairs.select(
                pairs=pl.len(),
                r_itself=pl.corr("deception_plus", "deception_plus_now"),
                r_raw_ratio=pl.corr("deception_plus", "unpredictability_ratio_now"),
            ).row(0, named=True)
        yield {"role": role, **figures}


def report(seasons: dict[int, tuple[pl.DataFrame, Scales]]) -> None:
    trusted, steady, scored = [], [], {}
    for year, (outings, scales) in seasons.items():
        outings = outings.filter(game_type="R", status="evaluated").sort("pitcher_id", "game_date")
        scored[year] = pitcher_seasons(outings, scales)
        trusted += [{"season": year, **row} for row in trust(outings, scales)]
        steady += [{"season": year, **r} for r in steadiness(scored[year], scored.get(year - 1))]
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, float_precision=2):
        print(pl.DataFrame(trusted), pl.DataFrame(steady), sep="\n")


def main(folder: Path, years: list[int]) -> None:
    def read(table: object, year: int) -> pl.DataFrame:
        return Store(folder).read("mlb", table, str(year)).collect()  # type: ignore[arg-type]

    report(
        {
            year: (
                read(scored_appearances, year),
                Scales.from_table(read(standardization_params, year)),
            )
            for year in years
        }
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(year) for year in sys.argv[2:]])
