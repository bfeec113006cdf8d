import polars as pl
import pytest

from assets_tests.sources.helpers import DAYS, FIRST, on
from deception_assets.pitches.completeness import incomplete_outings, whole_games
from deception_assets.pitches.names import roster
from deception_assets.pitches.schema import PITCH_ORDER

OUTING = ["pitcher", "game_date"]
CALLED = pl.col("description").is_in(["ball", "called_strike"])
EXPORTS = {
    "called pitches": CALLED,
    "home runs": pl.col("events") == "home_run",
    "one batter": pl.col("batter") == pl.col("batter").first(),
    "one pitch type": pl.col("pitch_type") == "FF",
    "first pitches": pl.col("pitch_number") == 1,
    "against lefties": pl.col("stand") == "L",
    "two strikes": pl.col("strikes") == 2,
}


def flagged(rows):
    return set(incomplete_outings(rows).rows())


def test_whole_games_are_whole_with_or_without_automatic_calls(pitches):
    automatic = CALLED & (pl.int_range(pl.len()) % 30 == 0)
    for rows in (pitches, pitches.filter(~automatic)):
        assert not flagged(rows)
        assert whole_games(rows) == set(pitches["game_pk"])


def test_one_pitchers_export_is_whole_but_his_games_are_not(pitches):
    for rows in pitches.partition_by("pitcher")[::3]:
        assert not flagged(rows)
        assert not whole_games(rows)


@pytest.mark.parametrize("export", EXPORTS)
def test_every_outing_that_a_filter_cut_is_flagged(pitches, export):
    rows = pitches.filter(EXPORTS[export])
    sizes = rows.group_by(OUTING).len().join(pitches.group_by(OUTING).len("whole"), on=OUTING)
    cut = set(sizes.filter(pl.col("len") < pl.col("whole")).select(OUTING).rows())
    assert cut
    assert cut <= flagged(rows)


def test_a_lone_batter_before_the_three_batter_rule_is_an_outing_unless_he_homered(pitches):
    pitch = pitches.head(1).with_columns(game_date=pl.date(2015, 5, 1))
    assert not flagged(pitch.with_columns(events=pl.lit("single")))
    assert flagged(pitch.with_columns(events=pl.lit("home_run")))


def test_a_filtered_date_leaves_other_dates_alone(pitches):
    filtered = on(pitches, FIRST).filter(CALLED)
    assert flagged(pl.concat([filtered, on(pitches, DAYS[1])])) == flagged(filtered)


def test_batters_names_are_never_given_to_pitchers(pitches):
    namesakes = pitches["batter"].unique(maintain_order=True)[:2].to_list()
    name = pl.when(pl.col("batter").is_in(namesakes)).then(pl.lit("Smith, Will"))
    by_batter = pitches.with_columns(player_name=name.otherwise(pl.format("Batter, {}", "batter")))
    assert roster(by_batter.lazy())["pitcher_name"].str.starts_with("Pitcher ").all()
    by_pitcher = pitches.head(100).with_columns(player_name=pl.lit("Cease, Dylan"))
    assert set(roster(by_pitcher.lazy())["pitcher_name"]) == {"Dylan Cease"}


@pytest.mark.slow
def test_no_real_outing_is_flagged(shared):
    rows = pl.read_parquet(shared / "data/pitches/*.parquet").sort(PITCH_ORDER)
    assert not flagged(rows)
    assert whole_games(rows) == set(rows["game_pk"])
