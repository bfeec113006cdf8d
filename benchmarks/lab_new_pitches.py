"""How well `whatif` foretells the shape and the grade of pitches that were really added.

    python -m benchmarks.lab_new_pitches DATA [shapes] [doubt] [ranges]

Every shape comes from a fit on 2021-23 that left out the pitcher. `doubt` is the trial within 2024
that sets `additions.OTHER_DOUBT`, and `ranges` judges it on later seasons.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.lab_data import mlb_arsenals
from deception_assets import api
from deception_assets.grades import additions, inputs, intervals, new_pitches, terms
from deception_assets.grades.moves import STUFF

FOLDS, LAST_LEARNT = 10, 2023
DOUBT_CASES = 150
arsenals = cache(mlb_arsenals)


@cache
def shape_model(data: Path, fold: int) -> new_pitches.ShapeModel:
    seasons = arsenals(data).items()
    return new_pitches.fit_shapes(
        {key: his for key, his in seasons if key[1] <= LAST_LEARNT and key[0] % FOLDS != fold}
    )


def shapes(data: Path) -> None:
    seasons, misses = arsenals(data), []
    for (pitcher, year), code in new_pitches.additions(seasons):
        if year >= LAST_LEARNT:
            fitted = shape_model(data, pitcher % FOLDS)
            mean, _ = new_pitches.likely_shape(fitted, seasons[pitcher, year], code)
            misses.append(seasons[pitcher, year + 1].shape(code) - mean)
    speed, run, rise = np.sqrt(np.mean(np.square(misses), 0))
    print(f"{len(misses)} new pitches, RMSE: {speed:.2f} mph, {run:.2f} of run, {rise:.2f} of rise")


def regular(data: Path, files: str) -> pl.DataFrame:
    pitches = inputs.with_every_column(
        pl.concat(map(pl.scan_parquet, sorted(data.glob(files))), how="diagonal_relaxed")
    )
    kept = pitches.filter(game_type="R").select(inputs.KEPT.names())
    return kept.with_columns(pl.col("pitch_type").replace(new_pitches.KIN)).collect()


def counts(pitches: pl.DataFrame) -> pl.DataFrame:
    return pitches.group_by("pitcher", "pitch_type").len().sort("pitcher", "pitch_type")


def thrown_later(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """List the types that a pitcher with a season `before` threw often `after`, with `earlier`."""
    seasons = before.group_by("pitcher").len().filter(pl.col("len") >= new_pitches.ADDED_SEASON)
    earlier = counts(before).rename({"len": "earlier"})
    return (
        counts(after)
        .filter(
            pl.col("len") >= new_pitches.ADDED_TO, pl.col("pitch_type").is_in(new_pitches.TYPES)
        )
        .join(seasons, on="pitcher", how="semi", maintain_order="left")
        .join(earlier, on=["pitcher", "pitch_type"], how="left", maintain_order="left")
        .fill_null(0)
    )


def foretell(
    data: Path, cases: pl.DataFrame, before: pl.DataFrame, after: pl.DataFrame
) -> pl.DataFrame:
    """Foretell each case from his other pitches `before`, and add its `real` grade `after`."""
    model, key, found = api.model("grade_models"), ["pitcher", "pitch_type"], []
    for pitcher, code in cases.select(key).rows():
        his = before.filter(pl.col("pitch_type") != code, pitcher=pitcher)
        pitch = additions.new_pitch(model, shape_model(data, pitcher % FOLDS), his, code)
        found.append(pitch | {"pitcher": pitcher})
    later = after.join(cases, on="pitcher", how="semi").with_columns(plate_x=None)
    graded = later.select(key).hstack(model.predict(later)[STUFF, "novelty"])
    real = graded.group_by(key).agg(real=pl.mean(STUFF), flagged=pl.mean("novelty") > terms.UNUSUAL)
    return pl.DataFrame(found).join(real, on=key).drop_nulls("real")


def report(label: str, found: pl.DataFrame) -> None:
    miss = found["real"] - found[STUFF]
    r = found.select(pl.corr("real", STUFF)).item()
    covered = found["real"].is_between(found[f"{STUFF}_low"], found[f"{STUFF}_high"])
    print(
        f"{label}: {found.height} pitches, {covered.mean():.1%} in range; mean miss "
        f"{miss.mean():+.1f}, SD {miss.std():.1f}; r = {r:.2f}; "
        f"{found['flagged'].mean():.1%} were unusual"
    )


def doubt(data: Path) -> None:
    """Hide a pitch that is not his most used in 2024's first half, and foretell its second."""
    season = regular(data, "pitches/mlb-2024-*")
    first, second = (
        season.filter((pl.col("game_date").dt.month() > 6) == h) for h in (False, True)
    )
    cases = thrown_later(first, second).filter(
        pl.col("earlier") < pl.max("earlier").over("pitcher")
    )
    found = foretell(data, cases.sample(DOUBT_CASES, seed=0), first, second)
    report("Within 2024", found)
    of_shape = ((pl.col(f"{STUFF}_high") - pl.col(STUFF)) / intervals.Z) ** 2
    needed = ((pl.col("real") - pl.col(STUFF)) / intervals.Z) ** 2 - of_shape
    variance = found.select(needed.quantile(intervals.COVERAGE)).item() + additions.OTHER_DOUBT**2
    print(f"OTHER_DOUBT should be {max(variance, 0) ** 0.5:.1f}")


def ranges(data: Path) -> None:
    files = ("pitches/mlb-2024-*", "later/mlb-2025-most*", "later/mlb-2026-spring*")
    seasons, found = [regular(data, name) for name in files], []
    for year, before, after in zip((2025, 2026), seasons, seasons[1:], strict=False):
        cases = thrown_later(before, after).filter(pl.col("earlier") < new_pitches.ADDED_FROM)
        found.append(foretell(data, cases, before, after))
        report(f"Added in {year}", found[-1])
    report("Both", pl.concat(found))


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (shapes, doubt, ranges)}
    for name in sys.argv[2:] or trials:
        trials[name](Path(sys.argv[1]))
