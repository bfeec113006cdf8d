"""Where a grade stands among college pitchers, nearly all of whom are below MLB's average."""

import numpy as np
import polars as pl

from deception_assets.grades import terms
from deception_assets.grades.scales import PERCENTILES
from deception_assets.numerics.rounding import rounded

# By pitch type (or `ALL`) and run model: the grade at each of `PERCENTILES`.
Quantiles = dict[str, dict[str, list[float]]]

COLUMNS = {model: f"{model}_college_percentile" for model in terms.RUN_MODELS}
# On the model's own scale, so that a college pitcher's rank doesn't move with MLB's average.
GRADES = dict(zip(terms.RUN_MODELS, terms.FIXED, strict=True))
# The pitches behind a peer's grade: of one type for stuff, and otherwise. Command needs more.
FEWEST_OF_TYPE, FEWEST_PITCHES, FEWEST_FOR_COMMAND = 10, 30, 50
FEWEST_PEERS = 50
# College coaches tag these as their kin, among whom they are ranked.
KIN = {
    "FT": "SI", "ST": "SL", "SV": "SL", "KC": "CU", "CS": "CU", "FS": "CH", "FO": "CH", "SC": "CH",
}  # fmt: skip
_KIND = pl.col("pitch_type").replace(KIN)


def fit_quantiles(arsenals: pl.DataFrame) -> Quantiles:
    """Learn the spread of college pitchers' grades, from `any_pitches.arsenals`."""
    quantiles: Quantiles = {}
    for (kind,), rows in arsenals.sort("pitch_type").group_by(_KIND, maintain_order=True):
        for model in COLUMNS:
            peers = rows.filter(pl.col("n_pitches") >= fewest_pitches(kind, model))
            if len(grades := peers[GRADES[model]].drop_nulls().to_numpy()) >= FEWEST_PEERS:
                found = np.percentile(grades, PERCENTILES, method="hazen")
                quantiles.setdefault(kind, {})[model] = rounded(found, 2)
    return quantiles


def fewest_pitches(pitch_type: str, model: str) -> int:
    if model != "stuff_runs":
        return FEWEST_FOR_COMMAND
    return FEWEST_PITCHES if pitch_type == terms.ALL else FEWEST_OF_TYPE


def with_percentiles(quantiles: Quantiles, arsenals: pl.DataFrame) -> pl.DataFrame:
    """Add `COLUMNS`: each run grade's percentile among college pitches of its type."""
    kinds, added = arsenals.select(_KIND).to_series().to_numpy(), []
    for model, column in COLUMNS.items():
        grades, found = arsenals[GRADES[model]].to_numpy(), np.full(arsenals.height, np.nan)
        for kind, by_model in quantiles.items():
            if model in by_model:
                found[kinds == kind] = np.interp(
                    grades[kinds == kind], by_model[model], PERCENTILES
                )
        added.append(pl.Series(column, found, nan_to_null=True))
    return arsenals.with_columns(added)
