"""The jobs that build a season, with downloads and without."""

from collections.abc import Iterable
from typing import Any

import dagster as dg

from deception_assets import catalog
from deception_assets.graph.partitions import key
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact


def season_job_name(level: Level) -> str:
    return f"{level}_season"


def stored_job_name(level: Level) -> str:
    """Name the job that never downloads. Its name decides that, as a launch can change config."""
    return f"{level}_score_stored"


def everything_job_name(level: Level) -> str:
    return f"{level}_compare_models"


def tables_of_job(level: Level, name: str) -> list[Artifact]:
    """Return what a job builds. Only one has the tables that are built on request."""
    return catalog.artifacts(level) if name == everything_job_name(level) else catalog.usual(level)


def job_name_for(level: Level, artifacts: Iterable[Artifact]) -> str:
    """Return the name of the smallest job that has all of these tables."""
    usual = season_job_name(level)
    return (
        usual if set(artifacts) <= set(tables_of_job(level, usual)) else everything_job_name(level)
    )


def level_jobs(level: Level) -> list[Any]:
    descriptions = {
        season_job_name(level): "Download what a season lacks, then build what is out of date.",
        stored_job_name(level): "Score the stored dates of a season, and download nothing.",
        everything_job_name(level): "Build a season, with the tables that come only on request, "
        "such as its scores by the model that is not in use.",
    }
    return [
        dg.define_asset_job(
            name, [key(level, table) for table in tables_of_job(level, name)], description=text
        )
        for name, text in descriptions.items()
    ]


def downloads_config(**options: bool | str) -> dict[str, Any]:
    return {"resources": {"downloads": {"config": options}}}
