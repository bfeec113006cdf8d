"""The forecast: ridge regressions for ERA, K%, BB% and WHIP, and then the totals that follow."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import polars as pl
from threadpoolctl import threadpool_limits

from deception_assets.forecast import features as f
from deception_assets.forecast import intervals, teams
from deception_assets.forecast.clubs import club_effects
from deception_assets.forecast.columns import FORECAST_COLUMNS, FORECASTS, PARAMETERS
from deception_assets.forecast.depth_chart import with_depth_chart
from deception_assets.forecast.estimators import IP, per
from deception_assets.forecast.formulas import by_formula
from deception_assets.forecast.grade_effects import with_grades
from deception_assets.forecast.leagues import Leagues, league_averages
from deception_assets.forecast.linear import (
    Coefficients,
    Moments,
    fit_moments,
    fit_ridge,
    impute,
    linear,
    varies,
)
from deception_assets.forecast.pairs import FINISHED
from deception_assets.forecast.playing_time import PlayingTime, starting
from deception_assets.forecast.recent_use import with_recent_use
from deception_assets.forecast.records import prepared, with_absentees
from deception_assets.forecast.trades import trades
from deception_assets.forecast.triple_a import translated
from deception_assets.forecast.usage import with_usage
from deception_assets.numerics.model import Model

# A pair counts by its second season's innings, and the ridge's penalty is in innings too, so that
# it fades as seasons are added. On 2015-21, anything from 300 to 15,000 did about as well.
PENALTY = 6000
FEWEST_PAIRS = 30  # a convention: more pairs than there are inputs
DIGITS = 8  # significant digits kept of each parameter, so that its last bits don't matter

# What is learned. FIP and xERA have the same causes as ERA, and less luck to mislearn from.
TARGETS = {
    "era": ("era", "fip", "xera"),
    "k_pct": ("k_pct",),
    "bb_pct": ("bb_pct",),
    "hit_pct": ("hit_pct",),
}
# With no pair of seasons to learn from: each target's slopes on these inputs in MLB's 2015-21.
USUAL_COEFFICIENTS = {
    "k_pct": {"k_pct": 1.05},
    "bb_pct": {"bb_pct": 0.87},
    "hit_pct": {"k_pct": -0.42, "bb_pct": -0.41},
    "era_implied": {"shrunk_era": 1.2},
    "usage": intervals.USUAL_USAGE,
}
# No winter lies between this season's batters and the rest of it, so each counts for more. Chosen
# on four dates of 2021.
SAME_SEASON_WEIGHT = 1.5
PLAYING_TIME = "playing_time/"  # what its parts are called in the table
LATEST = pl.col("season") == pl.col("season").max()


@dataclass
class ForecastModel(Model):
    """Forecasts from pitchers' season lines. Its attributes are its fitted parameters.

    Lines are stacked `season_lines` tables. `fit` wants whole leagues. `predict` takes any
    pitchers' lines, even one man's, and gives him what it would give him among his league. Until
    it is fitted on a pair of seasons, its ERA forecast is FRA or a rival formula.
    """

    leagues: Leagues = field(default_factory=dict)
    clubs: dict[str, dict[str, float]] = field(default_factory=dict)  # by measure, then park
    inputs: Moments = field(default_factory=dict)
    coefficients: dict[str, Coefficients] = field(default_factory=USUAL_COEFFICIENTS.copy)
    spreads: dict[str, dict[str, float]] = field(default_factory=intervals.USUAL_SPREADS.copy)
    roles: dict[str, Coefficients] = field(default_factory=dict)  # by target
    playing_time: PlayingTime = field(default_factory=PlayingTime)
    training_pairs: int = 0

    @property
    def feature_names(self) -> list[str]:
        """Return the inputs that it was fitted on, without any that its training lines lacked."""
        return [name for name in f.INPUTS if name in self.inputs]

    @threadpool_limits.wrap(1, "blas")
    def fit(self, lines: pl.DataFrame) -> Self:
        """Learn from the finished seasons of `lines`. One in progress gives only its averages."""
        vars(self).update(vars(type(self)()))
        lines = prepared(with_absentees(lines))
        self.leagues = league_averages(lines, f.MEASURES)
        seasons = f.centred(by_formula(lines.filter(FINISHED)), self.leagues)
        trainable = pl.col("regular") & pl.col("league_wide")
        following = seasons.filter(trainable).select("pitcher_id", pl.col("season") - 1)
        if seasons.join(following, on=f.KEY).height >= FEWEST_PAIRS:
            self.clubs = club_effects(seasons.filter(trainable))
            seasons = f.neutral(seasons, self.clubs)
            known = _looking_ahead(f.features(seasons), rest_of_season=False)
            self._fit_rates(_pairs(known, seasons.filter(trainable)))
            known = self._with_rates(self._with_skills(self._imputed(known)))
            known = with_usage(known.filter(pl.col("refusal").is_null()), lines)
            self.playing_time = PlayingTime().fit(known, lines)
            self._fit_roles(_pairs(self.playing_time.predict(known), seasons.filter(trainable)))
        # A model that is read back from its table must be this very model.
        vars(self).update(vars(self.from_table(self.to_table())))
        return self

    def _fit_rates(self, pairs: pl.DataFrame) -> None:
        self.training_pairs = pairs.height
        known = [n for n in f.INPUTS if pairs[n].count() >= FEWEST_PAIRS and varies(pairs[n])]
        self.inputs = fit_moments(pairs, known)
        pairs = self._imputed(pairs)
        products = [n for n, term in f.PRODUCTS.items() if set(term.meta.root_names()) <= {*known}]
        for name in TARGETS:
            if pairs[f"next_{name}"].count() >= FEWEST_PAIRS:
                self.coefficients[name] = fit_ridge(
                    pairs, [*known, *products], f"next_{name}", "weight", PENALTY
                )
        if pairs.drop_nulls(["shrunk_era", "next_raw_era"]).height >= FEWEST_PAIRS:
            surface = ["shrunk_era", *(n for n in ("start_share", "workload") if n in known)]
            self.coefficients["era_implied"] = fit_ridge(
                pairs, surface, "next_raw_era", "weight", PENALTY
            )
        pairs = self._with_rates(self._with_skills(pairs)).filter(
            pl.col("next_workload") >= intervals.FEWEST_WORKLOAD
        )
        self.coefficients["usage"] = usage = intervals.fit_usage(pairs)
        self.spreads = {name: intervals.fit_spread(pairs, name, usage) for name in FORECASTS}

    def _fit_roles(self, pairs: pl.DataFrame) -> None:
        """Learn what it does to each rate to start more than was forecast."""
        change = starting(pl.col("next_start_rate")) - starting(pl.col("start_rate"))
        for name in TARGETS:
            miss = pl.col(f"next_{name}") - pl.col(f"edge_{name}")
            rows = pairs.select("weight", miss=miss, change=change).drop_nulls()
            if rows.height >= FEWEST_PAIRS:
                slopes = fit_ridge(rows, ["change"], "miss", "weight", PENALTY)
                self.roles[name] = {"starting": slopes.get("change", 0.0)}

    @threadpool_limits.wrap(1, "blas")
    def predict(
        self,
        lines: pl.DataFrame,
        triple_a: pl.DataFrame | None = None,
        rest_of_season: bool = False,
        *,
        grades: pl.DataFrame | None = None,
        recent: pl.DataFrame | None = None,
        depth_chart: pl.DataFrame | None = None,
    ) -> pl.DataFrame:
        """Forecast next season, or the rest of this one, for the latest season in `lines`.

        Whoever pitched the season before and not in this one gets a row too. A blank input is
        estimated from his others, and named in `missing_inputs`. The rest may each be left out:
        `triple_a` has Triple-A lines, which count for rookies; `grades` has this season's and last
        season's `grade_effects.GRADES`; `recent` is from `recent_use.recent_use`; and
        `depth_chart` has the columns of `columns.DEPTH_CHART`.
        """
        lines = with_absentees(lines)
        now = with_grades(self.skills(lines, triple_a, rest_of_season), grades)
        now = with_recent_use(self.playing_time.predict(now), recent, rest_of_season)
        share = 1 - pl.col("progress") if rest_of_season else pl.lit(1)
        now = with_depth_chart(now.with_columns(season_share=share), depth_chart, self.roles)
        now = self._with_rates(_looking_ahead(now, rest_of_season))
        for name in FORECASTS:
            ends = intervals.interval(name, self.spreads[name], self.coefficients["usage"], share)
            now = now.with_columns(**ends)
        now = self.playing_time.with_intervals(self.playing_time.with_totals(now), share)
        wanted = pl.when(pl.col("refusal").is_null())
        forecasts = now.with_columns(
            wanted.then(pl.col(FORECAST_COLUMNS).round(4)).name.keep()
        ).select(
            "pitcher_id",
            "from_depth_chart",
            "team",
            "charted_role",
            *FORECAST_COLUMNS,
            **trades(),
            missing_inputs=wanted.then("missing_inputs"),
            method=pl.coalesce("refusal", "method"),
            training_pairs=pl.lit(self.training_pairs),
        )
        return (
            lines.filter(LATEST)
            .drop("team")
            .join(forecasts, on="pitcher_id")
            .with_columns(role=pl.coalesce("charted_role", "role"))
            .drop("charted_role")
            .sort("pitcher_id")
        )

    def skills(
        self, lines: pl.DataFrame, triple_a: pl.DataFrame | None, rest_of_season: bool
    ) -> pl.DataFrame:
        """Give the latest season's inputs, and what the lines alone say of each of `TARGETS`.

        That is `neutral_NAME` with an average club, and `edge_NAME` against the league.
        """
        rows = prepared(lines)
        leagues = self.leagues | {
            season: self.leagues.get(season, {}) | averages
            for season, averages in league_averages(rows, f.MEASURES).items()
        }
        seasons = f.neutral(f.centred(by_formula(rows), leagues), self.clubs)
        minors = None if triple_a is None else translated(triple_a, seasons)
        weight = SAME_SEASON_WEIGHT if rest_of_season else 1
        now = _looking_ahead(f.features(seasons, minors, weight).filter(LATEST), rest_of_season)
        now = self._imputed(now.with_columns(missing_inputs=self._missing_inputs()))
        if "era" in self.coefficients:
            called_up = [] if minors is None else minors["pitcher_id"].to_list()
            rookie = pl.col("pitcher_id").is_in(called_up)
            method = pl.when(rookie).then(pl.lit("model with Triple-A")).otherwise(pl.lit("model"))
            now = now.with_columns(method=method)
        return with_usage(self._with_skills(now), rows)

    def _missing_inputs(self) -> pl.Expr:
        blanks = (pl.when(pl.col(n).is_null()).then(pl.lit(n)) for n in self.feature_names)
        names = pl.concat_str(pl.lit(None), *blanks, separator=" ", ignore_nulls=True)
        return names.replace("", None)

    def _imputed(self, rows: pl.DataFrame) -> pl.DataFrame:
        return impute(rows, self.inputs).with_columns(**f.PRODUCTS)

    def _with_skills(self, rows: pl.DataFrame) -> pl.DataFrame:
        for name in TARGETS:
            level = pl.col(f"level_{name}")
            if name in self.coefficients:
                edge = linear(self.coefficients[name])
                rows = rows.with_columns(**{f"edge_{name}": edge, f"neutral_{name}": level + edge})
            else:
                # FRA's constant is that of 2015-19, and would make every pitcher look lucky.
                formula = pl.coalesce(level + pl.col("formula_edge"), "formula")
                rows = rows.with_columns(edge_era=formula - level, neutral_era=formula)
        return rows

    def _with_rates(self, rows: pl.DataFrame) -> pl.DataFrame:
        era, strikeouts, walks, hits = (
            (pl.col(f"neutral_{name}") + f.club_effect(self.clubs, name)).clip(0)
            for name in TARGETS
        )
        # WHIP follows from walks and hits, since each batter who reaches is one who is not out.
        usual = pl.col("league_bb_pct") + pl.col("league_hit_pct")
        outs = 3 * usual / pl.col("league_whip") - (walks + hits - usual)
        return rows.with_columns(
            era_forecast=era,
            era_forecast_neutral=pl.col("neutral_era").clip(0),
            era_implied=pl.col("level_era") + linear(self.coefficients["era_implied"]),
            k_pct_forecast=strikeouts,
            bb_pct_forecast=walks,
            k_bb_pct_forecast=strikeouts - walks,
            whip_forecast=3 * (walks + hits) / outs,
            batters_an_inning=(3 / outs).fill_null(3 * f.BATTERS_PER_OUT),
        )

    def to_table(self) -> pl.DataFrame:
        """Return a row for each fitted parameter. It holds nothing about any pitcher."""
        parts = asdict(self) | {"training_pairs": {"all": {"count": self.training_pairs}}}
        parts |= {f"{PLAYING_TIME}{part}": its for part, its in parts.pop("playing_time").items()}
        rows = [
            (part, str(subject), term, float(f"{value:.{DIGITS}g}"))
            for part, subjects in parts.items()
            for subject, terms in subjects.items()
            for term, value in terms.items()
        ]
        return pl.DataFrame(sorted(rows), PARAMETERS, orient="row")

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        """Read back the model that `to_table` wrote."""
        parts: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
        for part, subject, term, value in table.select(PARAMETERS.names()).iter_rows():
            parts[part][int(subject) if part == "leagues" else subject][term] = value
        pairs = int(parts.pop("training_pairs")["all"]["count"])
        found = {part: dict(subjects) for part, subjects in parts.items()}
        its = [part for part in found if part.startswith(PLAYING_TIME)]
        playing_time = PlayingTime(**{p.removeprefix(PLAYING_TIME): found.pop(p) for p in its})
        return cls(**found, playing_time=playing_time, training_pairs=pairs)


def _looking_ahead(rows: pl.DataFrame, rest_of_season: bool) -> pl.DataFrame:
    """Set each row's `park`, and the league's `level_NAME`, to those of the time to be forecast."""
    when, years = ("rest", 0) if rest_of_season else ("next", 1)
    return rows.with_columns(
        *(pl.col(f"league_{when}_{name}").alias(f"level_{name}") for name in TARGETS),
        park=teams.park(pl.col("season") + years),
    )


def _pairs(known: pl.DataFrame, regulars: pl.DataFrame) -> pl.DataFrame:
    """Join each season's features to the next season's targets, if he was a regular in it."""
    following = regulars.select(
        "pitcher_id",
        pl.col("season") - 1,
        *(_mean(parts).alias(f"next_{name}") for name, parts in TARGETS.items()),
        *(f"actual_{name}" for name in FORECASTS),
        pl.col("raw_era", "batters", "workload").name.prefix("next_"),
        next_start_rate=per(pl.col("games_started"), IP),
        next_length=pl.col("league_outs") / pl.col("league_outs").max(),
        weight=pl.col("outs") / 3,
    )
    return known.drop(f"actual_{name}" for name in FORECASTS).join(
        following, on=f.KEY, maintain_order="left"
    )


def _mean(names: tuple[str, ...]) -> pl.Expr:
    """Average the known values. `mean_horizontal` would add in an order that follows threads."""
    return pl.concat_list(names).list.mean()
