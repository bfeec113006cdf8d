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
# The share of a season that the earlier ones are worth beside it, as it opens. Strikeouts and walks
# show their new level within weeks.
LEVEL_PRIOR = {"era": 0.4, "hit_pct": 0.4, "k_pct": 0.1, "bb_pct": 0.1}
# Every April has more walks and fewer hits than the summer after it. This is the gap on Opening
# Day, from 2021-25, and it closes as the season is played.
SPRING = {"bb_pct": 0.0065, "hit_pct": -0.009}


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

    `next_NAME` is the level that next season's forecasts start from, and `rest_NAME` is that of
    the rest of this season.
    """
    known = [year for year in sorted(leagues) if year <= season] or sorted(leagues)[:1]
    league = {name: value for year in known for name, value in leagues[year].items()}
    for name in LEVEL_DECAY:
        if seasons := {year: leagues[year] for year in known if name in leagues[year]}:
            league[f"next_{name}"], league[f"rest_{name}"] = _levels(seasons, name)
    return league


def _levels(seasons: Leagues, name: str) -> tuple[float, float]:
    """Return the levels of next season and of the rest of the last of `seasons`.

    A season under way is first carried to its end: spring's bias is taken out, and it is blended
    with what the earlier seasons foretold.
    """
    last = max(seasons)
    progress = max(seasons[last].get("progress", 1), 0.01)
    spring = SPRING.get(name, 0) * (1 - progress)  # the season so far, less the rest of it
    level = seasons[last][name] - spring * (1 - progress)
    earlier = {year: averages for year, averages in seasons.items() if year < last}
    if earlier and progress < 1:
        prior = LEVEL_PRIOR[name] * (1 - progress)
        level = (progress * level + prior * _recent_mean(earlier, name)) / (progress + prior)
    whole = {name: level, "outs": seasons[last]["outs"] / progress}
    return _recent_mean(earlier | {last: whole}, name), level - spring * progress


def _recent_mean(seasons: Leagues, name: str) -> float:
    last = max(seasons)
    weights = {
        year: LEVEL_DECAY[name] ** (last - year) * averages["outs"]
        for year, averages in seasons.items()
        if last - year < LEVEL_SEASONS
    }
    total = sum(weight * seasons[year][name] for year, weight in weights.items())
    return total / sum(weights.values())
