"""What is measured of each pitch. Left-handers are mirrored, so no input tells the hand."""

from datetime import date

import polars as pl

from deception_assets.grades import terms
from deception_assets.pitches import exact
from deception_assets.pitches.plate import plate_location
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import AUTOMATIC, COMPETITIVE, WHIFFS

SHAPE = ("speed", "arm_side_break", "vertical_break")  # without these a pitch has no grade
DELIVERY = ("spin_rate", "release_side", "release_height", "extension", "axis_shift", "arm_slot")
# Each of these is a measure minus its mean: for his main fastball, and for his own pitch type.
GAPS = dict(zip(("speed_gap", "arm_side_gap", "vertical_gap"), SHAPE, strict=True))
DRIFTS = {f"{name}_drift": name for name in (*SHAPE, "spin_rate", "release_height", "extension")}
STUFF = (*SHAPE, *DELIVERY, *GAPS, *DRIFTS)
LOCATION = ("plate_away", "plate_z", "balls", "strikes")
ZONE = {"zone_top": "sz_top", "zone_bottom": "sz_bot"}
INPUTS = (*STUFF, *LOCATION, "same_side", *ZONE)

ARM = ["pitcher_id", "p_throws"]  # a switch pitcher has an arsenal for each
HIS_DAY = [*ARM, "game_date"]
FASTBALLS = {"four_seam": ("FF",), "sinker": ("SI", "FT"), "cutter": ("FC",)}
LOBS = ("EP", "FA")  # what Statcast calls most of a position player's pitches
SLOWEST_PITCHER = 68  # mph, over all his pitches


def model_inputs(pitches: pl.LazyFrame, since: date = date.min) -> pl.DataFrame:
    """Each regular-season and postseason pitch from `since` on, in the order given.

    `reason` says why it can't be graded. Earlier dates only feed the averages.
    """
    thrown = pitches.filter(
        pl.col("game_type").is_in(COMPETITIVE), ~pl.col("description").is_in(AUTOMATIC)
    ).with_columns(**_measures(), pitcher_id="pitcher")
    active = thrown.filter(pl.col("game_date") >= since).select(pl.col("pitcher").unique())
    days = _daily_sums(
        thrown.filter(pl.col("pitcher").is_in(active.collect()["pitcher"].implode()))
    )
    group_of = {code: group for group, codes in terms.GROUPS.items() for code in codes}
    return (
        thrown.filter(pl.col("game_date") >= since)
        .join(_his_fastball(days), on=HIS_DAY, how="left", maintain_order="left")
        .join(_his_usual(days), on=[*HIS_DAY, "pitch_type"], how="left", maintain_order="left")
        .join(_zones(thrown), on=["batter", "game_date"], how="left", maintain_order="left")
        .with_columns(
            *(pl.col(name).fill_null(pl.col(f"usual_{name}")) for name in DELIVERY),
            **plate_location(),
            pitch_group=pl.col("pitch_type").replace_strict(group_of, default=None),
        )
        .with_columns(
            **{gap: pl.col(of) - pl.col(f"fastball_{of}") for gap, of in GAPS.items()},
            **{drift: pl.col(of) - pl.col(f"usual_{of}") for drift, of in DRIFTS.items()},
            plate_away=pl.when(pl.col("stand") == "R")
            .then("plate_x")
            .otherwise(-pl.col("plate_x")),
            balls=pl.col("balls").clip(0, 3),
            strikes=pl.col("strikes").clip(0, 2),
            same_side=pl.col("stand") == pl.col("p_throws"),
            whiff=pl.col("description").is_in(WHIFFS),
            reason=_reason(),
        )
        .select(
            *PITCH_ORDER,
            *("game_type", "pitcher_id", "batter", "stand", "pitch_type", "pitch_group"),
            *("whiff", "incomplete", "reason"),
            pl.col("plate_x", *INPUTS).cast(pl.Float32),
        )
        .collect(engine="in-memory")
    )


def gradable(pitches: pl.LazyFrame, models: pl.DataFrame, since: date = date.min) -> pl.DataFrame:
    """`model_inputs`, with a `reason` too for the groups that `models` lacks."""
    unfitted = ~pl.col("pitch_group").is_in(models["pitch_group"].to_list())
    no_model = pl.when(unfitted).then(pl.lit(terms.NO_MODEL))
    return model_inputs(pitches, since).with_columns(pl.col("reason").fill_null(no_model))


def _measures() -> dict[str, pl.Expr]:
    """None of these depends on where the pitch was aimed."""
    toward_arm = pl.when(pl.col("p_throws") == "L").then(1).otherwise(-1)
    run, rise = 12 * toward_arm * pl.col("pfx_x"), 12 * pl.col("pfx_z")
    spun, moved = toward_arm * (180 - pl.col("spin_axis")), pl.arctan2(run, rise).degrees()
    measures = {
        "speed": pl.col("release_speed"),
        "arm_side_break": run,
        "vertical_break": rise,
        "spin_rate": pl.col("release_spin_rate"),
        "release_side": toward_arm * pl.col("release_pos_x"),
        "release_height": pl.col("release_pos_z"),
        "extension": pl.col("release_extension"),
        # Rounding keeps an axis of 0 and one of 360 the same to the last bit.
        "axis_shift": (moved.round() - spun + 180) % 360 - 180,
        # What the arm angle adds to the release height, so that a usual value can stand in for it.
        "arm_slot": pl.col("arm_angle") - 18 * pl.col("release_pos_z"),
    }
    return {name: pl.when(value.abs() < 1e4).then(value) for name, value in measures.items()}


def _reason() -> pl.Expr:
    needed = pl.col(*SHAPE, "plate_x", "plate_z")
    tracked = pl.all_horizontal(needed.is_finite(), pl.col("speed") > 0).fill_null(False)
    return (
        pl.when("position_player")
        .then(pl.lit(terms.POSITION_PLAYER))
        .when(~tracked)
        .then(pl.lit(terms.NO_TRACKING))
        .when(pl.col("pitch_group").is_null())
        .then(pl.lit(terms.OTHER_TYPE))
    )


def _daily_sums(thrown: pl.LazyFrame) -> pl.LazyFrame:
    """The sums lie on a binary grid, so sums of them are exact in any order."""
    measures = (*SHAPE, *DELIVERY)
    return (
        thrown.drop_nulls(SHAPE)
        .group_by(*HIS_DAY, "pitch_type")
        .agg(*map(exact.total, measures), pl.col(measures).count().name.prefix("n_"))
        .sort("game_date")
        .collect()
        .lazy()
    )


def _his_usual(days: pl.LazyFrame) -> pl.LazyFrame:
    """His averages for each pitch type, through each date."""
    means = {
        f"usual_{name}": pl.col(name).cum_sum() / pl.col(f"n_{name}").cum_sum()
        for name in (*SHAPE, *DELIVERY)
    }
    so_far = {name: mean.over(*ARM, "pitch_type").fill_nan(None) for name, mean in means.items()}
    return days.select(*HIS_DAY, "pitch_type", **so_far)


def _his_fastball(days: pl.LazyFrame) -> pl.LazyFrame:
    """His main fastball's averages through each date, and whether he is a position player."""
    days = days.select(*HIS_DAY, "pitch_type", *SHAPE, n="n_speed")
    sums = [
        (pl.col(name) * pl.col("pitch_type").is_in(codes)).sum().alias(f"{kind}_{name}")
        for kind, codes in (FASTBALLS | {"lob": LOBS}).items()
        for name in ("n", *SHAPE)
    ]
    four_seams, sinkers = pl.col("four_seam_n"), pl.col("sinker_n")

    def main_fastball(name: str) -> pl.Expr:
        four_seam, sinker, cutter = (pl.col(f"{k}_{name}") / pl.col(f"{k}_n") for k in FASTBALLS)
        main = pl.when(sinkers > four_seams).then(sinker).when(four_seams > 0).then(four_seam)
        return main.otherwise(cutter).fill_nan(None).alias(f"fastball_{name}")

    return (
        days.group_by(HIS_DAY)
        .agg(*sums, pl.col("n", "speed").sum())
        .sort(HIS_DAY)
        .with_columns(pl.exclude(HIS_DAY).cum_sum().over(ARM))
        .select(
            *HIS_DAY,
            *map(main_fastball, SHAPE),
            position_player=(pl.col("lob_n") > pl.col("n") / 2)
            | (pl.col("speed") < SLOWEST_PITCHER * pl.col("n")),
        )
    )


def _zones(thrown: pl.LazyFrame) -> pl.LazyFrame:
    """How far each batter's zone has been above the league's, on earlier dates.

    A pitch's own zone gives the answer away: it was set by hand only when the batter didn't swing.
    Measuring from each date's mean cancels the change of definition in 2026.
    """
    edges = {name: pl.col(name) for name in ZONE}
    above = (edge - exact.mean(edge).over("game_date") for edge in edges.values())
    earlier = (
        (edge.cum_sum().shift(fill_value=0) / edge.cum_count()).over("batter")
        for edge in edges.values()
    )
    return (
        thrown.filter(pl.all_horizontal(pl.col(*ZONE.values()).is_between(0.5, 5)))
        .group_by("batter", "game_date")
        .agg(**{name: exact.mean(edge) for name, edge in ZONE.items()})
        .with_columns(above)
        .sort("batter", "game_date")
        .with_columns(earlier)
    )
