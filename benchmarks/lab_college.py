"""Pitch types, college percentiles, devices and folders, on real college pitches.

    python -m benchmarks.lab_college DATA [types] [percentiles] [devices] [folder]

Types and percentiles are fitted afresh on half of the clubs, and judged on the others.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from assets_tests.lab import device_files
from benchmarks.lab_data import COLLEGE, HELD_OUT, college_pitches
from benchmarks.measuring import deception
from deception_assets import api
from deception_assets.grades import college, pitch_types, terms
from deception_assets.sources.device_rows import PITCH_TYPES, TRAJECTORY, letters

STUFF, PERCENTILE = "stuff_runs_plus", college.COLUMNS["stuff_runs"]
DIVISIONS = 100
SLOW = 87  # mph, of his tagged fastballs


def group(name: str) -> pl.Expr:
    return pl.col(name).replace_strict(terms.GROUP_OF, default=None)


def types(data: Path) -> None:
    pitches, file = college_pitches(data), pl.read_parquet(data / COLLEGE)
    classifier = pitch_types.fit_classifier(pitches.filter(~HELD_OUT))
    test = pitches.filter(HELD_OUT)
    file = file[test["line"] - 1]
    names = {"slider": "SL", "curveball": "CU", "changeup": "CH", "splitter": "FS"}
    codes = PITCH_TYPES | names | {"sinker": "SI", "cutter": "FC"}
    automatic = [codes.get(letters(name or "")) for name in file["AutoPitchType"]]
    fastball = pl.col("release_speed").filter(group("pitch_type") == "fastball").mean()
    test = test.with_columns(
        pitch_types.shape_types(classifier, test),
        automatic=pl.Series(automatic, dtype=pl.String),
        slow=fastball.over("arm") < SLOW,
    )
    for label, rows in (("All", test), (f"Under {SLOW} mph", test.filter("slow"))):
        ours, theirs = rows.select(
            (group(name) == group("pitch_type")).mean() for name in ("shape_type", "automatic")
        ).row(0)
        print(f"{label}: ours agree by family {ours:.1%}, Trackman's {theirs:.1%}; {rows.height:,}")

    def stuff(tags: str) -> pl.Series:
        rows = file.with_columns(TaggedPitchType=test[tags], AutoPitchType=None)
        staff = api.grade(rows.filter(test["slow"].fill_null(False)), min_pitches=30).staff
        return staff.sort("pitcher_name", "p_throws")[STUFF]

    tagged = stuff("pitch_type")
    for tags in ("shape_type", "automatic"):
        moved = (stuff(tags) - tagged).abs()
        print(f"With {tags}, {len(moved)} slow pitchers' stuff moves by {moved.mean():.2f}")


def percentiles(data: Path) -> None:
    arsenals = api.grade(data / COLLEGE, peers="mlb").arsenals
    busy = arsenals.filter(pl.col("n_pitches") >= 100, pitch_type="ALL")
    whiffs = busy.select(pl.corr(STUFF, "whiff_rate")).item()
    print(f"Stuff against whiffs, {busy.height} pitchers with 100 pitches: r = {whiffs:.3f}")
    quantiles = college.fit_quantiles(arsenals.filter(~HELD_OUT))
    ranked = college.with_percentiles(quantiles, arsenals.filter(HELD_OUT))
    for code in ("ALL", "FF", "SL", "CH", "CU"):
        enough = pl.col("n_pitches") >= college.fewest_pitches(code, "stuff_runs")
        found = ranked.filter(enough, pitch_type=code)[PERCENTILE].drop_nulls()
        shares = 100 * np.histogram(found, np.arange(0, 101, 10))[0] / len(found)
        print(f"{code:3} {len(found):4} held-out pitchers, % in each tenth: {shares.round(1)}")
    # Clubs differ, so one division of them says as much of its luck as of the quantiles.
    whole, random = arsenals.filter(pitch_type="ALL"), np.random.default_rng(0)
    whole = whole.filter(pl.col("n_pitches") >= college.FEWEST_PITCHES)
    clubs, tenths = whole["team"].unique().sort().to_list(), []
    for _ in range(DIVISIONS):
        held_out = pl.col("team").is_in(random.permutation(clubs)[::2].tolist())
        quantiles = college.fit_quantiles(whole.filter(~held_out))
        found = college.with_percentiles(quantiles, whole.filter(held_out))[PERCENTILE].drop_nulls()
        tenths.append(100 * np.histogram(found, np.arange(0, 101, 10))[0] / len(found))
    inside = np.abs(np.array(tenths) - 10) <= 3
    print(
        f"Over {DIVISIONS} random halves, {inside.mean():.0%} of tenths hold 7-13%, and all ten "
        f"do in {inside.all(1).mean():.0%}"
    )


def devices(data: Path) -> None:
    """Rewrite a real game for each device, and compare it with Trackman's cut to what both have."""
    game = pl.read_csv(data / "trackman/game.csv", infer_schema_length=None).drop("SpinAxis")
    game = game.select(pl.exclude("^Pitch.*Confidence$"))
    no_extension = game.drop("Extension")
    bare = no_extension.drop("BatterSide")
    with TemporaryDirectory() as folder:
        for number, (_, his) in enumerate(game.group_by("Pitcher")):
            Path(folder, f"{number}.csv").write_text(device_files.as_rapsodo_player(his))
        yakkertech = device_files.as_yakkertech(game)
        pairs = {
            "Trackman, metric": (device_files.in_metric(game), game),
            "Yakkertech": (yakkertech, no_extension),
            "Yakkertech, metric": (device_files.in_metric(yakkertech), no_extension),
            "Rapsodo, team, metric": (device_files.as_rapsodo_team(game), bare),
            "Rapsodo, team": (device_files.as_rapsodo_team(game, metric=False), bare),
            "Rapsodo, players": (folder, bare),
            "  and with no trajectory on either side": (folder, bare.drop(TRAJECTORY)),
            "  and against all that Trackman has": (folder, game),
        }
        for label, both in pairs.items():
            one, other = (api.grade(f).arsenals.sort("pitcher_name", "pitch_type") for f in both)
            gaps = (one[STUFF, "command_plus"] - other[STUFF, "command_plus"]).with_columns(
                pl.all().abs(), whole=one["pitch_type"] == "ALL"
            )
            print(
                f"{label:42} largest gap: a pitcher's stuff {gaps.filter('whole')[STUFF].max():.2f}"
                f", a pitch's {gaps[STUFF].max():.2f}, command {gaps['command_plus'].max()}"
            )


def folder(data: Path) -> None:
    file = pl.read_parquet(data / COLLEGE)
    with TemporaryDirectory() as scratch:
        one, games = Path(scratch, "season.csv"), Path(scratch, "games")
        games.mkdir()
        file.write_csv(one)
        for (game,), rows in file.group_by("GameID"):
            rows.write_csv(games / f"{game}.csv")
        whole, split = (deception(Path(scratch, "data"), "grade", path) for path in (one, games))
    print(f"One file {whole}\nA file a game {split}")
    print(f"Ratio: {split.wall / whole.wall:.2f} wall, {split.cpu / whole.cpu:.2f} CPU")


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (types, percentiles, devices, folder)}
    for name in sys.argv[2:] or trials:
        trials[name](Path(sys.argv[1]))
