"""Put outings and seasons on the 100 ± 10 scales, with intervals and reliabilities."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import polars as pl

from deception_assets.numerics.model import Model
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.unpredictability.pooling import (
    MEANS,
    N_PITCHES,
    OUTING,
    pool,
    pool_to_date,
)
from deception_assets.unpredictability.shrinkage import HabitPrior
from deception_assets.unpredictability.terms import FEWEST_PITCHERS, PLUS, SEASON_PITCHES, Z_95

RATIO = "unpredictability_ratio"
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
    """The scales by unit and metric. With a `habit` prior, a season's Deception+ is shrunk."""

    scales: dict[tuple[str, str], Scale]
    habit: HabitPrior | None

    @property
    def feature_names(self) -> list[str]:
        return [*PLUS, "n_pitches_test", *(MEANS if self.habit else ())]

    @classmethod
    def fit(
        cls, outings: pl.DataFrame, model: str, record_worth: float = 0, study: bool = False
    ) -> Self:
        """Fit on measured outings: a regular season's, or all of a `study`'s with no trimming.

        `record_worth` is what `scoring.batter_record_effect` returns.
        """
        outings = outings.drop_nulls("mean_surp_model")
        outings = outings if study else outings.filter(game_type=REGULAR)
        everyone = pool(outings)
        seasons = everyone if study else everyone.filter(N_PITCHES >= SEASON_PITCHES)
        shrinks = model != "reference" and FEWEST_PITCHERS <= seasons.height < outings.height
        habit = HabitPrior.fit(outings, seasons, record_worth) if shrinks else None
        estimates = seasons.with_columns(_estimate(habit).alias(RATIO))
        trim = model == "reference" and not study
        scales = {
            (unit, metric): Scale(
                **_mean_and_sd(rows, metric, trim),
                **_variance_components(everyone, seasons, metric),
            )
            for unit, rows in (("outing", outings), ("season", estimates))
            for metric in PLUS
        }
        return cls(scales, habit)

    def score_outings(self, outings: pl.DataFrame) -> pl.DataFrame:
        """Add each outing's plus scores, and its pitcher's season scores as that date ended."""
        so_far = self.predict(pool_to_date(outings.filter(game_type=REGULAR)), "season")
        to_date = so_far.select(*OUTING, pl.col(*PLUS.values()).name.suffix("_to_date"))
        return self.predict(outings, "outing").join(to_date, on=OUTING, how="left")

    def score_seasons(self, pooled: pl.DataFrame) -> pl.DataFrame:
        """Add the plus scores and their 95% intervals to the rows that `pool` returns."""
        dof = pl.col("n_evaluated") - 1
        bounds: dict[str, pl.Expr] = {}
        for metric, name in PLUS.items():
            scale = self.scales["season", metric]
            # Few outings say little of his own noise, so he borrows the league's.
            usual = BORROWED_OUTINGS * _literal(scale.noise) / N_PITCHES
            variance = (dof * pl.col(f"{metric}_variance") + usual) / (dof + BORROWED_OUTINGS)
            if self.habit and metric == RATIO:
                variance = self.habit.predict()["variance"]
            margin = scale.points(Z_95 * variance.sqrt())
            bounds |= {f"{name}_low": pl.col(name) - margin, f"{name}_high": pl.col(name) + margin}
        return self.predict(pooled, "season").with_columns(**bounds)

    def predict(self, rows: pl.DataFrame, unit: str) -> pl.DataFrame:
        """Add the plus scores, their reliabilities, and a `note` where there is no scale."""
        habit, scored = self.habit if unit == "season" else None, pl.col(RATIO).is_not_null()
        columns = {"estimated_ratio": _estimate(habit)}
        for metric, name in PLUS.items():
            scale = self.scales[unit, metric]
            true, noise = _literal(scale.true_variance), _literal(scale.noise)
            value, reliability = pl.col(metric), true / (true + noise / N_PITCHES)
            if habit and metric == RATIO:
                value, reliability = columns["estimated_ratio"], habit.predict()["reliability"]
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

    def to_table(self) -> pl.DataFrame:
        """Return a row for each scale. The habit prior goes in the row that it serves."""
        prior = {("season", RATIO): asdict(self.habit)} if self.habit else {}
        rows = [
            {"unit": key[0], "metric": key[1]} | asdict(scale) | prior.get(key, {})
            for key, scale in self.scales.items()
        ]
        numbers = {f.name: pl.Float64 for f in (*fields(Scale), *fields(HabitPrior))}
        schema = {"unit": pl.String, "metric": pl.String} | numbers
        return pl.DataFrame(rows, schema | {"n": pl.Int32, "n_pitchers": pl.Int32})

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        rows = table.rows_by_key(["unit", "metric"], named=True, unique=True)
        scales = {key: Scale(*(row[f.name] for f in fields(Scale))) for key, row in rows.items()}
        prior = [rows["season", RATIO][field.name] for field in fields(HabitPrior)]
        return cls(scales, None if None in prior else HabitPrior(*prior))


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


def _estimate(habit: HabitPrior | None) -> pl.Expr:
    return habit.predict()["estimated_ratio"] if habit else pl.col(RATIO)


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
