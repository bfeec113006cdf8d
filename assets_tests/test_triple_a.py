"""Triple-A as a call-up's history, and on MLB's scale."""

from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.test_shipped_models import as_real
from assets_tests.unpredictability.conftest import prepare
from assets_tests.unpredictability.test_outings import outing
from deception_assets import api, catalog
from deception_assets.calibration import policy
from deception_assets.catalog.imports import import_tables
from deception_assets.grades.terms import INTERVALS
from deception_assets.graph.defs import build_defs
from deception_assets.report.call_ups import GRADES, OUTING, call_ups, without_fielders
from deception_assets.settings import Settings
from deception_assets.sources.pitch_rows import table_from_frame
from deception_assets.store.lineage import Node
from deception_assets.unpredictability.histories import with_triple_a

pytestmark = pytest.mark.thorough

CALLED_UP = date(2025, 4, 20)


@pytest.fixture(scope="module")
def levels(league):
    """One simulated league, whose first weeks pass for Triple-A and whose next for MLB."""
    pitches = as_real(league[2025].pitches.filter(pl.col("game_date") < date(2025, 4, 26)))
    clubs = {"BOS": "WOR", "NYY": "SWB", "SD": "ELP", "COL": "ABQ"}
    minors = pitches.filter(pl.col("game_date") < CALLED_UP)
    return pitches.filter(pl.col("game_date") >= CALLED_UP), minors.with_columns(
        pl.col("home_team", "away_team").replace(clubs)
    )


@pytest.fixture(scope="module")
def both(levels):
    return api.Analysis(levels[0], triple_a=levels[1])


def test_a_debut_is_scored_on_his_triple_a_pitches(levels, both):
    first = both.table("appearances").filter(game_date=CALLED_UP)
    thrown = dict(levels[1]["pitcher"].value_counts().rows())
    assert first["n_history_aaa"].to_list() == [min(500, thrown[p]) for p in first["pitcher_id"]]
    assert (
        first.filter(pl.col("n_history") >= 100, pl.col("n_pitches") >= 5)[
            "surprise_plus"
        ].null_count()
        == 0
        < first["surprise_plus"].count()
    )
    for without in (
        api.Analysis(levels[0]),
        api.Analysis(levels[0], triple_a=levels[1], model="reference"),
    ):
        statuses = without.table("outings").filter(game_date=CALLED_UP)["status"]
        assert set(statuses) == {"debut_no_history"}


def test_triple_a_counts_only_until_he_has_a_full_history_in_mlb():
    def features(*days):
        return prepare(pl.concat(outing(day, ["FF"] * n) for day, n in days), Settings())[0]

    majors, minors = features((2, 300), (4, 200)), features((1, 7), (2, 9), (3, 11), (5, 13))
    kept = with_triple_a(majors, minors).filter("triple_a").collect()
    assert kept["game_date"].dt.day().to_list() == [1] * 7 + [3] * 11


def test_a_revised_triple_a_date_makes_the_debut_stale_and_a_rebuild_equals_a_clean_one(levels):
    analysis = api.Analysis(levels[0], triple_a=levels[1])
    before = analysis.table("pitch_scores")
    day = pl.col("game_date") == levels[1]["game_date"].max()
    revised = levels[1].with_columns(
        pl.when(day).then(pl.lit("FF")).otherwise("pitch_type").alias("pitch_type")
    )
    given = [("revised", iter([table_from_frame(revised.filter(day))]))]
    import_tables(analysis.store, "aaa", given, replace=True)
    reasons = catalog.plan(analysis.store, "mlb").reasons(Node(catalog.find("outings"), 2025))
    assert "aaa/pitch_features/2025" in reasons[0]
    clean = api.Analysis(levels[0], triple_a=revised).table("pitch_scores")
    assert_frame_equal(analysis.table("pitch_scores"), clean, check_exact=True)
    assert not clean.equals(before)


def test_triple_a_gets_the_grades_that_its_pitches_would_get_in_mlb(levels, monkeypatch):
    monkeypatch.setattr(policy, "LEAGUE_GAMES", 2)  # all that four clubs can play
    analysis = api.Analysis(levels[1], level="aaa")
    alone = analysis.table("mlb_scale_arsenals")
    in_mlb = api.grades(levels[1].with_columns(home_team=pl.lit("BOS"), away_team=pl.lit("NYY")))
    grades = ["pitcher_id", "pitch_type", "command_plus", "stuff_plus", "stuff_percentile"]
    assert_frame_equal(alone.select(grades), in_mlb.select(grades), check_row_order=False)
    assert set(alone["calibration"]) == {"shipped MLB 2024"}
    own = catalog.plan(analysis.store, "aaa").calibration(
        Node(catalog.find("pitcher_seasons"), 2025)
    )
    assert own.label == "shipped MLB 2024 (league model) and stored AAA 2025 (scales)"


def test_call_ups_have_their_triple_a_grades_to_that_date(levels, both):
    board = both.table("call_ups")
    assert set(board["pitcher_id"]) == set(levels[0]["pitcher"]) & set(levels[1]["pitcher"])
    assert set(board["kind"]) == {"call-up"}
    minors = catalog.plan(both.store, "aaa").read(
        Node(catalog.find("mlb_scale_pitch_grades"), 2025)
    )
    means = minors.group_by("pitcher_id").agg(pl.mean("command_plus"), pl.len()).collect()
    found = board.join(means, on="pitcher_id")
    assert found["aaa_pitches"].to_list() == found["len"].to_list()
    assert found["aaa_command_plus"].to_numpy() == pytest.approx(
        found["command_plus_right"], abs=1e-3
    )


@pytest.mark.parametrize(
    ("years", "kinds"),
    [((), []), ((2024,), ["first stored outing"]), ((2022, 2023, 2024), ["debut"])],
)
def test_a_first_outing_is_a_debut_only_if_enough_seasons_are_stored(built_folder, years, kinds):
    outings, graded = (
        pl.scan_parquet(built_folder / f"mlb/{name}/2025/*.parquet")
        for name in ("scored_appearances", "outing_grades")
    )
    everyone = outings.select("pitcher_id").unique().sort("pitcher_id").with_columns(ip=60)
    found = call_ups(2025, outings, graded, [], {year: everyone.slice(1) for year in years})
    assert found["kind"].to_list() == kinds


def test_a_regular_back_from_rehab_is_no_call_up():
    day, scores = date(2025, 7, 1), dict.fromkeys((*GRADES, *INTERVALS), 100.0)
    # A veteran after three weeks, the same after three months, and a fringe pitcher.
    stays = {1: date(2025, 6, 10), 2: date(2025, 4, 1), 3: date(2025, 6, 10)}
    outings = pl.LazyFrame(
        dict.fromkeys(OUTING) | scores | {"pitcher_id": [*stays], "game_date": day, "n_pitches": 80}
    )
    minors = pl.LazyFrame({"pitcher_id": [*stays], "game_date": [*stays.values()], **scores})
    past = {2024: pl.LazyFrame({"pitcher_id": [*stays], "ip": [150, 150, 12]})}
    found = call_ups(2025, outings, outings, [minors], past)
    assert found["kind"].to_list() == ["return", "call-up", "call-up"]


def test_a_position_player_who_mops_up_is_no_call_up(levels, both):
    him = both.table("call_ups")["pitcher_id"][0]
    slow = pl.when(pitcher=him).then(55.0).otherwise("release_speed")
    board = api.Analysis(levels[0].with_columns(release_speed=slow), triple_a=levels[1]).table(
        "call_ups"
    )
    assert set(both.table("call_ups")["pitcher_id"]) - set(board["pitcher_id"]) == {him}


def test_nor_is_one_who_throws_hard_if_his_line_gives_his_position():
    outings = pl.LazyFrame({"game_date": 1, "pitcher_id": [1, 2, 3, 4]})
    lines = pl.LazyFrame({"pitcher_id": [1, 2, 3], "position_player": [True, False, None]})
    ungraded = outings.clear().with_columns(reason=pl.lit(""))
    kept = without_fielders(outings, ungraded, lines).collect()
    assert sorted(kept["pitcher_id"]) == [2, 3, 4]


def test_both_boards_print_at_their_own_level_alone(both, cli, monkeypatch):
    both.table("call_ups")
    monkeypatch.setenv("DECEPTION_DATA", str(both.store.root))
    assert (
        cli("season", 2025, "--level", "aaa", "--offline", "--select", "mlb_scale_arsenals").status
        == 0
    )
    for board, level, other in (("call_ups", "mlb", "aaa"), ("mlb_scale_arsenals", "aaa", "mlb")):
        ran = cli("show", board, "--level", level)
        assert "Sim Pitcher" in ran.output and "No room" not in ran.output
        assert f"--level {level}" in cli("show", board, "--level", other).output


def test_dagsters_lineage_crosses_the_levels():
    graph = build_defs().resolve_asset_graph()
    parents = {
        key.to_user_string(): {parent.to_user_string() for parent in graph.get(key).parent_keys}
        for key in graph.get_all_asset_keys()
    }
    assert "aaa/pitch_features" in parents["mlb/outings"]
    assert "mlb/grade_models" in parents["aaa/mlb_scale_arsenals"]
    assert "mlb/pitch_features" not in parents["aaa/outings"]
    assert "aaa/call_ups" not in parents
