"""Why a board of the site has no rows, from what its season has stored."""

from collections.abc import Mapping

import polars as pl

from deception_assets.report.board import NO_RUNS, sentence
from deception_assets.report.boards import BOARDS, NO_TRADES

FEWEST_FOR_TELLS = 200  # scored pitches, below which finding none says nothing
NO_PITCHES = "No regular-season pitch is stored."
NOT_SCORED = "No pitch could be scored yet: the model needs a pitcher's earlier pitches first."
NO_ROWS = "The stored pitches give this board no rows."


def why_empty(name: str, tables: Mapping[str, pl.LazyFrame]) -> str:
    board = BOARDS[name].now(tables)
    if name == "appearances":
        return "No outing is stored."
    if "luck" in board.sort and not tables[board.asset].head(1).collect().is_empty():
        return NO_RUNS if NO_RUNS in board.unforecast(tables[board.asset]) else NO_TRADES
    if board.empty:
        return board.empty
    seasons = tables["leaderboard"].select("n_pitches_test", "grades_note").collect()
    if seasons.is_empty():
        return NO_PITCHES
    most_scored = seasons["n_pitches_test"].fill_null(0).top_k(1).item()
    if name == "tells":
        if most_scored < FEWEST_FOR_TELLS:
            return f"It is too early to tell: nobody has {FEWEST_FOR_TELLS} scored pitches yet."
        return "No pitcher's habit stands out from chance and the league's."
    if name in ("splits", "catchers") and not most_scored:
        return NOT_SCORED
    if name == "catchers":
        return "The stored pitches don't say who caught them."
    if name == "best_pitches" and len(notes := seasons["grades_note"].drop_nulls().mode().sort()):
        return f"No pitch has a grade. {sentence(notes[0])}"
    return NO_ROWS
