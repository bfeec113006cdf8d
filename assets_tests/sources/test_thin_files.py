"""A file is read for what it has. What it lacks, or spells in no known way, stays unknown."""

from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.sources.helpers import FIRST, on, stored
from deception_assets.errors import InputError
from deception_assets.pitches.clean import clean_pitches
from deception_assets.pitches.schema import RUNNERS, SAVANT_SCHEMA
from deception_assets.sources.pitch_rows import pitches_from_frame


@pytest.fixture
def day(pitches):
    return on(pitches, FIRST)


def cleaned(rows):
    return clean_pitches(pitches_from_frame(rows).lazy())


def slipped(rows):
    """As baseballr 2.0.0 names them."""
    names = [name for name in SAVANT_SCHEMA if name != "miss_distance"]
    return rows.rename(dict(zip(SAVANT_SCHEMA, [*names, "V119"], strict=True)))


def with_breaks(rows):
    return rows.with_columns(api_break_x_batter_in=-pl.col("pfx_x"), arm_angle=41.5)


SAME_MEANING = {
    "zero for an empty base": pl.col(*RUNNERS).fill_null(0),
    "minus one for an empty base": pl.col(*RUNNERS).fill_null(-1),
    "zero for no event": pl.col("events", "bb_type").fill_null("0"),
    "spaces": pl.col("description", "events", "bb_type").str.replace_all("_", " "),
    "the Stats API's words": pl.col("description").replace(
        {"hit_into_play": "In play, out(s)", "called_strike": "Called Strike"}
    ),
    "pitch names": pl.col("pitch_type").replace({"FF": "4-Seam Fastball", "SL": "SLIDER"}),
}


@pytest.mark.parametrize("change", SAME_MEANING)
def test_other_spellings_mean_the_same_on_import_and_if_already_stored(day, change):
    rows = day.with_columns(SAME_MEANING[change])
    assert_frame_equal(pitches_from_frame(rows), day)
    assert_frame_equal(clean_pitches(rows.lazy()), cleaned(day))


def test_runners_may_be_true_or_false(day):
    taken = pl.col(*RUNNERS).is_not_null()
    assert_frame_equal(cleaned(day.with_columns(taken)).select(taken), day.select(taken))


def test_a_value_outside_the_vocabulary_is_unknown(cli, day, tmp_path):
    odd = {"description": "kicked", "events": "riot", "pitch_type": "XX", "bb_type": "high"}
    day.with_columns(**{k: pl.lit(v) for k, v in odd.items()}, zone=0, type=None).write_csv(
        tmp_path / "odd.csv"
    )
    assert "description are not Savant's" in cli("import", tmp_path / "odd.csv").output
    rows = clean_pitches(stored().lazy()).select(*odd, "zone", "type")
    assert rows.unique().rows() == [(None,) * 6]


def test_a_column_that_nothing_uses_never_blocks(day):
    rows = pitches_from_frame(day.with_columns(age_pit=0.5, umpire=pl.lit("Blue"), hc_x=1.5))
    assert rows.select("age_pit", "umpire", "hc_x").unique().rows() == [(None, None, 1.5)]


def test_slipped_names_are_put_back_even_in_part_of_a_file(day):
    rows = with_breaks(day)
    assert_frame_equal(pitches_from_frame(slipped(rows)), rows)
    first = pl.col("game_pk") == pl.col("game_pk").min()
    older = rows.filter(first).drop("miss_distance")
    joined = pl.concat([older, slipped(rows.filter(~first))], how="diagonal_relaxed")
    assert set(cleaned(joined)["arm_angle"]) == {41.5}


def test_absent_runners_are_unknown_and_not_empty_bases(day):
    assert cleaned(day)["runners_known"].all()
    assert cleaned(day.head(1))["runners_known"].all()
    blank = day.with_columns(pl.lit(None).alias(base) for base in RUNNERS)
    for rows in (day.drop(RUNNERS), day.drop("on_3b"), day.head(1).drop(RUNNERS), blank):
        assert not cleaned(rows)["runners_known"].any()


def test_a_thin_file_is_whole_says_what_it_lacks_and_is_filled_later(cli, day, tmp_path):
    lacks = [*RUNNERS, "outs_when_up", "game_type", "type", "fielder_2"]
    day.drop(lacks).write_csv(tmp_path / "thin.csv")
    day.write_csv(tmp_path / "full.csv")
    assert "has no outs, runners, catchers" in cli("import", tmp_path / "thin.csv").output
    rows = clean_pitches(stored().lazy())
    assert not rows["incomplete"].any()
    assert rows.select(*RUNNERS, "outs_when_up", "fielder_2").unique().rows() == [(None,) * 5]
    assert_frame_equal(rows.select("game_type", "type"), day.select("game_type", "type"))
    assert "Conflicts" not in cli("import", tmp_path / "full.csv").output
    assert_frame_equal(stored(), day)
    assert "Nothing changed" in cli("import", tmp_path / "thin.csv", "--replace").output


def test_a_filtered_export_is_still_caught_without_outs_or_runners(day):
    rows = day.drop(*RUNNERS, "outs_when_up").filter(pitch_type="FF")
    assert cleaned(rows)["incomplete"].mean() > 0.95


@pytest.mark.parametrize(
    ("when", "home", "game_type"),
    [
        (date(2024, 3, 20), "SEA", "S"),
        (date(2024, 3, 20), "LAD", "R"),
        (date(2024, 9, 30), "ATL", "R"),
        (date(2024, 10, 1), "HOU", "D"),
        (date(2020, 7, 20), "SEA", "S"),
    ],
)
def test_the_calendar_stands_in_for_game_type(day, when, home, game_type):
    row = day.head(1).drop("game_type").with_columns(game_date=when, home_team=pl.lit(home))
    assert pitches_from_frame(row)["game_type"].item() == game_type


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [("4/2/2024", (4, 2)), ("2/4/2024", (4, 2)), ("10/4/2024", (4, 10)), ("6/12/2024", (6, 12))],
)
def test_a_date_that_could_have_no_such_game_is_ruled_out(cli, day, tmp_path, spelled, meant):
    day.with_columns(game_date=pl.lit(spelled)).write_csv(tmp_path / "day.csv")
    cli("import", tmp_path / "day.csv")
    assert set(stored()["game_date"]) == {date(2024, *meant)}


@pytest.mark.parametrize(
    ("level", "ours", "theirs"),
    [
        ("aaa", ("COL", "IND"), ("DUN", "LAK")),
        ("aaa", ("ROC", "STP"), ("COL", "SD")),
        ("mlb", ("COL", "SD"), ("COL", "MEX")),
    ],
)
def test_other_leagues_games_are_left_out(cli, day, tmp_path, level, ours, theirs):
    mixed = day.head(2).with_columns(
        game_pk=pl.Series([1, 2]),
        home_team=pl.Series([ours[0], theirs[0]]),
        away_team=pl.Series([ours[1], theirs[1]]),
    )
    mixed.write_csv(tmp_path / "mixed.csv")
    assert "kept 1 of 2 rows" in cli("import", tmp_path / "mixed.csv", "--level", level).output
    assert stored(level)["game_pk"].to_list() == [1]


def test_of_two_headers_savants_own_spelling_wins_or_the_file_is_refused(day):
    rows = day.select(pl.lit(3).alias("Balls"), pl.all())
    assert_frame_equal(pitches_from_frame(rows), day)
    with pytest.raises(InputError, match="two balls columns"):
        pitches_from_frame(rows.rename({"balls": "BALLS"}))
