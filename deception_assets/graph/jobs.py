"""The jobs that build a season, with downloads and without."""

from collections.abc import Iterable
from typing import Any

import dagster as dg

from deception_assets import catalog
from deception_assets.graph.partitions import key
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact, Table


def season_job_name(level: Level) -> str:
    return f"{level}_season"


def refresh_job_name(level: Level) -> str:
    return f"{level}_refresh"


def is_offline(level: Level, name: str) -> bool:
    """Tell whether a job never downloads. Its name decides that, as a launch can change config."""
    return name in (f"{level}_score_stored", refresh_job_name(level))


def tables_of_job(level: Level, name: str) -> list[Artifact]:
    """Return what a job builds. A season's jobs leave out the tables that are built on request."""
    usual = name in (season_job_name(level), f"{level}_score_stored")
    return catalog.usual(level) if usual else catalog.artifacts(level)


def asset_job(level: Level, name: str, tables: Iterable[Table], about: str | None = None) -> Any:
    """Define a job that plans no check, though its steps run them all.

    A planned check costs two more events, and reads "Skipped" if its table is.
    """
    assets = dg.AssetSelection.assets(*(key(level, table) for table in tables))
    return dg.define_asset_job(name, assets.without_checks(), description=about)


def level_jobs(level: Level) -> dict[str, Any]:
    descriptions = {
        season_job_name(level): "Download what a season lacks, then build what is out of date.",
        f"{level}_score_stored": "Score the stored dates of a season, and download nothing.",
        f"{level}_compare_models": "Build a season, with the tables that come only on request, "
        "such as its scores by the model that is not in use.",
        refresh_job_name(level): "The sensor's rebuild of stale tables. It downloads nothing.",
    }
    return {
        name: asset_job(level, name, tables_of_job(level, name), text)
        for name, text in descriptions.items()
    }


def downloads_config(**options: bool | str) -> dict[str, Any]:
    return {"resources": {"downloads": {"config": options}}}
