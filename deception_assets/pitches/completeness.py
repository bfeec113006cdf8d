"""Tell whole outings and games from filtered exports of them.

Whole data has small holes too: automatic calls and intentional walks may have no row, and an out
on the bases cuts an at-bat short. So one hole proves nothing, unless no such play explains it.
Where outs or runners are unknown, any play that they might allow counts as an explanation.
All rows are in pitch order, and no date affects another.
"""

import polars as pl

from deception_assets.pitches.measures import IS_SWING
from deception_assets.pitches.schema import RUNNERS, UNKNOWN_RUNNER

OUTS_MADE = {
    "strikeout": 1, "field_out": 1, "force_out": 1, "fielders_choice_out": 1, "sac_fly": 1,
    "sac_bunt": 1, "double_play": 2, "grounded_into_double_play": 2, "strikeout_double_play": 2,
    "sac_fly_double_play": 2, "sac_bunt_double_play": 2, "triple_play": 3,
}  # fmt: skip
THREE_BATTER_RULE = 2020
LONG_OUTING = 6  # at-bats: enough that a filter would have left marks of its own
SHORTEST_GAME = 5  # innings


def incomplete_outings(rows: pl.DataFrame) -> pl.DataFrame:
    """The `pitcher` and `game_date` of outings that lack pitches."""
    return _outings(rows).filter("incomplete").select("pitcher", "game_date").unique()


def whole_games(rows: pl.DataFrame) -> set[int]:
    """The games that have both sides' pitches, from the first inning on."""
    whole = pl.col("dense").first() & ~pl.col("incomplete").any()
    games = _outings(rows).group_by("game_pk").agg(whole=whole)
    return set(games.filter("whole")["game_pk"])


def _outings(rows: pl.DataFrame) -> pl.DataFrame:
    outings = (
        _link(_turns(rows))
        .group_by(outing=pl.col("side") * 2**32 + pl.col("pitcher"))
        .agg(
            pl.col("pitches", "holes", "swings", "type_changes", "lefty", "unexplained").sum(),
            pl.col("game_date", "game_pk", "side", "pitcher", "batter", "dense").first(),
            pl.col("joined_late", "anchored_start").first(),
            pl.col("anchored_end", "may_leave", "homered").last(),
            at_bats=pl.len(),
        )
        .collect()
    )
    at_bats, pitches, dense = pl.col("at_bats"), pl.col("pitches"), pl.col("dense")
    # Coming in during an at-bat is one hole, however many pitches it had had.
    holes = pl.col("holes") - (at_bats > 1) * (pl.col("joined_late") - 1).clip(0)
    anchored = pl.col("anchored_start") & pl.col("anchored_end")
    one_side = pl.col("lefty") % at_bats == 0
    selected = (pl.col("type_changes") == 0) | (pl.col("swings") % pitches == 0) | one_side
    # Outings of one batter were once common, but a lone home run is far likelier an export's.
    unlikely = (pl.col("game_date").dt.year() >= THREE_BATTER_RULE) | pl.col("homered")
    left_early = (at_bats == 1) & unlikely
    odd = (
        (pl.col("unexplained") > 0)
        | left_early & ~pl.col("may_leave") & ~anchored
        | selected & (holes >= pitches.clip(upper_bound=2)) & (4 * holes >= at_bats)
    )
    # Where the game's other at-bats are there, an odd sequence is how the game really went.
    outings = outings.with_columns(broken=(holes > 4 + 0.05 * pitches) | ~dense & odd)

    # A short outing can pass a filter unmarked, so the rows around it speak for it.
    one_batter = (pl.col("batter").n_unique() == 1) & (at_bats.max() == 1)
    one_hand = ~dense.first() & (pl.col("lefty").sum() % at_bats.sum() == 0)
    filtered = (
        ((pl.len() > 1) & (one_batter | one_hand)).over("side")
        | pl.col("broken").any().over("game_date", "game_pk")
        | (pl.col("broken").mean() > 1 / 3).over("game_date")
    )
    vouched = (at_bats >= LONG_OUTING) & ~selected & (holes <= 0.05 * pitches)
    vouched |= anchored & (holes == 0) & (dense | ~selected)
    return outings.with_columns(incomplete=pl.col("broken") | filtered & ~vouched)


def _changed(*names: str) -> pl.Expr:
    return pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in names)


def _may_be_occupied(rows: pl.DataFrame, base: str) -> pl.Expr:
    unknown = (
        ~pl.col("runners_known") if "runners_known" in rows else pl.col(base) == UNKNOWN_RUNNER
    )
    return ((pl.col(base) > 0) | unknown).fill_null(False)


def _turns(rows: pl.DataFrame) -> pl.LazyFrame:
    """One row for each pitcher's part of each at-bat, as it stood at his last pitch."""
    number, events = pl.col("pitch_number").cast(pl.Int32), pl.col("events")
    opens = _changed("game_date", "game_pk", "at_bat_number")
    marks = rows.select(
        first=opens | _changed("pitcher"),
        closes=opens.shift(-1, fill_value=True),
        skipped=number - 1 - pl.when(opens).then(0).otherwise(number.shift()),
        swings=IS_SWING,
        type_changes=_changed("pitch_type") & ~_changed("pitcher"),
        pitches=pl.lit(1),
    )
    first, last = marks["first"], marks["first"].shift(-1, fill_value=True)
    # Differences of running totals cost a fraction of a group_by over 200,000 at-bats.
    total = pl.col("pitches", "skipped", "swings", "type_changes").cum_sum().cast(pl.Int32)
    sums = marks.select(total).filter(last).select(pl.all() - pl.all().shift(fill_value=0))
    on_first, on_second, on_third = (_may_be_occupied(rows, base) for base in RUNNERS)
    in_scoring_position = on_second | on_third
    runner = pl.when(pl.col("on_1b") > 0).then("on_1b")
    start = (
        rows.select(
            outs_before="outs_when_up",
            on_first=runner,
            first_taken=on_first,
            threat=in_scoring_position,
        )
        .with_columns(joined_late=marks["skipped"])
        .filter(first)
    )
    end = (
        rows.lazy()
        .filter(last)
        .select(
            *("game_date", "game_pk", "at_bat_number", "inning", "pitcher", "batter"),
            bottom=pl.col("inning_topbot") == "Bot",
            lefty=pl.col("stand") == "L",
            outs_when_up="outs_when_up",
            made=events.replace_strict(OUTS_MADE, default=0, return_dtype=pl.Int32),
            homered=events.eq_missing("home_run"),
            unfinished=events.is_null() & marks["closes"].filter(last),
            runners=in_scoring_position | on_first,
            # The count was one pitch and one automatic call from the end.
            deep=(pl.col("balls") >= 2) | (pl.col("strikes") >= 1),
        )
    )
    return end.collect().hstack(sums).hstack(start).lazy()


def _link(turns: pl.LazyFrame) -> pl.LazyFrame:
    """Hold each turn against the one before it on its side, by the rules of the game."""

    def before(name: str) -> pl.Expr:
        return pl.col(name).shift()

    at_bat, inning, made = pl.col("at_bat_number"), pl.col("inning"), pl.col("made")
    runners, unfinished = pl.col("runners"), pl.col("unfinished")
    outs = pl.col("outs_when_up") + made
    # With two out, a runner can make the third, and so can an automatic strike.
    may_end = (outs >= 3) | (outs == 2) & (runners | (made == 0) & ~pl.col("homered"))
    may_end = may_end.fill_null(True)
    may_walk_off = (inning >= 9) & pl.col("bottom") & (runners | (made == 0))
    dense = (at_bat.n_unique() >= 0.9 * at_bat.max()) & (inning.max() >= SHORTEST_GAME)
    turns = (
        turns.with_columns(game=_changed("game_date", "game_pk").cum_sum().cast(pl.Int64))
        .with_columns(
            side=2 * pl.col("game") + pl.col("bottom"),
            outs=outs,
            may_end=may_end,
            may_leave=may_end | may_walk_off | unfinished & (pl.col("pitches") > 1),  # or hurt
            dense=dense.over("game"),
        )
        .sort("side", maintain_order=True)
    )

    same_inning, between = inning == before("inning"), at_bat - before("at_bat_number") - 1
    walked = (
        (between <= 2)
        & pl.col("first_taken")
        & pl.col("on_first").ne_missing(before("batter"))
        & (pl.col("outs_before") <= before("outs") + before("unfinished")).fill_null(True)
    )
    nobody_out = pl.col("outs_before").fill_null(0) == 0
    leads_off = nobody_out & (pl.col("on_first").is_null() | (inning > 9))
    next_inning = (inning == before("inning") + 1) & leads_off
    in_order = same_inning & ((between <= 0) | walked) | next_inning & before("may_end")
    turns = turns.with_columns(
        opens_side=_changed("side"),
        own=~_changed("side", "pitcher"),
        follows=(~_changed("side") & in_order).fill_null(False),
    )
    own, follows, opens_side = pl.col("own"), pl.col("follows"), pl.col("opens_side")
    # An intentional walk with nobody in scoring position is rare, so it counts double.
    skipped_batter = (own & same_inning & (between > 0)) * (2 - pl.col("threat"))
    cut_short = unfinished & ~runners & ~pl.col("deep") & own.shift(-1, fill_value=False)
    return turns.with_columns(
        holes=pl.col("skipped") + unfinished + skipped_batter.fill_null(0),
        unexplained=own & ~follows | cut_short,
        anchored_start=follows | opens_side & pl.col("dense"),
        anchored_end=follows.shift(-1, fill_value=False)
        | opens_side.shift(-1, fill_value=True) & pl.col("dense"),
    )
