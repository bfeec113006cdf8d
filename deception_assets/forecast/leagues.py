"""Each season's league averages, which every measure is taken against."""

from collections.abc import Iterable

import polars as pl

from deception_assets.forecast.estimators import weighted_mean

Leagues = dict[int, dict[str, float]]

# Tables often leave out the shortest seasons, so a league's level is read from the others.
REGULAR_SHARE = 0.1  # of the leader's innings
FEWEST_PITCHERS = 30  # so that a few pitchers' figures are never taken for their league's
# What a season's level counts for a year later; chosen on 2015-21. Runs and hits swing with the
# ball and the weather, and come back. Strikeouts and walks drift, so the latest season says most.
LEVEL_DECAY = {"era": 0.6, "hit_pct": 0.6, "k_pct": 0.2, "bb_pct": 0.2}
LEVEL_SEASONS = 3


def league_averages(lines: pl.DataFrame, measures: Iterable[str]) -> Leagues:
    """Return by season the regulars' mean of each measure, their `outs`, and the `most_outs`."""
    outs = pl.col("outs")
    weight = pl.when(outs >= REGULAR_SHARE * outs.max()).then(outs)

    def average(name: str) -> pl.Expr:
        enough = pl.col(name).count() >= FEWEST_PITCHERS
        return pl.when(enough).then(weighted_mean(pl.col(name), weight)).alias(name)

    seasons = (
        lines.filter("league_wide")
        .filter(outs.max().over("season") > 0)
        .group_by("season")
        .agg(
            *(average(name) for name in measures),
            outs=weight.sum(),
            most_outs=outs.max(),
            progress=pl.col("progress").first(),
        )
        # Lines that were counted from pitches have no ERA, and FIP is on its scale.
        .with_columns(era=pl.coalesce("era", "fip"))
    )
    return {
        row.pop("season"): {name: float(value) for name, value in row.items() if value is not None}
        for row in seasons.sort("season").iter_rows(named=True)
    }


def league_in(leagues: Leagues, season: int) -> dict[str, float]:
    """Return the league's averages in `season`, or else the last that are known.

    `next_NAME` is the level that forecasts start from: a mean of recent seasons, weighted by
    recency.
    """
    known = [year for year in sorted(leagues) if year <= season] or sorted(leagues)[:1]
    league = {name: value for year in known for name, value in leagues[year].items()}
    for name, decay in LEVEL_DECAY.items():
        years = [year for year in known if name in leagues[year]]
        weights = {
            year: decay ** (years[-1] - year) * leagues[year]["outs"]
            for year in years
            if years[-1] - year < LEVEL_SEASONS
        }
        if weights:
            total = sum(weight * leagues[year][name] for year, weight in weights.items())
            league[f"next_{name}"] = total / sum(weights.values())
    return league
