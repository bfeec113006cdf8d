"""Store a user's depth chart, beside the season whose forecasts it changes."""

from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from deception_assets.catalog.lines import depth_chart
from deception_assets.forecast.columns import DEPTH_CHART
from deception_assets.forecast.teams import as_in_season
from deception_assets.store.folder import Store


def read_charts(
    paths: Sequence[Path], season: int, pitchers: pl.DataFrame, on_note: Callable[[str], object]
) -> pl.DataFrame:
    """Combine the files' charts for `season`. A later file's values replace an earlier one's."""
    from deception_assets.sources.containers import tables_in
    from deception_assets.sources.depth_charts import is_depth_chart, parse_depth_chart

    chart = pl.DataFrame(schema=DEPTH_CHART)
    for path, batches in tables_in(paths, is_depth_chart, on_note):
        table = pl.concat(batches, how="vertical_relaxed")
        new = parse_depth_chart(table, path, season, pitchers, on_note)
        chart = _without_outdated(chart, new).update(new, on="pitcher_id", how="full")
    return chart.filter(pl.any_horizontal(pl.exclude("pitcher_id").is_not_null()))


def _without_outdated(chart: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Scale an earlier file's totals to a later one's innings, or drop them for its role."""
    later = new.select("pitcher_id", new_role="role", new_ip="ip")
    scale = (pl.col("new_ip") / pl.col("ip")).replace(float("inf"), None).fill_nan(None)
    same_role = pl.when(pl.col("new_role").is_null())
    return (
        chart.join(later, on="pitcher_id", how="left")
        .with_columns(
            same_role.then(pl.col("gs", "sv") * scale.fill_null(1)).name.keep(),
            same_role.then("ip"),
        )
        .select(DEPTH_CHART.names())
    )


def store_chart(store: Store, year: int, season: int, chart: pl.DataFrame) -> bool:
    """Make `chart` that of `season` in `year`'s forecasts, and say whether that is a change."""
    rows = chart.with_columns(season=season, team=as_in_season(pl.col("team"), year))
    with store.lock("mlb", depth_chart.name, str(year)):
        others = store.read("mlb", depth_chart, str(year)).filter(pl.col("season") != season)
        both = pl.concat([others.collect(), rows], how="diagonal_relaxed")
        return store.put("mlb", depth_chart, str(year), both)
