"""The page "Can I trust it?": questions that a fan would ask, each answered yes, partly or no.

To add one, write a function from `Evidence` to a `Finding`, and list it in its module's
`QUESTIONS` with the columns that it covers. Where it returns None, as for a short season, it is
asked again of `published.csv`, the validation table of a real season. To write that file again:

deception show validation --season 2025 --out deception_assets/report/trust/published.csv
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from deception_assets.report.trust import forecasts, grades, habits, starts, unpredictability
from deception_assets.report.trust.finding import Evidence, Finding, Question

CHAPTERS = {
    "Pitch grades": grades.QUESTIONS,
    "Forecasts and results": (*starts.QUESTIONS, *forecasts.QUESTIONS),
    "Deception+ and Surprise+": unpredictability.QUESTIONS,
    "Habits and changes": habits.QUESTIONS,
}
PUBLISHED_MODEL = "pooled"
PUBLISHED = (
    "The stored seasons can't answer this yet. It is from the published measurements, "
    "on MLB 2024 and 2025 with the default settings."
)


def findings(
    tables: Mapping[str, pl.LazyFrame], model: str
) -> dict[str, list[tuple[Question, Finding]]]:
    """Answer every question, by chapter. `tables` is by asset name."""
    own, fallback = Evidence(tables["validation"].collect(), model, tables), published()

    def answer(question: Question) -> Finding:
        if finding := question.ask(own):
            return finding
        finding = question.ask(fallback)
        assert finding, f"published.csv must be written again, to answer: {question.text}"
        return replace(finding, source=PUBLISHED)

    return {title: [(q, answer(q)) for q in questions] for title, questions in CHAPTERS.items()}


def published() -> Evidence:
    figures = pl.read_csv(Path(__file__).with_name("published.csv"), infer_schema_length=None)
    return Evidence(figures, PUBLISHED_MODEL, {})


def anchors(asset: str = "") -> dict[str, str]:
    """Return the place on the page of the first question that covers each of an asset's columns."""
    questions = [question for chapter in CHAPTERS.values() for question in chapter]
    places = {name: q.anchor for q in reversed(questions) for name in q.covers.split()}
    if asset == "rest_of_season":  # its columns have the names of next season's
        return places | {n: forecasts.REST.anchor for n in places if n.endswith("_forecast")}
    return places
