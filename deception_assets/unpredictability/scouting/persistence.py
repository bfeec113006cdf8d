"""Whether an effect that is seen in one sample shows again in another."""

import numpy as np
import polars as pl

from deception_assets.unpredictability.terms import Z_95

FEWEST_UNITS = 10


def persistence(pairs: pl.DataFrame, unit: str, effect: str) -> dict[str, pl.Expr]:
    """Return the columns `persistence`, a correlation, and `caveat`, blank if it beats chance.

    `pairs` has the effects in two samples, as `first` and `second`. `unit` names the column that
    tells independent rows apart, and `effect` starts the caveat's sentence.
    """
    pairs = pairs.drop_nulls(["first", "second"])
    units, r = pairs[unit].n_unique(), None
    caveat: str | None = f"{effect} can't be checked on so little data, and may be luck."
    if units >= FEWEST_UNITS and pairs["first"].n_unique() > 1 < pairs["second"].n_unique():
        first, second = pairs.select("first", "second").sort("first", "second").to_numpy().T
        r = float(np.corrcoef(first, second)[0, 1])
        caveat = None
        if r <= np.tanh(Z_95 / np.sqrt(units - 3)):
            caveat = (
                f"{effect} did not persist from one half of this season's sample to the other "
                f"(r = {r:z.2f}), so read them as luck."
            )
    return {"persistence": pl.lit(r, pl.Float64), "caveat": pl.lit(caveat, pl.String)}
