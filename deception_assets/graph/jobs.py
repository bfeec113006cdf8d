"""The jobs that build a season, with downloads and without."""

from typing import Any

import dagster as dg

from deception_assets import catalog
from deception_assets.graph.partitions import key
from deception_assets.levels import Level


def season_job_name(level: Level) -> str:
    return f"{level}_season"


def stored_job_name(level: Level) -> str:
    """It is offline by its name, since a launch can replace a job's config."""
    return f"{level}_score_stored"


def level_jobs(level: Level) -> list[Any]:
    everything = [key(level, artifact) for artifact in catalog.artifacts(level)]
    return [
        dg.define_asset_job(
            season_job_name(level),
            everything,
            description="Download what a season lacks, then build whatever is missing or stale.",
        ),
        dg.define_asset_job(
            stored_job_name(level),
            everything,
            description="Score the dates of a season that are stored, and download nothing.",
        ),
    ]


def downloads_config(**options: bool | str) -> dict[str, Any]:
    return {"resources": {"downloads": {"config": options}}}
