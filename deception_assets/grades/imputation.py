"""Imputation of what wasn't measured, so that a file with less tracking is graded fairly.

A missing input is its regression on the pitch's other inputs, within its pitch type. Such
values are less extreme than real ones, and the models are not linear, so grades would still
drift on average. That drift is measured by blanking calibration pitches, and is added back.
"""

from collections.abc import Callable
from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import inputs, terms
from deception_assets.grades.network import MAX_Z
from deception_assets.numerics.rounding import rounded

# Inputs that are missing together. The first of each stands for it.
OPTIONAL = (
    ("spin_rate", "spin_rate_drift"),
    ("release_height", "release_height_drift", "release_side"),
    ("extension", "extension_drift"),
    ("axis_shift",),
    ("arm_slot",),
    tuple(inputs.GAPS),
    ("same_side",),
    tuple(inputs.ZONE),
)
PAIRS = np.triu_indices(len(OPTIONAL))
_WITH_ZONE = PAIRS[1] == len(OPTIONAL) - 1
# The pairs that an output can depend on, where that isn't all of them.
RELEVANT = {
    "p_stuff": ~_WITH_ZONE,
    "stuff_runs_saved": ~_WITH_ZONE,
    "command_runs_saved": _WITH_ZONE & (PAIRS[0] == PAIRS[1]),
    "novelty": np.zeros_like(_WITH_ZONE),
}
FEWEST_MEASURED = 0.1  # of the training pitches; an input with fewer is ignored
FEWEST_OF_TYPE = 500  # pitches; a rarer type borrows from its group
MOST_OF_TYPE = 30_000  # pitches of a type, to which more add nothing
JITTER = 1e-3  # added to the correlations' diagonal, since some inputs nearly repeat others


class Normal(TypedDict):
    mean: list[float]
    sd: list[float]
    correlation: list[list[float]]


class Imputer(TypedDict):
    features: list[str]  # the stuff inputs that the training data had
    normals: dict[str, Normal]  # by pitch type and by group


# By group and output: what to add for each of `PAIRS` of optional inputs that are both missing.
Corrections = dict[str, dict[str, list[float]]]


def fit_imputer(rows: pl.DataFrame) -> Imputer:
    """Learn how the inputs vary together in each pitch type."""
    candidates = (*inputs.STUFF, "same_side")
    names = [name for name in candidates if rows[name].count() >= FEWEST_MEASURED * rows.height]
    overall = {name: rows[name].drop_nulls().to_numpy().mean(dtype=float) for name in names}

    def normal(part: pl.DataFrame) -> Normal:
        values = (
            part.gather_every(part.height // MOST_OF_TYPE + 1)
            .select(names)
            .to_numpy()
            .astype(float)
        )
        known = ~np.isnan(values)
        # One pitch's worth of the league's mean covers a type that never had the input.
        mean = (np.nansum(values, 0) + list(overall.values())) / (known.sum(0) + 1)
        centred = np.where(known, values - mean, 0)
        sd = centred.std(0).clip(1e-3)
        z = (centred / sd).clip(-MAX_Z, MAX_Z)
        return {"mean": rounded(mean), "sd": rounded(sd), "correlation": rounded(z.T @ z / len(z))}

    rows = rows.select("pitch_type", "pitch_group", *names)
    groups, types = (rows.partition_by(by, as_dict=True) for by in ("pitch_group", "pitch_type"))
    parts = groups | {key: part for key, part in types.items() if part.height >= FEWEST_OF_TYPE}
    return {"features": names, "normals": {key[0]: normal(parts[key]) for key in sorted(parts)}}


def impute(imputer: Imputer, rows: pl.DataFrame) -> pl.DataFrame:
    """Fill the gaps. An input that training lacked is 0, and so is an unknown batter's zone."""
    names, normals = imputer["features"], imputer["normals"]
    lacked = [name for name in (*inputs.STUFF, "same_side") if name not in names]
    zeros = (pl.lit(0, pl.Float32).alias(name) for name in lacked)
    rows = rows.with_columns(*zeros, pl.col(*inputs.ZONE).fill_null(0))
    kind = pl.when(pl.col("pitch_type").is_in(list(normals))).then("pitch_type")
    patterns = (
        rows.select(pl.col(names).is_null(), kind=kind.otherwise("pitch_group"))
        .with_row_index()
        # A pitch of no group gets command alone, which needs none of these.
        .filter(pl.any_horizontal(False, *names), pl.col("kind").is_not_null())
    )
    if patterns.is_empty():
        return rows
    values = rows.select(names).to_numpy(writable=True)
    for (key, *blank), part in patterns.group_by("kind", *names):
        at, missing, normal = part["index"].to_numpy(), np.array(blank), normals[str(key)]
        mean, sd = np.array(normal["mean"]), np.array(normal["sd"])
        correlation = np.array(normal["correlation"]) + JITTER * np.eye(len(names))
        slopes = np.linalg.solve(
            correlation[~missing][:, ~missing], correlation[~missing][:, missing]
        )
        z = ((values[at] - mean) / sd).clip(-MAX_Z, MAX_Z)[:, ~missing]
        for column, slope in zip(np.flatnonzero(missing), slopes.T, strict=True):
            # Python's `sum` adds in one order, however many rows there are.
            values[at, column] = mean[column] + sd[column] * sum(z.T * slope[:, None])
    return rows.with_columns(pl.DataFrame(values, names, orient="row"))


def fit_corrections(
    imputer: Imputer,
    whole: pl.DataFrame,
    predict: Callable[[pl.DataFrame], pl.DataFrame],
    random: np.random.Generator,
) -> dict[str, list[float]]:
    """Learn what each output loses, on average, for each of `PAIRS` of missing inputs.

    `whole` has one pitch group's imputed inputs. Its optional inputs are blanked at random and
    imputed again, and the change in what `predict` gives is regressed on what was blanked.
    """
    from sklearn.linear_model import Ridge

    share = random.random((whole.height, 1))  # so that few and many blanks are both common
    blanks = random.random((whole.height, len(OPTIONAL))) < share
    blanked = whole.with_columns(
        pl.when(~pl.Series(blank)).then(pl.col(names))
        for names, blank in zip(OPTIONAL, blanks.T, strict=True)
    )
    # A pitch with no batter's side gets only the grades for stuff.
    blanked = blanked.with_columns(pl.col("has_place") & pl.col("same_side").is_not_null())
    lost = predict(whole) - predict(impute(imputer, blanked))
    missing = _missing_pairs(imputer, blanked)
    corrections = {}
    for name in lost.columns:
        if (known := lost[name].is_not_null().to_numpy()).any():
            design = (missing & RELEVANT.get(name, True))[known]
            ridge = Ridge(fit_intercept=False).fit(design, lost[name].drop_nulls())
            corrections[name] = rounded(ridge.coef_, 8)
    return corrections


def correct(
    imputer: Imputer, corrections: Corrections, rows: pl.DataFrame, outputs: pl.DataFrame
) -> pl.DataFrame:
    """Add to the `outputs` of `rows` what their missing inputs cost on average."""
    missing = _missing_pairs(imputer, rows)
    lacking, columns = missing.any(1), {c.name: c.to_numpy(writable=True) for c in outputs}
    for group, by_output in corrections.items():
        some = np.flatnonzero(lacking & rows["pitch_group"].eq_missing(group).to_numpy())
        for name in by_output.keys() & columns.keys():
            values = columns[name]
            added = sum(missing[some].T * np.array(by_output[name])[:, None])
            if name in terms.WHIFF_CHANCES:  # it stays a chance
                added = np.clip(added, -values[some] / 2, (1 - values[some]) / 2)
            values[some] += added
    return pl.DataFrame(columns, nan_to_null=True)


def _missing_pairs(imputer: Imputer, rows: pl.DataFrame) -> np.ndarray:
    """Flag each of `PAIRS` that is missing, with shape (pitches, pairs)."""
    used = np.array([names[0] in (*imputer["features"], *inputs.ZONE) for names in OPTIONAL])
    missing = rows.select(pl.col(names[0]).is_null() for names in OPTIONAL).to_numpy() & used
    return missing[:, PAIRS[0]] & missing[:, PAIRS[1]]
