"""One job a level builds a season."""

from typing import Any

import dagster as dg

from deception_assets import catalog
from deception_assets.graph.partitions import key
from deception_assets.levels import Level


def season_job_name(level: Level) -> str:
    return f"{level}_season"


def season_job(level: Level) -> Any:
    return dg.define_asset_job(
        season_job_name(level),
        selection=[key(level, artifact) for artifact in catalog.artifacts()],
        description="Download what a season lacks, then build whatever is missing or stale.",
    )


def downloads_config(**options: bool | str) -> dict[str, Any]:
    return {"resources": {"downloads": {"config": options}}}
