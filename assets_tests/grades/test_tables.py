from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest
from scipy.stats import norm, percentileofscore
from sklearn.metrics import log_loss, roc_auc_score, roc_curve

from assets_tests.folders import build_all
from assets_tests.report.conftest import read
from deception_assets.catalog.grade_checks import CALIBRATED, FITTED, NEAR_100
from deception_assets.catalog.simulated import store_league
from deception_assets.grades import rollups, terms
from deception_assets.grades.best import best_pitches
from deception_assets.grades.diagnostics import diagnose
from deception_assets.grades.inputs import competitive_pitches
from deception_assets.grades.whiff_forecast import NO_BLEND, forecast_whiffs
from deception_assets.report.sketches import diagnostics as sketch
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store


@pytest.fixture(scope="module")
def season(train, model):
    """Graded and ungraded pitches, with other game types, a filtered date and knuckleballs."""
    day = pl.col("game_date").dt.day()
    mixed = train.with_columns(
        game_type=pl.when(day == 1)
        .then(pl.lit("D"))
        .when(day == 2)
        .then(pl.lit("S"))
        .otherwise("game_type"),
        incomplete=day == 3,
        pitch_type=pl.when(day == 4).then(pl.lit("KN")).otherwise("pitch_type"),
    )
    rows = model.predict(competitive_pitches(mixed.lazy())).lazy()
    return rows.filter("graded"), rows.filter(graded=False)


@pytest.fixture(scope="module")
def counted(season):
    return season[0].filter(game_type="R", incomplete=False).collect()


def test_arsenals_are_means_of_the_regular_seasons_pitches(season, model):
    table = rollups.arsenals(*season, model.parameters_)
    counted = season[0].filter(game_type="R").collect()
    for row in table.filter("qualified").head(10).to_dicts():
        his = counted.filter(pitcher_id=row["pitcher_id"])
        his = his if row["pitch_type"] == "ALL" else his.filter(pitch_type=row["pitch_type"])
        assert row["n_pitches"] == his.height
        assert row["pitching_plus"] == pytest.approx(his["pitching_plus"].mean())
    assert set(table.filter(pitch_type="KN")["note"]) == {terms.OTHER_TYPE}
    usage = table.filter(pl.col("pitch_type") != "ALL").group_by("pitcher_id").agg(pl.sum("usage"))
    assert usage["usage"].to_numpy() == pytest.approx(1)


def test_percentiles_and_scouting_grades_rank_within_the_pitch_type(train, later, model):
    def fastballs(pitches):
        rows = model.predict(pitches).lazy()
        both = rows.filter("graded"), rows.filter(graded=False)
        return rollups.arsenals(*both, model.parameters_).filter(pitch_type="FF")

    table = fastballs(later)
    values = table["stuff_runs_plus"].to_numpy()
    peers = fastballs(train).filter("qualified")["stuff_runs_plus"].to_numpy()
    assert table["stuff_runs_percentile"].to_numpy() == pytest.approx(
        percentileofscore(peers, values, "mean"), abs=1 + 50 / len(peers)
    )
    scouted = (50 + 10 * (values - peers.mean()) / peers.std()).clip(20, 80)
    assert np.abs(table["stuff_runs_20_80"].to_numpy() - scouted).max() <= 2.5


def test_splits_agree_with_the_raw_pitches(built_folder):
    pitches = read(built_folder, "season_pitches", 2024).filter(game_type="R")
    him = pitches["pitcher"].mode().min()
    turn = pl.col("at_bat_number").rank("dense").over("game_pk")
    his = pitches.filter(pitcher=him).with_columns(turn=turn)
    table = read(built_folder, "grade_splits", 2024).filter(pitcher_id=him)
    for split, pitch_type, rows in (
        ("vs left", "ALL", his.filter(stand="L")),
        ("2nd time", "FF", his.filter(pl.col("turn").is_between(10, 18), pitch_type="FF")),
    ):
        row = table.filter(split=split, pitch_type=pitch_type).row(0, named=True)
        assert row["n_thrown"] == rows.height > 50
        called = (rows["description"] == "called_strike").mean()
        assert row["called_strike_rate"] == pytest.approx(called)
        ended = rows.filter(pl.col("woba_denom") == 1)
        xwoba = ended["estimated_woba_using_speedangle"].fill_null(ended["woba_value"]).mean()
        assert row["xwoba"] == pytest.approx(xwoba, abs=0.004)
    whole = read(built_folder, "arsenals", 2024).filter(pitcher_id=him, pitch_type="ALL")
    for rows in table.filter(pitch_type="ALL").partition_by("kind"):
        mean = np.average(rows["command_plus"], weights=rows["n_pitches"])
        assert mean == pytest.approx(whole["command_plus"].item())


def test_xwoba_is_blank_without_tracked_contact(later, model):
    rows = model.predict(later.drop("estimated_woba_using_speedangle")).lazy()
    both = rows.filter("graded"), rows.filter(graded=False)
    table = rollups.arsenals(*both, model.parameters_).filter("qualified")
    assert table["xwoba"].count() == 0
    assert table["runs_saved_per_100"].count() == table.height > 10


def test_outings_include_the_postseason_and_explain_blanks(season, model):
    table = rollups.outings(rollups.daily_sums(*season).lazy(), model.parameters_)
    assert set(table["game_type"]) == {"R", "D"}
    notes = table.filter(pl.col("stuff_plus").is_null()).select(
        pl.col("game_date").dt.day(), "note"
    )
    assert set(notes.rows()) == {(4, terms.OTHER_TYPE)}


def test_best_pitches_are_the_highest_of_their_count(season, model):
    # Full counts are given the most at stake by far, which must not fill the list with them.
    full = (pl.col("balls") == 3) & (pl.col("strikes") == 2)
    graded = season[0].with_columns(
        pl.col("command_runs_saved") * pl.when(full).then(9).otherwise(1)
    )
    table = best_pitches(graded, model.parameters_)
    best = table.filter(ranked_by="command_plus")
    assert best.select(full.mean()).item() < 0.2
    every = graded.filter(pl.col("novelty").fill_null(0) <= terms.UNUSUAL, game_type="R").collect()
    for row in best.filter(rank=1).to_dicts():
        peers = every.filter(balls=row["balls"], strikes=row["strikes"])["command_runs_saved"]
        share = ((peers.drop_nulls() < row["command_runs_saved"]).sum() + 0.5) / peers.count()
        assert share > 0.99
        assert row["command_plus_in_count"] == pytest.approx(norm.ppf(share, 100, 15), abs=0.1)
    stuff = table.filter(ranked_by="stuff_plus", pitch_group="breaking").sort("rank")["stuff_plus"]
    highest = every.filter(pitch_group="breaking")["stuff_plus"].top_k(25).sort(descending=True)
    assert stuff.to_list() == highest.to_list()


def test_diagnostics_agree_with_scikit_learn(season, counted, model):
    arsenals = rollups.arsenals(*season, model.parameters_).lazy()
    table = diagnose(season[0], model.parameters_, arsenals, arsenals)
    figures = table.filter(pitch_group="fastball", model="pitching")
    whiff, chance = counted.filter(pitch_group="fastball")["whiff", "p_pitching"]
    assert figures.filter(metric="log_loss")["value"].item() == pytest.approx(
        log_loss(whiff, chance)
    )
    assert figures.filter(metric="auc")["value"].item() == pytest.approx(
        roc_auc_score(whiff, chance)
    )
    roc, bins = figures.filter(metric="roc"), figures.filter(metric="calibration")
    expected = np.interp(roc["x"], *roc_curve(whiff, chance)[:2])
    assert roc["value"].to_numpy() == pytest.approx(expected, abs=0.005)
    assert bins["value"].dot(bins["n"]) == pytest.approx(whiff.sum())
    assert figures.filter(metric="importance")["value"].sum() == pytest.approx(1)
    located = table.filter(model="location", metric="importance")["feature"]
    assert set(located) == {"plate_away", "plate_z", "balls", "strikes"}
    assert sketch(table.lazy()).count("whiff ROC") == 3


def test_checks_find_a_drifted_scale_a_wrong_rate_and_a_missing_group(season, model):
    def odd(check, graded):
        return check.find(diagnose(graded, model.parameters_, pl.LazyFrame(), None).lazy())

    drifted = season[0].with_columns(pl.col("stuff_plus") + 8, pl.col("p_location") * 1.5)
    assert odd(NEAR_100, season[0]).is_empty()
    assert set(odd(NEAR_100, drifted)["model"]) == {"stuff"}
    assert "location" not in odd(CALIBRATED, season[0])["model"]
    assert "location" in odd(CALIBRATED, drifted)["model"]
    some = pl.LazyFrame({"part": ["n_pitches"], "parameters": ['{"fastball": 1, "breaking": 1}']})
    assert FITTED.find(some)["pitch_group"].to_list() == ["offspeed"]


def planted(year, talent, stuff, seed):
    """Two outings of 400 pitches for each pitcher, who whiffs at the rate `talent`."""
    random = np.random.default_rng(seed)
    return pl.concat(
        pl.DataFrame(
            {
                "pitcher_id": range(len(talent)),
                "game_date": date(year, month, 1),
                "game_type": "R",
                "incomplete": False,
                "n_pitches": 400,
                "whiff_rate": random.binomial(400, talent) / 400,
                "p_stuff": stuff,
                "p_pitching": stuff,
            }
        )
        for month in (5, 8)
    )


def test_the_blend_beats_both_its_parts():
    random = np.random.default_rng(0)
    stuff = random.normal(0.11, 0.015, 400)
    talent = stuff + random.normal(0, 0.012, 400)
    this, last = planted(2024, talent, stuff, 1), planted(2023, talent, stuff, 2)
    for before, source in ((None, "this season's halves"), (last, "last season to this")):
        found = forecast_whiffs(this, before)
        errors = {
            name: np.mean((found[name].to_numpy() - talent) ** 2)
            for name in ("whiff_forecast", "whiff_rate", "p_stuff")
        }
        assert errors["whiff_forecast"] < 0.7 * min(errors["whiff_rate"], errors["p_stuff"])
        assert set(found["learnt_from"]) == {source}
    assert set(forecast_whiffs(this.head(5), None)["note"]) == {NO_BLEND}
    assert forecast_whiffs(this.clear(), None).is_empty()


def test_a_long_season_is_never_forecast_beyond_what_he_did():
    random = np.random.default_rng(0)
    talent, stuff = random.normal(0.11, 0.02, 300), np.full(300, 0.11)
    # Halves that spread apart ask for a weight above 1.
    early, late = (
        planted(2024, talent, stuff, 1),
        planted(2024, (2 * talent - 0.11).clip(0), stuff, 2),
    )
    outings = pl.concat([early.head(300), late.tail(300)])
    found = forecast_whiffs(outings, None)
    assert found["whiff_forecast"].std() < found["whiff_rate"].std()


@pytest.mark.slow
def test_a_season_without_movement_gets_a_site_and_says_why_grades_are_blank(cli):
    thin = simulate(2024, teams=4, dates=20)
    store_league(Store(), replace(thin, pitches=thin.pitches.with_columns(pl.col("pfx_x") * None)))
    build_all(Store())
    output = cli("show", "leaderboard").output
    assert output.count("Overall+ is blank") == output.count("is blank. No speed or movement") == 1
    arsenals = read(Store().root, "arsenals", 2024).filter("qualified")
    assert arsenals["command_plus"].count() == arsenals.height > 10
    page = (Store().root / "mlb/site/2024/validation.html").read_text("utf-8")
    assert "Whiff Location+ prefers the whiff" in page
