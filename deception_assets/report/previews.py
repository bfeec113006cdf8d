"""The top of a stored table's board, for the Dagster UI."""

import polars as pl

from deception_assets.report.board import Board
from deception_assets.report.boards import BOARDS
from deception_assets.report.fields import FIELDS


def board_of(asset: str) -> Board | None:
    """The first board that ranks the table's rows."""
    return next((board for board in BOARDS.values() if board.asset == asset and board.sort), None)


def top_of_board(board: Board, rows: pl.LazyFrame, count: int) -> pl.DataFrame:
    """Its first rows, as text under their labels."""
    rows = board.rows(rows)
    if board.size:
        rows = rows.filter(pl.col(board.size) >= board.default_minimum(rows))
    if board.scored_only:
        rows = rows.filter(status="evaluated")
    top = board.ranked(rows).head(count).collect()
    main_first = (*board.names(wide=False), "game_date", *board.names(wide=True))
    names = [name for name in dict.fromkeys(main_first) if name in top]
    return pl.DataFrame({FIELDS[n].label: map(FIELDS[n].text, top[n]) for n in names})
