"""What a page says when its forecasts or its scores rest on less than usual."""

import polars as pl
import pytest

from deception_assets.report import trust
from deception_assets.report.board import NO_SAVES
from deception_assets.report.boards import BOARDS


def answer(anchor, figures=None, **tables):
    figures = trust.published().figures if figures is None else figures
    chapters = trust.findings({"validation": figures.lazy(), **tables}, "pooled")
    return next(f for pairs in chapters.values() for q, f in pairs if q.anchor == anchor)


@pytest.mark.parametrize("replayed", [True, False])
def test_septembers_narrow_intervals_are_owned_up_to(replayed):
    figures = trust.published().figures
    own = figures.head(2).with_columns(
        section=pl.lit("rest_of_season"),
        measure=pl.lit("rmse"),
        subject=pl.Series(["era", "era_forecast"]),
        value=pl.Series([2.0, 1.5]),
    )
    found = answer("rest-of-season", own if replayed else figures.clear())
    assert bool(found.bars) == replayed
    assert "72% to 78% from September 1" in found.answer


def test_a_forecast_links_to_the_question_about_its_own_period():
    assert trust.anchors("forecasts")["ip_forecast"] == "totals"
    assert trust.anchors("rest_of_season")["ip_forecast"] == "rest-of-season"


@pytest.mark.parametrize(("pairs", "verdict"), [(0, "Partly"), (400, "Yes")])
def test_trades_by_a_formula_get_no_plain_yes(pairs, verdict):
    rest = pl.LazyFrame({"training_pairs": [pairs]})
    assert answer("luck", rest_of_season=rest).verdict == verdict


def test_a_link_with_the_size_of_an_arsenal_is_given_its_direction():
    value = pl.when(group="arsenal_size").then(0.46).otherwise("value")
    found = answer("nuisances", trust.published().figures.with_columns(value=value))
    assert found.verdict == "Partly"
    assert "21% of the gaps" in found.answer and "more types score higher" in found.answer


@pytest.mark.parametrize(("saves", "said"), [(None, [NO_SAVES]), (3.0, [])])
def test_blank_saves_have_a_reason(saves, said):
    rows = pl.LazyFrame({"pitcher_id": [1], "ip_forecast": [20.0], "sv_forecast": [saves]})
    assert BOARDS["rest_of_season"].unforecast(rows) == said
