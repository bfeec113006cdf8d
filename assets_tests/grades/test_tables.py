from datetime import date

import numpy as np
import polars as pl
import pytest
from scipy.stats import percentileofscore
from sklearn.metrics import log_loss, roc_auc_score, roc_curve

from deception_assets.catalog.grade_checks import CALIBRATED, FITTED, NEAR_100
from deception_assets.grades import rollups, terms
from deception_assets.grades.diagnostics import diagnose
from deception_assets.grades.inputs import gradable
from deception_assets.grades.models import grade
from deception_assets.grades.picture import draw_diagnostics
from deception_assets.grades.whiff_forecast import NO_BLEND, forecast_whiffs


@pytest.fixture(scope="module")
def season(taught, models):
    """Graded and ungraded pitches, with some of each kind that a roll-up must leave out."""
    day = pl.col("game_date").dt.day()
    mixed = taught.with_columns(
        game_type=pl.when(day == 1)
        .then(pl.lit("D"))
        .when(day == 2)
        .then(pl.lit("S"))
        .otherwise("game_type"),
        incomplete=day == 3,
        pitch_type=pl.when(day == 4).then(pl.lit("KN")).otherwise("pitch_type"),
    )
    rows = gradable(mixed.lazy(), models)
    return grade(rows, models).lazy(), rows.drop_nulls("reason").lazy()


@pytest.fixture(scope="module")
def counted(season):
    return season[0].filter(game_type="R", incomplete=False).collect()


def test_arsenals_are_means_of_whole_regular_season_outings(season, counted):
    table = rollups.arsenals(*season)
    for row in table.filter("qualified").head(10).to_dicts():
        his = counted.filter(pitcher_id=row["pitcher_id"])
        his = his if row["pitch_type"] == "ALL" else his.filter(pitch_type=row["pitch_type"])
        assert row["n_pitches"] == his.height
        assert row["pitching_plus"] == pytest.approx(his["pitching_plus"].mean())
    assert set(table.filter(pitch_type="KN")["note"]) == {terms.OTHER_TYPE}
    usage = table.filter(pl.col("pitch_type") != "ALL").group_by("pitcher_id").agg(pl.sum("usage"))
    assert usage["usage"].to_numpy() == pytest.approx(1)


def test_percentiles_and_scouting_grades(season):
    table = rollups.arsenals(*season).filter(pitch_type="ALL")
    values, peers = (
        table["stuff_plus"].to_numpy(),
        table.filter("qualified")["stuff_plus"].to_numpy(),
    )
    assert table["stuff_percentile"].to_numpy() == pytest.approx(
        percentileofscore(peers, values, "mean")
    )
    scouted = (50 + 10 * (values - peers.mean()) / peers.std()).clip(20, 80)
    assert np.abs(table["stuff_20_80"].to_numpy() - scouted).max() <= 2.5


def test_outings_include_the_postseason_and_explain_blanks(season):
    table = rollups.outings(*season)
    assert set(table["game_type"]) == {"R", "D"}
    notes = table.filter(pl.col("stuff_plus").is_null()).select(
        pl.col("game_date").dt.day(), "note"
    )
    assert set(notes.rows()) == {(3, terms.FILTERED), (4, terms.OTHER_TYPE)}


def test_best_pitches_are_the_highest(season):
    best = rollups.best_pitches(season[0]).filter(ranked_by="pitching_plus", pitch_group="breaking")
    every = season[0].filter(game_type="R", pitch_group="breaking").collect()["pitching_plus"]
    assert best.sort("rank")["pitching_plus"].to_list() == sorted(every, reverse=True)[:25]


def test_diagnostics_agree_with_scikit_learn(season, counted, models):
    arsenals = rollups.arsenals(*season).lazy()
    table = diagnose(season[0], models.lazy(), arsenals, arsenals)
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
    assert draw_diagnostics(table).startswith(b"\x89PNG")


def test_checks_find_a_drifted_scale_a_wrong_rate_and_a_missing_group(season, models):
    def odd(check, graded):
        return check.find(diagnose(graded, models.lazy(), pl.LazyFrame(), None).lazy())

    drifted = season[0].with_columns(pl.col("stuff_plus") + 8, pl.col("p_location") * 1.5)
    assert odd(NEAR_100, season[0]).is_empty()
    assert set(odd(NEAR_100, drifted)["model"]) == {"stuff"}
    assert "location" not in odd(CALIBRATED, season[0])["model"]
    assert "location" in odd(CALIBRATED, drifted)["model"]
    some = models.lazy().filter(pl.col("pitch_group") != "offspeed")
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


def test_no_percentile_passes_100_whatever_the_number_of_peers():
    for peers in range(10, 120):
        grades = {name: [*map(float, range(peers)), 1e3] for name in terms.GRADES.values()}
        rows = pl.DataFrame(grades).with_columns(qualified=pl.int_range(pl.len()) < peers)
        assert 100 - 1e-9 < rollups._among_peers(rows)["stuff_percentile"].max() <= 100
