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
    """It is offline by its name, since a launch can replace a job's config."""
    return f"{level}_score_stored"


def job_name_for(level: Level, artifacts: Iterable[Artifact]) -> str:
    """The first job that has all of these."""
    is_usual = not any(artifact.on_request for artifact in artifacts)
    return season_job_name(level) if is_usual else f"{level}_compare_models"


def level_jobs(level: Level) -> list[Any]:
    usual, everything = catalog.usual(level), catalog.artifacts(level)

    def job(name: str, artifacts: list[Artifact], description: str) -> Any:
        keys = [key(level, artifact) for artifact in artifacts]
        return dg.define_asset_job(name, keys, description=description)

    return [
        job(
            season_job_name(level),
            usual,
            "Download what a season lacks, then build whatever is missing or stale.",
        ),
        job(
            stored_job_name(level),
            usual,
            "Score the dates of a season that are stored, and download nothing.",
        ),
        job(
            job_name_for(level, everything),
            everything,
            "Build a season, and also score it with the model that is not in use.",
        ),
    ]


def downloads_config(**options: bool | str) -> dict[str, Any]:
    return {"resources": {"downloads": {"config": options}}}
