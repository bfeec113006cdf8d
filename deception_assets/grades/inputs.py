"""What is measured of each pitch. Left-handers are mirrored, so only one input tells the hand."""

from datetime import date

import polars as pl

from deception_assets.errors import InputError
from deception_assets.grades import called_zone, fastball, terms
from deception_assets.grades.parks import Parks, in_neutral_park
from deception_assets.numerics import exact
from deception_assets.pitches.clean import KEPT
from deception_assets.pitches.measures import ARM_SIDE_BREAK, VERTICAL_BREAK
from deception_assets.pitches.plate import plate_location
from deception_assets.pitches.sides import AWAY, TOWARD_ARM
from deception_assets.pitches.vocabulary import AUTOMATIC, COMPETITIVE

# For each of `ZONE`, the feet by which each batter's edge is above the league's, by his id.
Zones = dict[str, dict[str, float]]

SHAPE = ("speed", "arm_side_break", "vertical_break")  # no stuff grade can do without these
DELIVERY = ("spin_rate", "release_side", "release_height", "extension", "axis_shift", "arm_slot")
# Each of these is a measure minus its usual value: for his fastball, and for his own pitch type.
GAPS = dict(zip(("speed_gap", "arm_side_gap", "vertical_gap"), SHAPE, strict=True))
DRIFTS = {f"{name}_drift": name for name in (*SHAPE, "spin_rate", "release_height", "extension")}
STUFF = (*SHAPE, *DELIVERY, *GAPS, *DRIFTS)
LOCATION = ("plate_away", "plate_z", "balls", "strikes")  # and no location grade without these
ZONE = {"zone_top": "sz_top", "zone_bottom": "sz_bot"}
INPUTS = (*STUFF, *LOCATION, "same_side", *ZONE, "usage", "left_handed")

# Savant's columns. Grading takes all of the first, and all of either of the other two.
WHO_AND_WHAT = ("game_date", "pitcher", "p_throws", "pitch_type")
SHAPE_COLUMNS = ("release_speed", "pfx_x", "pfx_z")
PLACE_COLUMNS = ("plate_x", "plate_z", "balls", "strikes", "stand")

ARM = ["pitcher_id", "p_throws"]  # a switch pitcher has an arsenal for each
ARM_DATE = [*ARM, "game_date"]
CELL = [*ARM_DATE, "pitch_type"]
LOBS = ("EP", "FA")  # what Statcast calls most of a position player's pitches
THROWN_AWAY = ("PO", "IN", "AB")  # pitchouts and intentional balls
SLOWEST_PITCHER = 68  # mph, over all his pitches
ARM_DEGREES_A_FOOT = 18  # of release height
USUAL_USAGE, USAGE_PITCHES = 1 / 3, 15  # his first pitches' usage is shrunk toward a third
ZONE_PITCHES = 50  # a batter's zone counts half when this many pitches show it


def competitive_pitches(pitches: pl.LazyFrame) -> pl.LazyFrame:
    """Keep the pitches that were really thrown, in the regular season and the postseason."""
    automatic = pl.col("description").is_in(AUTOMATIC).fill_null(False)
    return pitches.filter(pl.col("game_type").is_in(COMPETITIVE), ~automatic)


def with_every_column(pitches: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
    """Add blanks for the columns that grading can do without, and refuse the lack of others."""
    given = pitches.collect_schema()
    either = (SHAPE_COLUMNS, PLACE_COLUMNS)
    needs = [[c for c in (*WHO_AND_WHAT, *more) if c not in given] for more in either]
    if all(needs):
        raise InputError(
            f"These pitches can't be graded. Stuff needs the columns {', '.join(needs[0])}, and "
            f"command needs {', '.join(needs[1])}."
        )
    blank = pitches.lazy().select(pl.col("game_date", "pitcher").null_count()).collect()
    if unplaced := [name for name, count in blank.row(0, named=True).items() if count]:
        raise InputError(f"These pitches can't be graded, since some have no {unplaced[0]}.")
    return pitches.lazy().with_columns(
        *((pl.col(c) if c in given else pl.lit(None)).cast(t).alias(c) for c, t in KEPT.items()),
        incomplete=pl.col("incomplete") if "incomplete" in given else pl.lit(False),
    )


def model_inputs(
    pitches: pl.LazyFrame, zones: Zones, parks: Parks | None = None, since: date = date.min
) -> pl.LazyFrame:
    """Give `own_inputs` and the rest of `INPUTS`, which compare a pitch with his others.

    A row depends only on its own pitcher's pitches through its date. With `parks`, the measures
    are those that a neutral park would have shown. `fastball_share` is how much of the fastball
    that its gaps are measured from is its own family.
    """
    from deception_assets.numerics.medians import medians_to_date  # numba is slow to import

    thrown, measures = _measured(pitches, parks, since), (*SHAPE, *DELIVERY)
    history = thrown.select(*CELL, *measures).collect()
    usual = medians_to_date(history, [*ARM, "pitch_type"], measures).lazy()
    cells = (
        _cells(history.lazy(), since)
        .join(usual.rename({name: f"usual_{name}" for name in measures}), CELL, "left")
        .join(fastball.fastballs_to_date(history, ARM, SHAPE), ARM_DATE, "left")
    )
    return (
        _with_reasons(thrown, cells, since)
        .with_columns(pl.col(name).fill_null(pl.col(f"usual_{name}")) for name in DELIVERY)
        .with_columns(
            **{gap: pl.col(of) - pl.col(f"fastball_{of}") for gap, of in GAPS.items()},
            **{drift: pl.col(of) - pl.col(f"usual_{of}") for drift, of in DRIFTS.items()},
            **{edge: _batters_edge(edge, zones.get(edge, {})) for edge in ZONE},
            fastball_share=fastball.own_share(),
            usage=(pl.col("n") + USUAL_USAGE * USAGE_PITCHES)
            / (pl.col("of_any_type") + USAGE_PITCHES),
        )
        .with_columns(pl.col(INPUTS).cast(pl.Float32))
    )


def own_inputs(pitches: pl.LazyFrame, since: date = date.min) -> pl.LazyFrame:
    """Add the inputs that are a pitch's own, to each from `since` on, keeping the order given.

    `has_shape` and `has_place` say which kinds of grade they allow, and `reason` says why it lacks
    any.
    """
    thrown = _measured(pitches, None, since)
    return _with_reasons(thrown, _cells(thrown, since), since)


def fit_zones(pitches: pl.LazyFrame) -> Zones:
    """Learn how far each batter's zone is above the league's.

    Until 2025 a pitch's own zone gives the answer away: it was set by hand only when the batter
    didn't swing. Measuring from each date's mean cancels the change of definition in 2026.
    """
    above = {
        edge: pl.col(column) - exact.mean(column).over("game_date") for edge, column in ZONE.items()
    }
    batters = (
        pitches.filter(pl.all_horizontal(pl.col(*ZONE.values()).is_between(0.5, 5)))
        .with_columns(**above)
        .drop_nulls("batter")
        .group_by("batter")
        .agg((exact.total(edge) / (pl.len() + ZONE_PITCHES)).round(3) for edge in ZONE)
        .sort("batter")
        .collect()
    )
    return {edge: {str(b): feet for b, feet in batters["batter", edge].rows()} for edge in ZONE}


def _batters_edge(edge: str, by_batter: dict[str, float]) -> pl.Expr:
    known = {int(batter): feet for batter, feet in by_batter.items()}
    learnt = pl.col("batter").replace_strict(known, default=None, return_dtype=pl.Float32)
    return pl.coalesce(called_zone.listed_edge(edge), learnt)


def _known(*names: str) -> pl.Expr:
    return pl.all_horizontal(pl.col(names).is_finite()).fill_null(False)


def _measures() -> dict[str, pl.Expr]:
    """Define the measures of shape and delivery. None depends on where the pitch was aimed."""
    spin_direction = TOWARD_ARM * (180 - pl.col("spin_axis"))
    break_direction = pl.arctan2(ARM_SIDE_BREAK, VERTICAL_BREAK).degrees()
    measures = {
        "speed": pl.when(pl.col("release_speed") > 0).then("release_speed"),
        "arm_side_break": ARM_SIDE_BREAK,
        "vertical_break": VERTICAL_BREAK,
        "spin_rate": pl.col("release_spin_rate"),
        "release_side": TOWARD_ARM * pl.col("release_pos_x"),
        "release_height": pl.col("release_pos_z"),
        "extension": pl.col("release_extension"),
        # Rounding keeps an axis of 0 and one of 360 the same to the last bit.
        "axis_shift": (break_direction.round() - spin_direction + 180) % 360 - 180,
        # What the arm angle adds to the release height, so that a usual value can stand in for it.
        "arm_slot": pl.col("arm_angle") - ARM_DEGREES_A_FOOT * pl.col("release_pos_z"),
    }
    return {name: pl.when(value.abs() < 1e4).then(value) for name, value in measures.items()}


def _is_meant() -> pl.Expr:
    """Flag a pitcher's real try at a pitch, which a position player's lob or a pitchout is not."""
    thrown_away = pl.col("pitch_type").is_in(THROWN_AWAY)
    return ~(pl.col("position_player") | thrown_away).fill_null(False)


def _reason() -> pl.Expr:
    shape, place = pl.col("has_shape"), pl.col("has_place")
    first_that_fits = {
        terms.POSITION_PLAYER: pl.col("position_player"),
        terms.NO_TRACKING: ~shape & ~place,
        terms.OTHER_TYPE: pl.col("pitch_group").is_null(),
        terms.NO_SHAPE: ~shape,
        terms.NO_PLACE: ~place,
    }
    return pl.coalesce(pl.when(fits).then(pl.lit(why)) for why, fits in first_that_fits.items())


def _measured(pitches: pl.LazyFrame, parks: Parks | None, since: date) -> pl.LazyFrame:
    """Measure every pitch of those who have pitched from `since` on."""
    active = pitches.filter(pl.col("game_date") >= since).select(pl.col("pitcher").unique())
    his = pl.col("pitcher").is_in(active.collect()["pitcher"].implode())
    thrown = pitches.filter(his).with_columns(**plate_location(), pitcher_id="pitcher")
    return (in_neutral_park(thrown, parks) if parks else thrown).with_columns(**_measures())


def _with_reasons(thrown: pl.LazyFrame, cells: pl.LazyFrame, since: date) -> pl.LazyFrame:
    return (
        thrown.filter(pl.col("game_date") >= since)
        .join(cells.collect().lazy(), CELL, "left", nulls_equal=True, maintain_order="left")
        .with_columns(
            pitch_group=pl.col("pitch_type").replace_strict(terms.GROUP_OF, default=None),
            plate_away=pl.col("plate_x") * AWAY,
            balls=pl.col("balls").clip(0, 3),
            strikes=pl.col("strikes").clip(0, 2),
            same_side=pl.col("stand") == pl.col("p_throws"),
            left_handed=pl.col("p_throws") == "L",
        )
        .with_columns(pl.col("plate_x", *SHAPE, *LOCATION, "same_side").cast(pl.Float32))
        .with_columns(has_shape=_known(*SHAPE), has_place=_known(*LOCATION, "same_side"))
        .with_columns(reason=_reason())
        .with_columns(
            pl.col("has_shape") & _is_meant() & pl.col("pitch_group").is_not_null(),
            pl.col("has_place") & _is_meant(),
        )
    )


def _cells(thrown: pl.LazyFrame, since: date) -> pl.LazyFrame:
    """Count his typed pitches through each `CELL`'s date, and flag a position player."""
    sums = thrown.group_by(CELL).agg(exact.total("speed"), n=pl.len(), timed=pl.count("speed"))
    cells = sums.collect().lazy()
    lobs = pl.col("n").filter(pl.col("pitch_type").is_in(LOBS)).sum()
    totals = (
        cells.drop_nulls("pitch_type")
        .group_by(ARM_DATE)
        .agg(exact.total("speed"), pl.sum("n", "timed"), lobs=lobs)
        .sort(ARM_DATE)
        .with_columns(pl.exclude(ARM_DATE).cum_sum().over(ARM))
        .select(
            *ARM_DATE,
            of_any_type="n",
            position_player=(pl.col("lobs") > pl.col("n") / 2)
            | (pl.col("speed") < SLOWEST_PITCHER * pl.col("timed")),
        )
    )
    return cells.select(CELL).filter(pl.col("game_date") >= since).join(totals, ARM_DATE, "left")
