"""The page "Can I trust it?" covers every figure, in every season, and follows its evidence."""

import json
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from assets_tests.report.conftest import read
from deception_assets.report import glossary, trust
from deception_assets.report.boards import BOARDS
from deception_assets.report.fields import FIELDS
from deception_assets.report.pages import BOARD_FILES
from deception_assets.report.trust.finding import MANUAL, MEASURED, same_order

SAMPLES = r"n|n_.*|total_pitches|aaa_pitches|ip|season_ip|balls|strikes|age"  # these judge nothing


def answers(figures, **tables):
    chapters = trust.findings({"validation": figures.lazy(), **tables}, "pooled")
    return {question.anchor: found for pairs in chapters.values() for question, found in pairs}


def test_every_figure_on_the_site_is_covered(named_folder):
    shown = {name for board in BOARD_FILES for name in BOARDS[board].names(wide=True)}
    for path, content in read(named_folder, "report").iter_rows():
        if path.endswith((".html", ".js")):
            for names in re.findall(rb'"columns":(\[.*?\])', content):
                shown |= set(json.loads(names))
    figures = {
        re.sub(r"_(low|high|to_date)$", "", name)
        for name in shown
        if name in FIELDS and FIELDS[name].digits is not None and not re.fullmatch(SAMPLES, name)
    }
    assert {"command_plus", "era_forecast", "q_value", "xwoba"} <= figures
    assert figures - set(trust.anchors()) == set()


def test_a_season_with_no_figures_has_every_answer_and_says_where_from():
    found = answers(trust.published().figures.clear())
    assert MEASURED not in {finding.source for finding in found.values()}
    assert found["era-forecast"].source == trust.PUBLISHED
    assert found["era-forecast"].answer.startswith("The Forecast typically misses by 1.")


def test_a_link_among_few_pitchers_gives_way_to_the_published_one():
    found = answers(trust.published().figures.with_columns(n=20))
    for anchor in ("nuisances", "results", "next-season", "payoff"):
        assert found[anchor].source == trust.PUBLISHED


def test_each_answer_on_the_page_opens_with_its_verdict(sparse_folder):
    page = dict(read(sparse_folder, "report").rows())["validation.html"].decode()
    opening = re.findall(r'<p class="answer"><b[^>]*>(\w+)\.</b> [A-Z]', page)
    assert len(opening) == sum(map(len, trust.CHAPTERS.values()))
    assert set(opening) <= {"Yes", "Partly", "No"}
    terms = " ".join(term for section in glossary.SECTIONS.values() for term in section).lower()
    for word in ("correlation", "placebo", "typical miss", "baseline", "shrunk", "interval"):
        assert word in page.lower() and word in terms
    assert not re.search(r"\b(nats?|RMSE|AUC|correlates)\b", page)


def test_figures_said_to_be_from_the_manual_are_in_it():
    manual = (Path(__file__).parents[2] / "docs/accuracy.md").read_text(encoding="utf-8")
    for anchor, finding in answers(trust.published().figures.clear()).items():
        if finding.source == MANUAL:
            words = re.sub(r"\d+ times in 100|manage 50", "", finding.answer)
            quoted = re.findall(r"\d[\d.,]*\d%?|\d%", words)
            quoted += [finding.style.format(abs(bar.value)).lstrip("+") for bar in finding.bars]
            assert [figure for figure in quoted if figure not in manual] == [], anchor


def test_a_verdict_follows_the_seasons_own_figures():
    gain = pl.when(measure="model_gain").then(-0.05).otherwise("value")
    worse = trust.published().figures.with_columns(value=gain, low=gain - 0.01)
    found = answers(worse)["guessing"]
    assert (found.verdict, found.source) == ("No", MEASURED)
    assert "5.0% more surprised" in found.answer


@pytest.mark.parametrize(("placebo", "verdict"), [(0.16, "No"), (0.0, "Yes")])
def test_surprise_pays_only_if_it_beats_its_placebo(placebo, verdict):
    rows = trust.published().figures.filter(section="surprise_pays")
    value = pl.when(pl.col("subject").str.starts_with("placebo")).then(placebo).otherwise(0.15)
    lead = pl.lit("surprise less the placebo")
    rows = rows.filter(group="centred on other dates").with_columns(value=value)
    leads = rows.filter(pl.col("subject").str.starts_with("placebo"))
    rows = pl.concat([rows, leads.with_columns(group=lead, value=0.15 - pl.col("value"))])
    rows = rows.with_columns(low=pl.col("value") - 0.1, high=pl.col("value") + 0.1)
    assert answers(rows)["payoff"].verdict == verdict


def test_a_correlation_is_put_as_how_often_two_pitchers_keep_their_order():
    gaps = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 200_000)
    assert same_order(0.5) == f"{100 * (gaps.prod(axis=1) > 0).mean():.0f} times in 100"
