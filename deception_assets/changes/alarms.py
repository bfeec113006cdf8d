"""Which differences between a window and its norm are changes, and each date's board of them."""

from datetime import date, timedelta

import polars as pl

from deception_assets.changes.context import returns
from deception_assets.changes.labels import PITCH, WINDOW, without_relabelling
from deception_assets.changes.terms import ALL, DAYS_LISTED, MEASURES, MIX, OUTING, USAGE
from deception_assets.changes.windows import CONTEXT, compare_windows
from deception_assets.changes.words import in_words
from deception_assets.pitches.measures import is_main_fastball

# The standard errors that a change must reach. They were chosen on 2024, to hold false alarms under
# one a season. A slower fastball is the usual first sign of an injury, so it gets most of that one.
SLOWER_FASTBALL, FASTER_FASTBALL, ANY_OTHER = 2.1, 4.2, 5.5
NEW_OR_DROPPED, ALONG_THE_RUBBER = 2.8, 8.0
SHORT_WINDOW = {1: 1.5, 2: 0.7}  # a window of this many outings needs that many more
IN_RELIEF = 1.0  # and so does a reliever, who is tested twice as often
FEWEST_PITCHES, FEWEST_NORM_PITCHES = 10, 40  # of the type whose measure shifted
STRAY_SHARE = 0.005  # a type that is rarer is not in his arsenal
NEW_PITCHES, NEW_SHARE = 6, 0.04
DROPPED_PITCHES, DROPPED_SHARE = 15, 0.08  # that his norm would have him throw
JUST_BACK = 3  # outings after a layoff

STARTING = pl.col("starting")


def daily_boards(changes: pl.DataFrame, shapes: pl.DataFrame, since: date) -> pl.DataFrame:
    """For each date from `since` on, return the `changes` of everyone's last outing."""
    earliest = since - timedelta(DAYS_LISTED)
    active = shapes.filter(pl.col("game_date") >= earliest)
    following = pl.col("game_date").shift(-1).over("pitcher_id", order_by="game_date")
    lapse = pl.col("game_date").dt.offset_by(f"{DAYS_LISTED + 1}d")
    outings = active.filter(pitch_type=ALL).select(
        *OUTING,
        "team",
        "p_throws",
        listed=pl.date_ranges("game_date", pl.min_horizontal(following, lapse), closed="left"),
    )
    dates = active.filter(pl.col("game_date") >= since)["game_date"].unique()
    return (
        changes.join(outings, on=OUTING)
        .explode("listed")
        .rename({"game_date": "last_outing", "listed": "game_date"})
        .filter(pl.col("game_date").is_in(dates.implode()))
    )


def find_changes(
    shapes: pl.DataFrame, league: pl.DataFrame, since: date, pitched: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Return the changes that stand after each outing from `since` on, in figures and in words.

    `pitched` lists all of everyone's outings. Without it, a gap may be only in the data, so none
    is taken for a layoff.
    """
    active = shapes.filter((pl.col("game_date") >= since).any().over("pitcher_id"))
    fastball = is_main_fastball(pl.col("norm_n"), WINDOW)
    layoffs = returns(shapes.clear() if pitched is None else pitched)
    back, length = pl.col("outings_back"), pl.col("n_outings")
    windows = (
        compare_windows(active, league, since)
        .join(layoffs, on=OUTING, how="left", maintain_order="left")
        .filter(pl.col("days_away").is_null() | (back >= length))  # none reaches over a layoff
        .with_columns(
            pl.when(back <= length.clip(JUST_BACK)).then("days_away"), main_fastball=fastball
        )
    )
    tests = [*((name, *_shift(name)) for name in MEASURES), *_usage_tests()]
    alarms = pl.concat(
        windows.filter(strength >= 1).select(
            *PITCH,
            *CONTEXT,
            "days_away",
            "main_fastball",
            n_starts="started",
            role=pl.when(STARTING).then(pl.lit("starter")).otherwise(pl.lit("reliever")),
            n_pitches="n",
            n_norm_pitches="norm_total",
            kind=pl.lit(kind),
            measure=pl.lit(name),
            recent=name,
            norm=f"norm_{name}",
            z=f"z_{name}",
            strength=strength,
            speed="speed",
        )
        for name, kind, strength in tests
    )
    changes = _distinct(without_relabelling(alarms, windows))
    worded = pl.Series(map(in_words, changes.iter_rows(named=True)), dtype=pl.String)
    return changes.with_columns(change=worded)


def _strength(name: str, limit: float | pl.Expr, passes: pl.Expr) -> pl.Expr:
    """Divide the change's z-score by the least that is listed. It is null unless `passes`."""
    short = pl.col("n_outings").replace_strict(SHORT_WINDOW, default=0.0)
    relief = pl.when(STARTING).then(0.0).otherwise(IN_RELIEF)
    return pl.when(passes).then(pl.col(f"z_{name}").abs() / (limit + short + relief))


def _shift(name: str) -> tuple[str, pl.Expr]:
    measure, gap = MEASURES[name], pl.col(name) - pl.col(f"norm_{name}")
    fastball = pl.col("main_fastball") & (name == "speed")
    limit = (
        pl.when(fastball & (gap < 0)).then(SLOWER_FASTBALL)
        .when(fastball).then(FASTER_FASTBALL)
        .otherwise(ALONG_THE_RUBBER if name == "release_side" else ANY_OTHER)
    )  # fmt: skip
    passes = pl.all_horizontal(
        (pl.col("pitch_type") == ALL) == (measure.kind == "release"),
        # Wind, or one park's cameras, can move any other measure for a day.
        fastball | (pl.col("n_outings") > 1),
        pl.col("n") >= FEWEST_PITCHES,
        pl.col("norm_n") >= FEWEST_NORM_PITCHES,
        gap.abs() >= measure.smallest,
    )
    return measure.kind, _strength(name, limit, passes)


def _usage_tests() -> list[tuple[str, str, pl.Expr]]:
    usage, norm = pl.col(USAGE), pl.col(f"norm_{USAGE}")
    left, right = pl.col("total_left"), pl.col("total") - pl.col("total_left")
    to_left = (pl.col("norm_n_left") + norm) / (pl.col("norm_total_left") + 1)
    to_right = (pl.col("norm_n") - pl.col("norm_n_left") + norm) / (
        pl.col("norm_total") - pl.col("norm_total_left") + 1
    )
    # A lineup of left-handers changes his mix, though he hasn't changed.
    expected = left * to_left + right * to_right
    gap, adjusted_gap = usage - norm, usage - expected / pl.col("total")
    settled = pl.col("n_outings") > 1
    new = (norm <= STRAY_SHARE) & (usage >= NEW_SHARE) & (pl.col("n") >= NEW_PITCHES)
    dropped = (usage <= STRAY_SHARE) & (norm >= DROPPED_SHARE) & (expected >= DROPPED_PITCHES)
    shifted = (gap * adjusted_gap > 0) & (
        pl.min_horizontal(gap.abs(), adjusted_gap.abs()) >= MIX.smallest
    )
    return [
        (USAGE, "new_pitch", _strength(USAGE, NEW_OR_DROPPED, new)),
        (USAGE, "dropped_pitch", _strength(USAGE, NEW_OR_DROPPED, dropped & settled)),
        (USAGE, "mix", _strength(USAGE, ANY_OTHER, shifted & settled & ~new & ~dropped)),
    ]


def _distinct(alarms: pl.DataFrame) -> pl.DataFrame:
    """Keep one alarm for each thing that happened, from the window that shows it best.

    A pitcher has one each for speed, release, mix and stuff, and one for each pitch's shape. His
    main fastball speaks for his speed, and a new or dropped pitch for the mix that it upsets.
    """
    kind = pl.col("kind")
    arsenal = kind.is_in(["new_pitch", "dropped_pitch"])
    first = pl.col("main_fastball") & (kind == "speed")
    return (
        alarms.filter((kind != "mix") | ~arsenal.any().over(OUTING))
        .sort(first, "strength", *PITCH, "measure", descending=True)
        .with_columns(subject=pl.when(arsenal | (kind == "shape")).then("pitch_type"))
        .unique([*OUTING, "kind", "subject"], keep="first", maintain_order=True)
    )
