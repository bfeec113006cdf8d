"""How the shipped models do on one pitcher alone, and on Triple-A.

python benchmarks/models_accuracy.py PITCHES_FOLDER AAA_FILE

PITCHES_FOLDER has 2024 and 2025 as Parquet files.
"""

import sys

import numpy as np
import polars as pl

from deception_assets import api

GRADES = ("run_value_plus", "stuff_runs_plus", "command_plus", "stuff_plus", "pitching_plus")
SCORES = ("deception_plus", "surprise_plus")
LONG = pl.col("n_pitches_test") >= 200


def summary(analysis: api.Analysis) -> pl.DataFrame:
    overall = analysis.table("arsenals", 2025).filter(pitch_type="ALL")
    rows = analysis.table("pitchers", 2025).join(overall, on="pitcher_id")
    return rows.select("pitcher_id", "n_pitches_test", *SCORES, *GRADES).sort("pitcher_id")


def alone_and_together(pitches: pl.DataFrame, league: api.Analysis) -> None:
    together = summary(league).filter(LONG).sample(30, seed=0).sort("pitcher_id")
    his = (pitches.filter(pitcher=pitcher) for pitcher in together["pitcher_id"])
    alone = pl.concat(summary(api.Analysis(rows)) for rows in his)
    print("30 pitchers, alone less with the league: the mean, its mean size, and the largest")
    for name in (*SCORES, *GRADES):
        gap = alone[name] - together[name]
        print(f"  {name:18}{gap.mean():+6.2f}{gap.abs().mean():6.2f}{gap.abs().max():6.2f}")


def surprises(label: str, scores: pl.DataFrame) -> None:
    means = {
        n: scores[f"surp_{n}"].to_numpy().mean() for n in ("model", "base", "adaptive", "prior")
    }
    gains = ", ".join(f"{1 - means['model'] / means[n]:.1%} under {n}" for n in list(means)[1:])
    print(f"{label}: {scores.height:,} pitches, {means['model']:.3f} nats, {gains}")


def scales(label: str, analysis: api.Analysis) -> pl.DataFrame:
    surprises(label, analysis.table("pitch_scores", 2025))
    rows = summary(analysis)
    long = rows.filter(LONG)
    spreads = (
        f"{name} {long[name].mean():.1f} ± {long[name].std():.1f}" for name in (*SCORES, *GRADES)
    )
    print(f"  {long.height} pitchers with 200 pitches: {', '.join(spreads)}")
    return rows


def call_ups(pitches: pl.DataFrame, minors: pl.DataFrame, both: api.Analysis) -> None:
    veterans = pitches.filter(pl.col("game_date").dt.year() == 2024, pl.col("game_type") != "S")
    firsts = both.table("appearances", 2025).sort("game_date").unique("pitcher_id", keep="first")
    new = firsts.filter(~pl.col("pitcher_id").is_in(veterans["pitcher"].implode()))
    ready = new.filter(pl.col("n_history_aaa") >= 100)
    print(f"{new.height} newcomers; first outings of those with 100 Triple-A pitches:")
    print(f"  {dict(ready['status'].value_counts(sort=True).rows())}")
    scores = both.table("pitch_scores", 2025).join(
        ready, on=["game_date", "pitcher_id"], how="semi"
    )
    surprises("  Their first outings", scores)

    enough = (pl.col("pitch_type") == "ALL") & (pl.col("n_pitches") >= 100)
    below = api.Analysis(minors, level="aaa").table("mlb_scale_arsenals").filter(enough)
    pairs = both.table("arsenals", 2025).filter(enough).join(below, on="pitcher_id")
    print(f"{pairs.height} pitchers with 100 pitches at each level: Triple-A, MLB, and r")
    for name in GRADES:
        there, here = pairs.select(f"{name}_right", name).drop_nulls().to_numpy().T
        print(
            f"  {name:18}{there.mean():7.1f}{here.mean():7.1f}{np.corrcoef(there, here)[0, 1]:6.2f}"
        )


def main(pitches: pl.DataFrame, minors: pl.DataFrame) -> None:
    alone_and_together(pitches, api.Analysis(pitches, calibrate_on="shipped"))
    scales("Triple-A, shipped models", api.Analysis(minors, level="aaa"))
    scales("Triple-A, its own models", api.Analysis(minors, level="aaa", calibrate_on="stored"))
    call_ups(pitches, minors, api.Analysis(pitches, triple_a=minors, calibrate_on="shipped"))


if __name__ == "__main__":
    main(pl.read_parquet(f"{sys.argv[1]}/*.parquet"), pl.read_parquet(sys.argv[2]))
