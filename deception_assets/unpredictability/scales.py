"""Put outings and seasons on the 100 ± 10 scales, with intervals and reliabilities."""

import re
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import polars as pl

from deception_assets.numerics.model import Model
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.unpredictability.circumstances import NAMES, Circumstances
from deception_assets.unpredictability.levels import Level, LevelPrior, RolePriors
from deception_assets.unpredictability.pooling import (
    MEANS,
    N_OUTINGS,
    N_PITCHES,
    OUTING,
    pool,
    pool_to_date,
    with_circumstances,
)
from deception_assets.unpredictability.shrinkage import HabitPrior
from deception_assets.unpredictability.terms import (
    ESTIMATES,
    FEWEST_PITCHERS,
    PLUS,
    PRIOR_COLUMNS,
    SEASON_PITCHES,
    Z_95,
)

RATIO, SURPRISE = "unpredictability_ratio", "normed_surprise"
USUAL_OUTING = 35  # pitches, where rows don't say how many outings they pool
TRIM = 0.01  # from each end, under `reference`
BORROWED_OUTINGS = 5  # the weight of the league's noise in one pitcher's interval


@dataclass(frozen=True)
class Scale:
    """One metric's mean and SD among outings or seasons. Both are None with too few pitchers."""

    n: int
    n_pitchers: int
    mean: float | None = None
    sd: float | None = None
    noise: float | None = None  # a raw metric from n pitches has sampling variance noise / n
    true_variance: float | None = None  # the variance among seasons that is not sampling

    def plus(self, values: pl.Expr) -> pl.Expr:
        return 100 + self.points(values - _literal(self.mean))

    def points(self, differences: pl.Expr) -> pl.Expr:
        return 10 * differences / _literal(self.sd)


@dataclass
class Scales(Model):
    """The scales by unit and metric. With the two priors, a season's scores are shrunk."""

    scales: dict[tuple[str, str], Scale]
    habit: HabitPrior | None
    surprise: RolePriors | None

    @property
    def feature_names(self) -> list[str]:
        return [*PLUS, "n_pitches_test", *(MEANS if self.habit else ())]

    @classmethod
    def fit(
        cls,
        outings: pl.DataFrame,
        model: str,
        worths: dict[str, float] | None = None,
        study: bool = False,
    ) -> Self:
        """Fit on measured outings: a regular season's, or all of a `study`'s with no trimming.

        `worths` is what `scoring.worth_of_knowing` returns.
        """
        outings = with_circumstances(outings.drop_nulls("mean_surp_model"))
        outings = outings if study else outings.filter(game_type=REGULAR)
        everyone = pool(outings)
        seasons = everyone if study else everyone.filter(N_PITCHES >= SEASON_PITCHES)
        fitted = cls({}, None, None)
        if model != "reference" and FEWEST_PITCHERS <= seasons.height < outings.height:
            fitted.habit = HabitPrior.fit(outings, seasons, worths or {})
            fitted.surprise = RolePriors.fit(outings, pl.col(SURPRISE))
        levels = {metric: level.mean for metric, level in fitted.levels().items()}
        trim = model == "reference" and not study
        fitted.scales = {
            (unit, metric): Scale(
                **_mean_and_sd(rows, metric, trim),
                **_variance_components(everyone, seasons, metric),
            )
            for unit, rows in (("outing", outings), ("season", seasons.with_columns(**levels)))
            for metric in PLUS
        }
        return fitted

    def levels(self) -> dict[str, Level]:
        """Return the estimate of each raw metric's true level. There is none without its prior."""
        levels = {RATIO: self.habit.predict()} if self.habit else {}
        if self.surprise:
            levels[SURPRISE] = self.surprise.predict(pl.col(SURPRISE))
        return levels

    def score_outings(self, outings: pl.DataFrame) -> pl.DataFrame:
        """Add each outing's plus scores, and its pitcher's season scores as that date ended.

        They describe the day, so they are not shrunk. Their 95% intervals are for its luck.
        """
        so_far = self.predict(pool_to_date(outings.filter(game_type=REGULAR)), "season")
        to_date = so_far.select(*OUTING, pl.col(*PLUS.values()).name.suffix("_to_date"))
        luck = {m: _literal(self.scales["outing", m].noise) / N_PITCHES for m in PLUS}
        scored = self.predict(outings, "outing").with_columns(**self._bounds("outing", luck))
        return scored.join(to_date, on=OUTING, how="left")

    def score_seasons(self, pooled: pl.DataFrame) -> pl.DataFrame:
        """Add the plus scores and their 95% intervals to the rows that `pool` returns."""
        dof, variances = N_OUTINGS - 1, {}
        for metric in PLUS:
            # Few outings say little of his own noise, so he borrows the league's.
            usual = BORROWED_OUTINGS * _literal(self.scales["season", metric].noise) / N_PITCHES
            own = dof * pl.col(f"{metric}_variance")
            variances[metric] = (own + usual) / (dof + BORROWED_OUTINGS)
        variances |= {metric: level.variance for metric, level in self.levels().items()}
        return self.predict(pooled, "season").with_columns(**self._bounds("season", variances))

    def predict(self, rows: pl.DataFrame, unit: str) -> pl.DataFrame:
        """Add the plus scores, their reliabilities, and a `note` where there is no scale."""
        rows, scored = with_circumstances(rows), pl.col(RATIO).is_not_null()
        if "n_evaluated" not in rows:
            count = pl.lit(1) if unit == "outing" else (N_PITCHES / USUAL_OUTING).clip(1)
            rows = rows.with_columns(n_evaluated=count)
        levels, columns = self.levels(), {}
        for metric, name in PLUS.items():
            scale, level = self.scales[unit, metric], levels.get(metric)
            true, noise = _literal(scale.true_variance), _literal(scale.noise)
            value, reliability = pl.col(metric), true / (true + noise / N_PITCHES)
            # An outing's raw ratio lacks the help that a season's has from the expected one.
            if level and (unit == "season" or metric == SURPRISE):
                reliability = 1 - level.variance / level.among_pitchers
            if level and unit == "season":
                value = level.mean
            columns[ESTIMATES[metric]] = value
            columns[name] = scale.plus(value)
            columns[f"{name}_reliability"] = pl.when(scored).then(reliability)
        scale = self.scales[unit, RATIO]
        why = (
            f"No scale: it takes {FEWEST_PITCHERS} pitchers with enough scored pitches, "
            f"and there are {scale.n_pitchers}."
        )
        return rows.with_columns(
            **columns, note=pl.when(scored, scale.sd is None).then(pl.lit(why))
        )

    def _bounds(self, unit: str, variances: dict[str, pl.Expr]) -> dict[str, pl.Expr]:
        bounds: dict[str, pl.Expr] = {}
        for metric, name in PLUS.items():
            margin = self.scales[unit, metric].points(Z_95 * variances[metric].sqrt())
            bounds |= {f"{name}_low": pl.col(name) - margin, f"{name}_high": pl.col(name) + margin}
        return bounds

    def to_table(self) -> pl.DataFrame:
        """Return a row for each scale. Each prior goes in the row that it serves."""
        priors = {("season", RATIO): self.habit, ("season", SURPRISE): self.surprise}
        rows = [
            {"unit": key[0], "metric": key[1]} | asdict(scale) | _flat(priors.get(key))
            for key, scale in self.scales.items()
        ]
        numbers = dict.fromkeys((*(f.name for f in fields(Scale)), *PRIOR_COLUMNS), pl.Float64)
        schema = {"unit": pl.String, "metric": pl.String} | numbers
        return pl.DataFrame(rows, schema | {"n": pl.Int32, "n_pitchers": pl.Int32})

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        table = _migrated(table) if "record_worth" in table else table
        rows = table.rows_by_key(["unit", "metric"], named=True, unique=True)
        scales = {key: Scale(*(row[f.name] for f in fields(Scale))) for key, row in rows.items()}
        habit, surprise = rows["season", RATIO], rows["season", SURPRISE]
        if habit["slope"] is None:
            return cls(scales, None, None)

        def by_role(row: dict[str, float]) -> RolePriors:
            parts = [field.name for field in fields(LevelPrior)]
            roles = (field.name for field in fields(RolePriors))
            return RolePriors(*(LevelPrior(*(row[f"{r}_{p}"] for p in parts)) for r in roles))

        circumstances = Circumstances(
            *({name: habit[f"{part}_{name}"] for name in NAMES} for part in ("usual", "worth"))
        )
        line = {n: habit[n] for n in ("dispersion", "intercept", "slope", "residual_variance")}
        prior = HabitPrior(**line, expected=by_role(habit), circumstances=circumstances)
        return cls(scales, prior, None if surprise["starter_mean"] is None else by_role(surprise))


def _migrated(table: pl.DataFrame) -> pl.DataFrame:
    """Read the scales that 0.2.0 saved, which had one prior and one circumstance."""
    shared = {
        f"{role.name}_{part}": f"expected_{part}"
        for role in fields(RolePriors)
        for part in ("mean", "variance", "noise")
    }
    table = table.with_columns(
        **shared, usual_batter_record="usual_record", worth_batter_record="record_worth"
    )
    return table.with_columns(pl.lit(0.0).alias(n) for n in PRIOR_COLUMNS if n not in table)


def pitcher_seasons(outings: pl.DataFrame, scales: Scales) -> pl.DataFrame:
    """List everyone who pitched in the regular season. The unscored keep their last status."""
    outings = outings.filter(game_type=REGULAR)
    starts, status = (pl.col("role") == "starter").sum(), pl.col("status")
    everyone = outings.group_by("pitcher_id").agg(
        pl.col("n_new_pitches").sum(),
        role=pl.when(2 * starts >= pl.len()).then(pl.lit("starter")).otherwise(pl.lit("reliever")),
        status=status.sort_by(status == "evaluated", "game_date").last(),
        n_outings=pl.len(),
        total_pitches=pl.col("n_pitches").sum(),
    )
    return (
        everyone.join(scales.score_seasons(pool(outings)), on="pitcher_id", how="left")
        .with_columns(pl.col("n_evaluated", "n_pitches_test").fill_null(0))
        .sort("pitcher_id")
    )


def _flat(prior: HabitPrior | RolePriors | None) -> dict[str, float]:
    """Name each of a prior's numbers by the end of its path, as in `starter_mean`."""
    numbers = pl.json_normalize(asdict(prior), separator="_").row(0, named=True) if prior else {}
    return {
        re.sub("^(circumstances|expected)_", "", name): value for name, value in numbers.items()
    }


def _literal(value: float | None) -> pl.Expr:
    return pl.lit(value, pl.Float64)


def _mean_and_sd(rows: pl.DataFrame, metric: str, trim: bool) -> dict[str, Any]:
    values, pitchers = rows[metric].sort(), rows["pitcher_id"].n_unique()
    sizes = {"n": rows.height, "n_pitchers": pitchers}
    if pitchers < FEWEST_PITCHERS or values.n_unique() == 1:
        return sizes
    if trim:
        low, high = (values.quantile(q, "linear") for q in (TRIM, 1 - TRIM))
        values = values.filter(values.is_between(low, high))
    return sizes | {"mean": values.to_numpy().mean(), "sd": values.to_numpy().std(ddof=1)}


def _variance_components(
    everyone: pl.DataFrame, seasons: pl.DataFrame, metric: str
) -> dict[str, Any]:
    """Split a raw metric's variance into sampling noise and true variance."""
    dof = (everyone["n_evaluated"] - 1).to_numpy()
    if not dof.sum():
        return {}
    each = (everyone[f"{metric}_variance"] * everyone["n_pitches_test"]).to_numpy()
    noise = (each * dof).sum() / dof.sum()
    if not noise or seasons.height < FEWEST_PITCHERS:
        return {"noise": noise}
    sampling = (noise / seasons["n_pitches_test"].to_numpy()).mean()
    real = max(0.0, seasons[metric].to_numpy().var(ddof=1) - sampling)
    return {"noise": noise, "true_variance": real}
