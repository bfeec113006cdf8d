"""The validation figures, against sums done here and against planted truths."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from scipy.stats import pearsonr

from assets_tests.folders import build_all, stored
from deception_assets.catalog.simulated import store_league
from deception_assets.pitches.vocabulary import CLASSES
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
from deception_assets.validation import accuracy, stability
from deception_assets.validation.figures import correlation, ratio
from deception_assets.validation.sections import SECTIONS
from deception_assets.validation.totals import outing_totals


@pytest.fixture(scope="module")
def figure(built_folder):
    table = pl.concat(stored(built_folder, t, 2025) for t in ("validation", "model_comparison"))
    return lambda **which: table.filter(**which).row(by_predicate=pl.lit(True), named=True)


def test_log_loss_is_the_mean_surprise_of_each_model(built_folder, figure):
    for model, name in (("pooled", "pitch_scores"), ("reference", "rival_scores")):
        scores = stored(built_folder, name, 2025)
        found = figure(model=model, group="all", subject="model", measure="nats")
        assert (found["value"], found["n"]) == (
            pytest.approx(scores["surp_model"].mean()),
            len(scores),
        )


def test_links_to_results_agree_with_the_official_lines(league, built_folder, figure):
    lines = league[2025].lines.select(
        "pitcher_id", k=pl.col("strikeouts") / pl.col("batters_faced")
    )
    seasons = stored(built_folder, "pitcher_seasons", 2025).join(lines, on="pitcher_id")
    starters = seasons.filter(pl.col("n_pitches_test") >= 200, role="starter")
    r = pearsonr(starters["deception_plus"], starters["k"])
    found = figure(
        section="outcomes",
        model="pooled",
        group="starter",
        subject="deception_plus",
        measure="k_pct",
    )
    expected = [r.statistic, *r.confidence_interval()]
    assert [found["value"], found["low"], found["high"]] == pytest.approx(expected, abs=1e-5)


def test_a_partial_correlation_follows_the_textbook_formula():
    z, a, b = np.random.default_rng(0).normal(size=(3, 200)).cumsum(axis=0)
    rows = pl.DataFrame({"pitcher_id": range(200), "a": a, "b": b, "z": z, "flat": 0.1})
    (_, ab, az), (_, _, bz), _ = np.corrcoef([a, b, z])
    expected = (ab - az * bz) / np.sqrt((1 - az**2) * (1 - bz**2))
    assert correlation(rows, "a", "b", ["flat", "z"]).value == pytest.approx(expected)
    assert correlation(rows, "a", "flat") is None
    assert correlation(rows.head(9), "a", "b") is None


def test_repeating_a_pitchers_outings_does_not_narrow_an_interval():
    rows = pl.DataFrame({"pitcher_id": range(30), "y": np.arange(30.0), "n_pitches_test": 1})
    once, often = (
        ratio(r, pl.col("y"), pl.col("n_pitches_test")) for r in (rows, pl.concat([rows] * 9))
    )
    assert once.high - once.value == pytest.approx(1.96 * rows["y"].std() / np.sqrt(30), 1e-4)
    assert often[:3] == pytest.approx(once[:3])


def test_split_half_finds_a_planted_reliability():
    # Talent has variance 1 and an outing's noise 10, so ten outings are half signal.
    rng, pitchers = np.random.default_rng(0), np.repeat(np.arange(3000), 40)
    score = rng.normal(50, 1, 3000)[pitchers] + rng.normal(0, np.sqrt(10), len(pitchers))
    outings = pl.DataFrame(
        {"pitcher_id": pitchers, "model": score, "base": 1.0, "normed_surprise": score}
    ).with_columns(n_pitches_test=50)
    found = {(f.group, f.x): f.estimate.value for f in stability.split_half(outings)}
    assert found["first x pitches", 500] == pytest.approx(0.5, abs=0.04)
    assert found["x pitches or more", 500] == pytest.approx(0.8, abs=0.02)


def scores_of(fastball):
    """A model that knows each pitch's true chances, against a baseline that says half and half."""
    came = np.random.default_rng(0).random(len(fastball)) < fastball
    surprise = -np.log(np.where(came, fastball, 1 - fastball))
    blank = {f"{of}_{name}": pl.lit(None, pl.Float32) for of in ("p", "base") for name in CLASSES}
    given = {"p_FF": fastball, "p_SL": 1 - fastball, "base_FF": 0.5, "base_SL": 0.5}
    return pl.DataFrame(
        {"pitch_class": np.where(came, "FF", "SL"), "surp_model": surprise}
    ).with_columns(
        **blank | given,
        **dict.fromkeys(
            ["surp_base", "surp_own", "surp_prior", "surp_adaptive", "surp_matched"], np.log(2)
        ),
        pitcher_id=pl.int_range(pl.len()) // 1000,
        game_date=date(2024, 4, 1),
        game_type=pl.lit("R"),
        game_pk=1,
        at_bat_number=pl.int_range(pl.len()),
        pitch_number=1,
    )


def totals_of(scores):
    return outing_totals(scores.lazy())


def test_one_nights_totals_are_those_of_a_whole_build(built_folder):
    scores = stored(built_folder, "pitch_scores", 2025)
    whole, last = totals_of(scores), scores["game_date"].max()
    assert totals_of(scores.filter(game_date=last)).equals(whole.filter(game_date=last))


def test_the_models_are_compared_on_the_pitches_that_both_scored(built_folder, figure):
    own, rival = (stored(built_folder, name, 2025) for name in ("pitch_scores", "rival_scores"))
    both = own.join(rival, on=["game_pk", "at_bat_number", "pitch_number"])
    for model, column in (("pooled", "surp_model"), ("reference", "surp_model_right")):
        found = figure(model=model, group="scored by both", subject="model", measure="nats")
        assert (found["value"], found["n"]) == (pytest.approx(both[column].mean()), both.height)


def test_the_gain_over_adaptive_is_parted_at_the_matched_baseline(built_folder, figure):
    means = stored(built_folder, "pitch_scores", 2025).select(pl.col("^surp_.*$").mean())
    adaptive, matched, model = (means[f"surp_{n}"].item() for n in ("adaptive", "matched", "model"))
    parts = {"change of mix": adaptive - matched, "situation and sequence": matched - model}
    for subject, saved in parts.items():
        found = figure(section="gain", model="pooled", group="all", subject=subject)
        assert found["value"] == pytest.approx(saved / adaptive, abs=1e-5)


def test_last_seasons_score_is_held_against_this_seasons_raw_ratio(built_folder, figure):
    before, now = (
        stored(built_folder, "pitcher_seasons", year).filter(pl.col("n_pitches_test") >= 500)
        for year in (2024, 2025)
    )
    pairs = before.join(now, on="pitcher_id")
    r = pearsonr(pairs["deception_plus"], pairs["unpredictability_ratio_right"])
    found = figure(group="all", subject="deception_plus", measure="raw_metric")
    assert (found["value"], found["n"]) == (pytest.approx(r.statistic), pairs.height)


def test_calibration_tells_true_chances_from_overconfident_ones():
    true = scores_of(np.full(20_000, 0.72))
    for scores, error in ((true, 0), (true.with_columns(p_FF=0.92, p_SL=0.08), 0.2)):
        low, high, overall = accuracy.calibration(totals_of(scores))
        assert (low.estimate.value, high.estimate.value) == pytest.approx((0.28, 0.72), abs=0.01)
        assert (high.x, overall.estimate.value) == pytest.approx((0.72 + error, error), abs=0.01)


def test_last_seasons_forecast_is_held_against_this_seasons_era(built_folder, figure):
    before, now = (
        stored(built_folder, "forecasts", 2024),
        stored(built_folder, "season_lines", 2025),
    )
    pairs = before.join(now, on="pitcher_id").filter(pl.col("ip") >= 40, pl.col("ip_right") >= 40)
    found = figure(group="40+ innings", subject="era_forecast", measure="rmse")
    assert found["value"] == pytest.approx(
        ((pairs["era_forecast"] - pairs["era_right"]) ** 2).mean() ** 0.5
    )


def test_the_command_prints_every_section_and_writes_the_table(cli, folder, tmp_path):
    status, output = cli("validate", "--season", 2025)
    assert status == 0
    assert "(simulated)" in output
    need_a_league = {"forecasts_so_far", "rest_of_season"}  # test_forecasts.py has these
    assert {name for name in SECTIONS if f"\n{name}: " not in output} <= need_a_league
    assert cli("validate", "--season", 2025, "--out", tmp_path / "v.parquet").status == 0
    written = pl.read_parquet(tmp_path / "v.parquet")
    both = pl.concat(stored(folder, name, 2025) for name in ("validation", "model_comparison"))
    key = ["section", "model", "group", "subject", "measure", "x"]
    assert written.drop("simulated", "calibration").equals(both.sort(key))


@pytest.mark.thorough
def test_the_other_model_is_fitted_only_on_request_and_then_kept_up(cli):
    def rivals():
        return sorted(path.parent.name for path in Store().root.glob("mlb/rival_*/2024"))

    store_league(Store(), simulate(2024, teams=2, dates=2))
    assert cli("season", 2024, "--offline").status == 0
    assert rivals() == []
    assert cli("validate", "--season", 2024).status == 0
    assert rivals() == ["rival_league_model", "rival_outings", "rival_scores"]
    store_league(Store(), simulate(2024, teams=2, dates=3))
    assert cli("season", 2024, "--offline").status == 0
    assert cli("status").status == 0


def test_the_command_refuses_what_it_cannot_do(cli):
    assert cli("validate", "--season", 2024, "--out", "v.xlsx").status == 2
    status, output = cli("validate", "--season", 2024)
    assert status == 1
    assert "Download or import" in output


@pytest.mark.thorough
@pytest.mark.parametrize("dates", [1, 9])
def test_thin_data_gives_fewer_rows(cli, dates):
    store_league(Store(), simulate(2024, teams=2, dates=dates))
    build_all(Store())
    status, output = cli("validate", "--season", 2024)
    assert status == 0

    assert "outcomes" in output.partition("Too little data")[2]


def test_planted_stuff_carries_over_to_the_next_season(figure):
    for measure in ("itself", "whiff_rate"):
        found = figure(
            section="grade_stability", group="ALL", subject="stuff_plus", measure=measure
        )
        assert 0.2 < found["low"] < found["value"] < found["high"] < 1
