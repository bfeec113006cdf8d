"""Savant measures sideways from the catcher's view. These signs mirror the left-handers."""

import polars as pl


def _sign(hand: str) -> pl.Expr:
    return pl.when(pl.col(hand) == "R").then(1).when(pl.col(hand) == "L").then(-1).cast(pl.Int8)


TOWARD_ARM = -_sign("p_throws")  # the side of the pitcher's throwing arm
AWAY = _sign("stand")  # from the batter
