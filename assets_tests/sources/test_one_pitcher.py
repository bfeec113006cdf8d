"""`deception pitcher`, from an empty folder and from a stored season."""

import os
import shutil
import sys
from datetime import date, timedelta

import polars as pl
import pytest

from deception_assets import api
from deception_assets.calibration.policy import CalibrationPolicy
from deception_assets.questions import pitcher as pitcher_question
from deception_assets.sources.http import ServiceError
from deception_assets.store.folder import Store
from deception_assets.store.site import publish

STATS = {
    "gamesPlayed": 3, "gamesStarted": 3, "outs": 51, "earnedRuns": 6, "battersFaced": 70,
    "strikeOuts": 19, "baseOnBalls": 5, "hitBatsmen": 1, "homeRuns": 2, "hits": 14,
}  # fmt: skip


@pytest.fixture
def starters(mlb, pitches):
    """The ids of three starters, of whom the last two are namesakes."""
    mlb.rows = pitches
    ids = pitches["pitcher"].value_counts().sort("count", "pitcher")["pitcher"].tail(3).to_list()
    mlb.lines = [
        {"player": {"id": number, "fullName": name}, "sport": {"id": 1}, "stat": STATS}
        for number, name in zip(ids, ("Abel Stone", "Luis Field", "Luis Field"), strict=True)
    ]
    return ids


def test_his_card_has_every_score_and_nothing_is_stored(mlb, starters, cli, tmp_path):
    ran = cli("pitcher", "abel stone", "--season", 2024, "--out", tmp_path / "card")
    assert ran.status == 0
    card = tmp_path / f"card/pitchers/{starters[0]}.html"
    assert card.as_uri() in ran.output
    assert "shipped MLB 2024" in ran.output
    assert "are among MLB 2024&#39;s pitchers" in card.read_text("utf-8")
    asked = [(q["game_date_gt"][:4], q.get("minors"), q["pitchers_lookup[]"]) for q in mlb.searches]
    him = str(starters[0])
    assert asked == [
        (y, level, him)
        for y, level in (("2024", None), ("2023", None), ("2023", "true"), ("2024", "true"))
    ]
    assert not Store().root.exists()


def test_his_scores_come_back_in_python(starters):
    row = api.pitcher(starters[0], 2024).summary.row(0, named=True)
    scores = (
        "deception_plus",
        "surprise_plus",
        "run_value_plus",
        "stuff_plus",
        "fra",
        "era_forecast",
    )
    assert None not in [row[name] for name in scores]
    assert row["era"] == pytest.approx(27 * 6 / 51)


def test_namesakes_get_a_choice(starters, cli, monkeypatch, mlb):
    ran = cli("pitcher", "Luis Field", "--season", 2024)
    assert ran.status == 2
    assert all(f"({number})" in ran.output for number in starters[1:])
    assert not mlb.searches

    mlb.rows = mlb.rows.clear()
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    answers = iter([7, 2])
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    assert "from 1 to 2" in cli("pitcher", "Luis Field", "--season", 2024).output
    assert mlb.searches[0]["pitchers_lookup[]"] == str(max(starters[1:]))


def test_what_goes_wrong_is_named(starters, cli, mlb):
    assert "nearest names are: Abel Stone" in cli("pitcher", "Abel Stoan", "--season", 2024).output
    assert "Savant has no mlb pitches of 2024" in cli("pitcher", 5, "--season", 2024).output
    mlb.api_status = 406
    assert "Give his id" in cli("pitcher", "Abel Stone", "--season", 2024).output
    assert api.pitcher(starters[0], 2024).summary.select(pl.count("run_value_plus")).item() == 1


@pytest.mark.thorough
def test_cards_add_up_and_leave_a_site_whole(starters, tmp_path):
    first, second = (api.pitcher(number, 2024, tmp_path / "cards") for number in starters[:2])
    assert sorted(tmp_path.glob("cards/*/*")) == sorted([first.card, second.card])
    assert first.place_in(tmp_path / "cards") == first.card  # the same card again replaces itself

    site = {f"pitchers/{starters[0]}.html": b"the site's own", "index.html": b"front"}
    publish(site, tmp_path / "site")
    first.save(first.place_in(tmp_path / "site"))
    assert {name: (tmp_path / "site" / name).read_bytes() for name in site} == site
    assert "<svg" in first._repr_html_()


def test_missing_games_and_a_failed_history_are_notes(starters, mlb):
    his = mlb.rows.filter(pitcher=starters[0])["game_pk"].unique()
    mlb.lines[0]["stat"] = STATS | {"gamesPlayed": len(his)}
    mlb.rows = mlb.rows.filter(pl.col("game_pk") != his.max())
    mlb.faults[date(2023, 1, 1)] = [lambda _: (403, b"")] * 2
    notes = " ".join(api.pitcher(starters[0], 2024).notes)
    assert f"{len(his) - 1} of his {len(his)} games" in notes
    assert "without his MLB pitches of 2023" in notes
    assert "without his Triple-A pitches of 2023" in notes


def test_what_must_fail_is_refused_before_any_request(starters, mlb, cli, monkeypatch):
    assert "name or id" in cli("pitcher", " ", "--season", 2024).output
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        assert "read-only" in cli("pitcher", starters[0], "--season", 2024).output
    monkeypatch.setattr(CalibrationPolicy, "objection", lambda *_: "its math has changed")
    ran = cli("pitcher", starters[0], "--season", 2024)
    assert ran.status == 1 and "models recheck" in ran.output
    assert not mlb.agents


@pytest.mark.thorough
def test_a_stored_season_answers_only_while_it_is_whole_and_up_to_date(
    folder, league, monkeypatch, tmp_path
):
    """No stand-in is listening, so any download fails."""
    line = league[2025].lines.sort("outs").row(-1, named=True)
    him, days = line["pitcher_id"], league[2025].pitches["game_date"]
    monkeypatch.setattr(pitcher_question, "today", lambda: days.max() + timedelta(1))
    found = api.pitcher(line["pitcher_name"], 2025, tmp_path / "cards")
    assert found.summary["era"].item() == pytest.approx(27 * line["earned_runs"] / line["outs"])
    assert "nothing was downloaded" in str(found)
    assert line["pitcher_name"] in found.card.read_text("utf-8")
    assert set(found.analysis.table("roster")["pitcher_id"]) == {him}

    with monkeypatch.context() as later, pytest.raises(ServiceError):
        later.setattr(pitcher_question, "today", lambda: days.max() + timedelta(2))
        api.pitcher(him, 2025)

    shutil.rmtree(folder / f"mlb/raw_pitches/{days.min()}")
    with pytest.raises(ServiceError):  # every table is now stale
        api.pitcher(him, 2025)
