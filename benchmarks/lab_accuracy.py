"""How well `grade` reads Trackman, and how well `whatif` foretells a real change.

    python -m benchmarks.lab_accuracy DATA_FOLDER

The folder needs `arsenals` built for MLB 2024 and 2025, with 2024's model behind both.
"""

import os
import sys

import numpy as np
import polars as pl

from assets_tests.lab.trackman_files import as_trackman
from deception_assets import api
from deception_assets.grades import inputs, likeness, whatif
from deception_assets.sources.device_rows import TRAJECTORY

STUFF = "stuff_runs_plus"
FEWEST = 100  # pitches of the type in each season
REAL_CHANGE = {"speed": 1.0, "vertical_break": 2.0, "arm_side_break": 2.0, "extension": 0.3}


def regular(season: int) -> pl.DataFrame:
    pitches = inputs.competitive_pitches(api.load("season_pitches", season).lazy())
    return pitches.filter(game_type="R").collect()


def trackman(pitches: pl.DataFrame) -> None:
    """Grade June's pitches in each device's columns, and compare each pitcher's stuff."""
    savant = pitches.filter(pl.col("game_date").dt.month() == 6).drop_nulls("release_extension")
    written = as_trackman(savant)

    def stuff(rows: pl.DataFrame) -> pl.DataFrame:
        arsenals = api.grade(rows, season=2024).arsenals
        whole = arsenals.filter(pl.col("n_pitches") >= FEWEST, pitch_type="ALL")
        return whole.select("pitcher_id", "p_throws", STUFF)

    # Trackman has no arm angle, no measured axis, and no tag for a knuckle curve or a forkball.
    tagged = savant.with_columns(pl.col("pitch_type").replace({"KC": "CU", "FO": "FS"}))
    whole, alike = stuff(savant), stuff(tagged.drop("arm_angle", "spin_axis"))
    ours = stuff(written)
    pairs = {
        "Savant's rows, cut to what Trackman has": (ours, alike),
        "  with no trajectory in the Trackman file": (stuff(written.drop(TRAJECTORY)), alike),
        "Savant's whole rows": (ours, whole),
        "  with a measured spin axis": (
            stuff(written.with_columns(SpinAxis=savant["spin_axis"])),
            whole,
        ),
    }
    for name, (one, other) in pairs.items():
        both = one.join(other, on=["pitcher_id", "p_throws"])
        for hand in "LR":
            gap = both.filter(p_throws=hand).select(pl.col(STUFF) - pl.col(f"{STUFF}_right"))[STUFF]
            print(
                f"{name:44} {hand} n={len(gap)} mean {gap.mean():+.2f} size {gap.abs().mean():.2f} "
                f"largest {gap.abs().max():.2f} within 1: {(gap.abs() <= 1).mean():.1%}"
            )


def changes(before: pl.DataFrame, after: pl.DataFrame) -> None:
    """Give each 2024 pitch its real change in shape, alone, and compare the change in stuff."""
    model = api.model("grade_models", 2024)
    key = ["pitcher_id", "pitch_type"]
    old, new = (
        likeness.shapes(pitches.lazy()).join(api.load("arsenals", year)[[*key, STUFF]], on=key)
        for year, pitches in ((2024, before), (2025, after))
    )
    moved = {name: pl.col(f"{name}_right") - pl.col(name) for name in REAL_CHANGE}
    both = (
        old.join(new, on=likeness.KEY)
        .filter(pl.min_horizontal("n", "n_right") >= FEWEST)
        .select(*key, STUFF, **moved, real=pl.col(f"{STUFF}_right") - pl.col(STUFF))
        .filter(pl.any_horizontal(pl.col(n).abs() >= least for n, least in REAL_CHANGE.items()))
        .sort(key)
    )
    his = before.partition_by("pitcher", as_dict=True)
    # Each case gets an id of its own, in the same folds, so that one call grades them all.
    cases = pl.concat(
        whatif.changed(
            his[(row["pitcher_id"],)], row["pitch_type"], {name: row[name] for name in REAL_CHANGE}
        ).with_columns(
            pl.col("pitcher") + 10_000_000 * case, case=case, asked=pl.lit(row["pitch_type"])
        )
        for case, row in enumerate(both.iter_rows(named=True))
    ).with_columns(plate_x=None, plate_z=None, vy0=None)
    graded = cases.with_columns(model.predict(cases)[STUFF])
    means = graded.filter(pitch_type=pl.col("asked")).group_by("case").agg(pl.mean(STUFF))
    guess, real = (means.sort("case")[STUFF] - both[STUFF]).to_numpy(), both["real"].to_numpy()
    draws = np.random.default_rng(0).integers(len(real), size=(1000, len(real)))
    low, high = np.percentile([np.corrcoef(guess[d], real[d])[0, 1] for d in draws], [2.5, 97.5])
    print(
        f"{len(real)} changed pitches: r = {np.corrcoef(guess, real)[0, 1]:.2f} "
        f"[{low:.2f}, {high:.2f}], slope {np.polyfit(guess, real, 1)[0]:.2f}, "
        f"mean miss {np.abs(guess - real).mean():.1f} "
        f"of a mean change of {np.abs(real).mean():.1f}"
    )


def no_change(season: int) -> None:
    arsenals = api.load("arsenals", season).drop_nulls(STUFF).filter(pitch_type="FF")
    largest = 0.0
    for pitcher in arsenals["pitcher_id"].sample(10, seed=0):
        rows = api.whatif(pitcher, "FF", speed=0, season=season, whiff_grades=True).arsenal
        for name in (name for name in rows.columns if name.endswith("_plus")):
            largest = max(largest, (rows[name] - rows[f"{name}_before"]).abs().max())
    print(f"A what-if of zero in {season}: at most {largest:.1e} from the stored grades")


if __name__ == "__main__":
    os.environ["DECEPTION_DATA"] = sys.argv[1]
    pitches = regular(2024)
    trackman(pitches)
    changes(pitches, regular(2025))
    no_change(2024)
    no_change(2025)
