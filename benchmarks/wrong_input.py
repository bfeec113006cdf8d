"""Show that a wrong hand, unit or sign gives the clean pitches or a refusal, on real pitchers.

    python benchmarks/wrong_input.py SHARED_DATA ["a file each"]

Each fault is planted in a file of one pitcher's first 100 pitches of June 2025, and in part or all
of one file of the league's four dates. Equal rows get equal grades, so the rows are compared.
"""

import sys
from collections import Counter
from pathlib import Path

import polars as pl

from deception_assets.pitches import physics
from deception_assets.pitches.evidence import MEASURES, READ
from deception_assets.pitches.flight import TRAJECTORY

MOVEMENT = ("pfx_x", "pfx_z")
RELEASE = ("release_pos_x", "release_pos_y", "release_pos_z", "release_extension")
LENGTHS = (*MOVEMENT, *RELEASE, "plate_x", "plate_z", "sz_top", "sz_bot")
FAULTS = {
    "movement in inches": dict.fromkeys(MOVEMENT, 12),
    "movement in centimetres": dict.fromkeys(MOVEMENT, 30.48),
    "movement in metres": dict.fromkeys(MOVEMENT, 0.3048),
    "release in metres": dict.fromkeys(RELEASE, 0.3048),
    "lengths in metres": dict.fromkeys(LENGTHS, 0.3048),
    "speed in km/h": {"release_speed": 1.609344},
    "all metric": dict.fromkeys((*LENGTHS, *TRAJECTORY), 0.3048) | {"release_speed": 0.44704},
    "pfx_x turned": {"pfx_x": -1},
    "pfx_z turned": {"pfx_z": -1},
    "release side turned": {"release_pos_x": -1},
    "wrong hand": {},
}
CUTS = {
    "every column": (),
    "no trajectory": TRAJECTORY,
    "nor spin axis": (*TRAJECTORY, "spin_axis"),
}


def planted(rows: pl.DataFrame, fault: str, where: pl.Expr) -> pl.DataFrame:
    wrong = {name: pl.col(name) * by for name, by in FAULTS[fault].items() if name in rows}
    wrong = wrong or {"p_throws": pl.col("p_throws").replace({"L": "R", "R": "L"})}
    return rows.with_columns(
        pl.when(where).then(value).otherwise(name).alias(name) for name, value in wrong.items()
    )


def outcomes(clean: pl.DataFrame, given: pl.DataFrame) -> Counter[str]:
    """Count the pitchers who come back clean, refused or wrong."""
    # A refusal then blanks its pitches and doesn't end the call, so one call judges every file.
    mended, _ = physics.check_physics(given, pl.col("file"), refuse=False)
    names = [name for name in MEASURES if name in clean]
    off = [(mended[name] - clean[name]).abs() > 1e-3 for name in names]
    blank = [mended[name].is_null() & clean[name].is_not_null() for name in names]
    wrong = pl.any_horizontal(*off, mended["p_throws"] != clean["p_throws"]).fill_null(False)
    flags = clean.select("file", "pitcher", wrong=wrong, blank=pl.any_horizontal(blank))
    by_pitcher = flags.group_by("file", "pitcher").agg(pl.all().any())
    refused = pl.col("blank").mean().over("file") > physics.FAULTY_SHARE
    outcome = pl.when(refused | pl.col("blank")).then(pl.lit("refused"))
    outcome = outcome.when("wrong").then(pl.lit("wrong")).otherwise(pl.lit("clean"))
    return Counter(by_pitcher.select(outcome).to_series())


def main(data: Path, *layouts: str) -> None:
    june = pl.read_parquet(data / "pitches/mlb-2025-06.parquet")
    june = june.select(name for name in READ if name in june).sort("game_date", "game_pk")
    june = june.with_columns(pl.col("game_date").cast(pl.Date))
    his = june.filter(pl.len().over("pitcher") >= 100).group_by("pitcher").head(100)
    league = june.filter(pl.col("game_date").dt.day() <= 7).with_columns(file=pl.lit("league"))
    files = {
        "a file each": (his.with_columns(file=pl.col("pitcher").cast(pl.String)), pl.lit(True)),
        "the league": (league, pl.lit(True)),
        "half its dates": (league, pl.col("game_date").dt.day() % 2 == 0),
    }
    for layout in layouts or files:
        rows, where = files[layout]
        for cut, columns in CUTS.items():
            clean = rows.drop(columns)
            assert not physics.check_physics(clean, pl.col("file"))[1], "A clean file was changed."
            for fault in FAULTS:
                counts = outcomes(clean, planted(clean, fault, where))
                print(f"{layout:15}{cut:15}{fault:25}{dict(counts.most_common())}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
