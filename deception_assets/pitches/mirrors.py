"""Tell a turned sign from a wrong hand, by which of an outing's measurements agree.

The hand, the release side and the break each say which way is his arm's. The trajectory and the
spin axis say which way the ball broke. Each function here gives flags on `outing_evidence`.
"""

from collections.abc import Sequence

import polars as pl

from deception_assets.pitches.evidence import GAME, OUTING, PITCHER, SOURCE

col = pl.col
# Some people mirror only the left-handers, so each hand is judged apart where it can be.
HAND_IN_GAME, HAND_IN_FILE = (*GAME, "p_throws"), (SOURCE, "p_throws")
HIM = (*PITCHER, "p_throws")
POOLS = (OUTING, HAND_IN_GAME, HAND_IN_FILE, GAME, (SOURCE,))
MANY = 3  # pitchers who all seem wrong, which is then the file's doing and not theirs
LEAGUE = 20  # pitchers, of whom most are surely right-handed
# Feet. Over-the-top pitchers release up to a foot on the glove side of the rubber's middle.
CLEAR_SIDE, CLEAR_SIDE_IF_LOW, LOW_RELEASE = 1.1, 0.4, 5.5
WIDEST_GAP = 0.3  # feet between break and trajectory, on average. Real outings reach 0.15.


def turned_trajectory() -> dict[str, pl.Expr]:
    """Flag the trajectory where it is the odd one out, against his hand, break and release."""
    suits = (_lean(HAND_IN_FILE) > 0) & ~_leans(OUTING, -1, 4)
    by_path = pl.when(col("n_path") > 0).then(_fits_better("path_gap_both", "path_gap"))
    rest_agree = by_path.otherwise(_leans(HIM, 1, 4))
    return {"trajectory": _fits_better("run_gap_turned", "run_gap") & suits & rest_agree}


def turned_against_trajectory() -> dict[str, pl.Expr]:
    """Flag the columns whose sign the trajectory contradicts."""
    release, plate = (
        _fits_better(
            pl.min_horizontal(turned, "path_gap_both"), pl.min_horizontal(kept, "path_gap")
        )
        & (pl.min_horizontal(turned, "path_gap_both") < WIDEST_GAP * col("n_path"))
        for turned, kept in (
            ("path_gap_release", "path_gap_plate"),
            ("path_gap_plate", "path_gap_release"),
        )
    )
    return {
        "pfx_x": _fits_better("run_gap_turned", "run_gap"),
        "pfx_z": _fits_better("rise_gap_turned", "rise_gap"),
        "release_pos_x": release,
        "plate_x": plate,
    }


def turned_against_hands() -> dict[str, pl.Expr]:
    """Flag the break or the release side, where it alone disagrees and no trajectory says why."""
    side, lean = col("side"), col("lean")
    backward, across = _most_pitchers(lean < 0), _most_pitchers(side < 0)
    pitchers = col("who")
    right, everyone = pitchers.filter(p_throws="R").n_unique(), pitchers.n_unique()
    hands_hold = ((everyone >= LEAGUE) & (2 * right > everyone)).over(SOURCE)
    hands_hold = pl.when(col("n_side").sum().over(SOURCE) > 0).then(~across).otherwise(hands_hold)

    his_side = side.median().over(HIM)
    his_alone = pl.when(_has_company()).then(_leans(OUTING, -1, 16)).otherwise(_is_backward())
    against_axis = (col("spun_with").sum() < -0.5 * col("spun").sum()).over(HIM) & (_lean(HIM) < 0)
    run = (
        (backward & hands_hold & ~(_leans(OUTING, 1, 16) & (side > 0).fill_null(True)))
        | (his_alone & (side > CLEAR_SIDE) & ~_agrees_with_axis())
        | (against_axis & ~_leans(OUTING, 1, 16) & ~across & ~_on_glove_side())
    )
    all_his = (his_side < -CLEAR_SIDE) & (side < 0) & _leans(HIM, 1, 4)
    release = (
        (across & ~backward & ~((side > CLEAR_SIDE) & (lean > 0).fill_null(True)))
        | (_on_glove_side() & _leans(OUTING, 1, 4))
        | (all_his & ~_leans(OUTING, -1, 4))
    )
    return {
        "pfx_x": run & (col("n_flown") == 0),
        "release_pos_x": release & (col("n_path") == 0) & (_lean(HAND_IN_FILE) > 0),
    }


def wrong_hand() -> pl.Expr:
    """Flag the outings that were thrown with the other hand."""
    side = col("side")
    lean = pl.when(col("run_weight") >= 4).then(col("lean")).otherwise(_lean(HIM))
    break_holds = (col("n_flown") > 0) | _agrees_with_axis() | _has_company()
    by_release = _on_glove_side() & (lean < 0.2).fill_null(side < -1.5)
    by_break = _is_backward() & break_holds & (side < CLEAR_SIDE).fill_null(True)
    both = (
        (side < 0) & (lean < 0) & (side + 2 * lean < -1) & (col("run_weight").sum().over(HIM) >= 4)
    )
    # One who releases from the middle has only his break to go by, so it takes many pitches.
    many = col("run_weight").sum().over(HIM) >= 15
    both |= many & (side.median().over(HIM) < 0.3) & (_lean(HIM) < -0.2) & (lean < 0)
    # A switch pitcher releases from the side of whichever hand he is using.
    as_other_hand = col("n").sum().over(PITCHER) > 2 * col("n").sum().over(HIM)
    by_record = as_other_hand & (side < -0.2) & (lean < 0.3).fill_null(True)
    wrong = (by_release | by_break | (both & break_holds) | by_record).fill_null(False)
    # His short outings go with his long ones, unless they plainly differ.
    mostly = (2 * (col("n") * wrong).sum() > col("n").sum()).over(HIM)
    plainly_right = (side > CLEAR_SIDE).fill_null(False) | _leans(OUTING, 1, 4)
    return wrong | (mostly & ~plainly_right)


def mirrored_throughout() -> pl.Expr:
    """Flag where most pitchers seem to use the other hand, which a turned view would also give."""
    return _most_pitchers(col("lean") < 0, [HAND_IN_FILE])


def hand_or_sign() -> pl.Expr:
    """Flag the outings whose break is backward, with nothing to say why."""
    unexplained = (col("n_flown") == 0) & ~_agrees_with_axis() & ~_has_company()
    return _is_backward() & unexplained & ~wrong_hand()


def off_trajectory() -> pl.Expr:
    """Flag the outings whose break is not the trajectory's, under any unit or sign."""
    gap = pl.max_horizontal("run_gap", "rise_gap")
    return (col("n_flown") >= 3) & (gap > WIDEST_GAP * col("n_flown"))


def sinking_fastballs() -> pl.Expr:
    """Flag overhand fastballs that dive, as when `pfx_z` is turned or has gravity in it."""
    height, rise = col("release_height"), col("fastball_rise")
    # A submariner's do sink, so without a release point it takes most of the pitchers.
    deepest = pl.when(height > 5.5).then(-0.5).when(height > 4.5).then(-0.7)
    diving = (col("n_fastball_rise") >= 3) & (rise < deepest)
    four_seam = (col("n_four_seam_rise") >= 5) & (col("four_seam_rise") < -0.4) & (height > 4.5)
    return diving | four_seam | _most_pitchers(rise < 0)


def _lean(pool: Sequence[str]) -> pl.Expr:
    """Return the slope of the pool's run on the league's: about 1, or -1 when mirrored."""
    return (col("run_product").sum() / col("run_weight").sum()).over(pool).fill_nan(None)


def _leans(pool: Sequence[str], way: int, weight: float) -> pl.Expr:
    """Say whether the break plainly goes that way. A four-seamer weighs 0.4, and a sinker 1.6."""
    enough = col("run_weight").sum().over(pool) >= weight
    return (enough & (way * _lean(pool) > 0.5)).fill_null(False)


def _is_backward() -> pl.Expr:
    return _leans(OUTING, -1, 8) | (_leans(HIM, -1, 4) & ~_leans(OUTING, 1, 4))


def _on_glove_side() -> pl.Expr:
    low = col("release_height") < LOW_RELEASE
    return (col("side") < -pl.when(low).then(CLEAR_SIDE_IF_LOW).otherwise(CLEAR_SIDE)).fill_null(
        False
    )


def _agrees_with_axis() -> pl.Expr:
    return col("spun_with") > 0.3 * col("spun")


def _has_company() -> pl.Expr:
    """Say whether the file's other pitchers show that its signs are Savant's."""
    forward = col("who").filter(col("run_product") > 0.5 * col("run_weight"))
    return (forward.n_unique().over(GAME) >= 2) & (_lean([SOURCE]) > 0)


def _most_pitchers(flag: pl.Expr, pools: Sequence[Sequence[str]] = POOLS[1:]) -> pl.Expr:
    """Say whether the flag holds for most pitchers, in the narrowest pool that has several."""
    verdicts = []
    for pool in pools:
        several = col("who").filter(flag.is_not_null()).n_unique() >= MANY
        share = flag.mean()
        verdicts.append(
            pl.when(several & ~share.is_between(0.25, 0.75)).then(share > 0.5).over(pool)
        )
    return pl.coalesce(*verdicts, False)


def _fits_better(turned: str | pl.Expr, given: str | pl.Expr) -> pl.Expr:
    """Say whether the first gap is the smaller, in the narrowest pool where they plainly differ."""
    gain = (pl.sum_horizontal(given) - pl.sum_horizontal(turned)).sum()
    plain = (pl.when(gain.abs() > 1.5).then(gain > 0).over(pool) for pool in POOLS)
    return pl.coalesce(*plain, gain.over(SOURCE) > 0.5)
