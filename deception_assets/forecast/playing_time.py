"""Innings, starts, strikeouts, wins and saves.

Innings are a share of the most that anyone throws, by a logistic regression in which a missed
season counts as none. Every other total is a rate for each inning, so all follow when innings do.
"""

from dataclasses import dataclass, field
from typing import Self

import polars as pl

from deception_assets.forecast import usage
from deception_assets.forecast.bands import Bands, fit_bands, with_interval
from deception_assets.forecast.columns import TOTALS
from deception_assets.forecast.estimators import IP, per, weighted_mean
from deception_assets.forecast.linear import (
    Coefficients,
    Moments,
    fit_logit,
    fit_moments,
    fit_ridge,
    impute,
    linear,
    logistic,
    varies,
)
from deception_assets.forecast.pairs import FINISHED
from deception_assets.forecast.progress import SHORT_SEASON
from deception_assets.numerics import exact

# The most of each: innings in a season, and starts and saves for each inning.
CEILINGS = {"innings": 210, "start_rate": 0.25, "save_rate": 0.75}
PENALTY = 10  # on 2016-21, anything from 1 to 10 did as well
FEWEST_SEASONS = 200  # of pitchers, to learn from
LONG_START = 6  # innings; whoever starts this often or more is wholly a starter
USUAL_INNINGS = 60  # a season of this many counts as one in the regressions of rates
STRIKEOUT_RATE = pl.col("batters_an_inning") * pl.col("k_pct_forecast")
WIN_INPUTS = ("starting", "era_against_league", "era_in_starts", "save_rate", "club_wins")
# With too little to learn from: the slopes on these inputs in MLB's 2015-21.
USUAL_COEFFICIENTS = {
    "innings": {"intercept": -2.53, "ip_0": 0.0189},
    "start_rate": {"intercept": -1.99, "starts_of_late": 2.97},
    "save_rate": {"intercept": -3.06, "root_saves": 0.54, "starts_of_late": -3.07},
    "strikeouts": {"kept": 0.985},
    "win_rate": {"intercept": 0.058, "era_against_league": -0.011},
}


def starting(start_rate: pl.Expr) -> pl.Expr:
    """Return how far he is a starter, from 0 to 1, given his starts for each inning."""
    return (LONG_START * start_rate).clip(0, 1)


@dataclass
class PlayingTime:
    """The regressions behind the totals. Its rows come from `usage.with_usage`."""

    inputs: Moments = field(default_factory=dict)
    coefficients: dict[str, Coefficients] = field(default_factory=USUAL_COEFFICIENTS.copy)
    clubs: dict[str, dict[str, float]] = field(default_factory=dict)  # by measure, then club
    bands: Bands = field(default_factory=dict)

    def fit(self, known: pl.DataFrame, lines: pl.DataFrame) -> Self:
        """Learn from the rows of `known` whose next season is finished, and whole, in `lines`."""
        whole = lines.filter(FINISHED, "league_wide")
        club_wins = _club_wins(whole)
        latest = club_wins.filter(pl.col("season") == whole["season"].max())
        if latest.height:
            self.clubs = {"wins": dict(latest.select("team", "club_wins").rows())}
        whole = whole.filter(pl.col("season") != SHORT_SEASON)
        rows = usage.with_counts(known, whole, -1, "_next").drop_nulls("ip_next")
        if rows.height < FEWEST_SEASONS:
            return self
        names = [n for n in usage.INPUTS if rows[n].count() >= FEWEST_SEASONS and varies(rows[n])]
        self.inputs = fit_moments(rows, names)
        derived = [n for n, term in usage.DERIVED.items() if {*term.meta.root_names()} <= {*names}]
        innings = pl.col("ip_next")
        train = self._imputed(rows).with_columns(
            innings=innings,
            start_rate=per(pl.col("games_started_next"), innings),
            save_rate=pl.when(rows["saves_0"].is_not_null()).then(
                per(pl.col("saves_next"), innings)
            ),
            win_rate=per(pl.col("wins_next"), innings),
        )
        for name, ceiling in CEILINGS.items():
            weight = pl.lit(1.0) if name == "innings" else innings / USUAL_INNINGS
            shares = train.with_columns(share=pl.col(name) / ceiling, weight=weight)
            if shares["share"].count() >= FEWEST_SEASONS:
                self.coefficients[name] = fit_logit(
                    shares, [*names, *derived], "share", "weight", PENALTY
                )
        rows = self.predict(rows).join(club_wins, ["season", "team"], "left", maintain_order="left")
        if train["win_rate"].count() >= FEWEST_SEASONS:
            wins = _with_win_inputs(rows, pl.col("club_wins")).with_columns(train["win_rate"])
            self.coefficients["win_rate"] = fit_ridge(wins, WIN_INPUTS, "win_rate", "ip_next", 1000)
        self._fit_strikeouts(rows, known)
        self.bands = fit_bands(self.with_totals(rows))
        return self

    def _fit_strikeouts(self, rows: pl.DataFrame, known: pl.DataFrame) -> None:
        """Learn how far strikeouts fall short of K%, which is for a pitcher who keeps his place."""
        leagues = known.group_by(pl.col("season") - 1).agg(came=pl.first("league_k_pct"))
        foreseen = pl.col("ip_next") * STRIKEOUT_RATE * pl.col("came") / pl.col("level_k_pct")
        pairs = rows.join(leagues, on="season").select("strikeouts_next", foreseen=foreseen)
        pairs = pairs.fill_nan(None).drop_nulls()
        if pairs.height >= FEWEST_SEASONS and pairs["foreseen"].sum():
            came, expected = pairs.select(map(exact.total, pairs.columns)).row(0)
            self.coefficients["strikeouts"] = {"kept": came / expected}

    def predict(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add a full season's `innings`, and the `start_rate` and `save_rate` of each inning.

        Starts and saves go with a role, which only his own can show, so without them they are null.
        """
        rates = self._imputed(rows).select(
            (ceiling * logistic(linear(self.coefficients[name]))).alias(name)
            for name, ceiling in CEILINGS.items()
        )
        return rows.with_columns(rates).with_columns(
            pl.when(pl.col("games_started_0").is_not_null()).then("start_rate"),
            pl.when(pl.col("saves_0").is_not_null()).then("save_rate"),
        )

    def with_totals(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add a full season's forecast of each of `TOTALS`, to rows that have their rates."""
        club_wins = pl.col("team").replace_strict(
            self.clubs.get("wins", {}), default=0.0, return_dtype=pl.Float64
        )
        innings, win_rate = pl.col("innings"), linear(self.coefficients["win_rate"]).clip(0)
        wins = _with_win_inputs(rows, club_wins).select(innings * win_rate).to_series()
        return rows.with_columns(
            starting=starting(pl.col("start_rate")),
            ip_forecast=innings,
            gs_forecast=innings * pl.col("start_rate"),
            so_forecast=innings * STRIKEOUT_RATE * self.coefficients["strikeouts"]["kept"],
            w_forecast=wins,
            sv_forecast=innings * pl.col("save_rate"),
        )

    def with_intervals(self, rows: pl.DataFrame, season_share: pl.Expr) -> pl.DataFrame:
        """Cut a full season's totals to `season_share` of one, and add their 80% intervals."""
        for name in TOTALS:
            rows = with_interval(rows, self.bands, name, season_share)
        return rows

    def _imputed(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = impute(rows, self.inputs).with_columns(usage.GOOD_ENOUGH)
        return rows.with_columns(**usage.DERIVED)


def _with_win_inputs(rows: pl.DataFrame, club_wins: pl.Expr) -> pl.DataFrame:
    era = (pl.col("era_forecast") - pl.col("level_era")).fill_null(0)
    starts = starting(pl.col("start_rate")).fill_null(0.5)
    return rows.with_columns(
        pl.col("save_rate").fill_null(0),
        starting=starts,
        era_against_league=era,
        era_in_starts=era * starts,
        club_wins=club_wins.fill_null(0),
    )


def _club_wins(lines: pl.DataFrame) -> pl.DataFrame:
    """Return each club's wins for each inning, less the league's, by season."""
    rate = weighted_mean(per(pl.col("wins"), IP), IP)
    rows = lines.filter(pl.col("n_teams").fill_null(1) == 1).drop_nulls(["team", "wins"])
    clubs = rows.group_by("season", "team").agg(club_wins=rate)
    leagues = rows.group_by("season").agg(league=rate)
    against = pl.col("club_wins") - pl.col("league")
    return clubs.join(leagues, on="season").select("season", "team", against).drop_nulls()
