"""What moves a pitcher's ratio through no habit of his, and how to take it out.

The model gains more on its baseline in a start, chiefly because nearly everyone opens a game with
a fastball. It gains less where his history is short or old, where little is stored about the
batters, and where a file has no runners. Each effect is measured within pitchers, so that true
differences between them stay.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from deception_assets.unpredictability.pooling import CIRCUMSTANCES, KNOWLEDGE, N_PITCHES

NAMES = (*KNOWLEDGE, *CIRCUMSTANCES)
LIKELY_EFFECT = 0.01  # the prior SD of an effect, so that one which few pitchers show stays small


@dataclass(frozen=True)
class Circumstances:
    usual: dict[str, float]  # each one's mean among the calibration season's pitchers
    worth: dict[str, float]  # how far a ratio falls as it rises by 1

    @classmethod
    def fit(cls, outings: pl.DataFrame, seasons: pl.DataFrame, worths: dict[str, float]) -> Self:
        """Regress the expected ratio, which is far steadier than the realised one."""
        worths = dict.fromkeys(KNOWLEDGE, 0.0) | worths
        level = pl.col("expected_ratio") + sum(worths[name] * pl.col(name) for name in KNOWLEDGE)
        rows = outings.select("pitcher_id", N_PITCHES, *CIRCUMSTANCES, level=level).fill_null(0)
        who = np.unique(rows["pitcher_id"].to_numpy(), return_inverse=True)[1]
        n = rows["n_pitches_test"].to_numpy()

        def within_pitcher(name: str) -> np.ndarray:
            values = rows[name].to_numpy()
            return np.sqrt(n) * (values - (np.bincount(who, n * values) / np.bincount(who, n))[who])

        x, y = np.array([within_pitcher(name) for name in CIRCUMSTANCES]), within_pitcher("level")
        ridge = max(y.var(), 1e-12) / LIKELY_EFFECT**2 * np.eye(len(x))
        slopes = np.linalg.solve(np.einsum("in,jn->ij", x, x) + ridge, np.einsum("in,n->i", x, y))
        usual = {name: float(seasons[name].fill_null(0).to_numpy().mean()) for name in NAMES}
        return cls(usual, worths | dict(zip(CIRCUMSTANCES, map(float, -slopes), strict=True)))

    def taken_out(self, ratio: pl.Expr) -> pl.Expr:
        """Return the ratio as it would be in the usual circumstances."""
        gaps = ((pl.col(name) - self.usual[name]).fill_null(0) * self.worth[name] for name in NAMES)
        return ratio + sum(gaps)  # `sum_horizontal` would add in an order that follows threads
