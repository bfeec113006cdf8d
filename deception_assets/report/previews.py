"""Small plots and boards of stored tables, for the Dagster UI."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import polars as pl

from deception_assets.report.board import Board
from deception_assets.report.boards import BOARDS
from deception_assets.report.drawing import LOW, png
from deception_assets.report.fields import FIELDS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Plot = Callable[[pl.LazyFrame], bytes | None]
TAIL = 0.005  # a few tiny samples would otherwise squeeze everyone else into one bar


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


def preview(x: str, y: str | None = None) -> Plot:
    """A histogram of `x`, or a scatter of `y` against it. None if there are no values."""
    names = [x, y] if y else [x]

    def plot(table: pl.LazyFrame) -> bytes | None:
        usual = (c.is_between(c.quantile(TAIL), c.quantile(1 - TAIL)) for c in map(pl.col, names))
        rows = table.select(names).drop_nulls().filter(usual).collect()

        def draw(figure: "Figure") -> None:
            axes = figure.add_axes((0.15, 0.19, 0.82, 0.77))
            axes.spines[["top", "right"]].set_visible(False)
            axes.locator_params(nbins=4)
            axes.set(xlabel=FIELDS[x].label, ylabel=FIELDS[y].label if y else "Rows")
            if y:
                axes.plot(rows[x], rows[y], ".", color=LOW, markersize=3)
            else:
                axes.hist(rows[x].to_numpy(), 30, color=LOW, histtype="stepfilled")

        return png(440, 250, draw) if rows.height else None

    return plot
