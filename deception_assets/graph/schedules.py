"""The nightly run of each level."""

from collections.abc import Iterator

import dagster as dg

from deception_assets.catalog.raw import raw_pitches
from deception_assets.graph.jobs import downloads_config, season_job_name
from deception_assets.levels import Level
from deception_assets.sources.backlog import TIME_ZONE
from deception_assets.store.folder import Store


def nightly_schedule(level: Level) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=f"{level}_nightly",
        job_name=season_job_name(level),
        cron_schedule="0 12 * * *",  # Savant may not have last night's games before then
        execution_timezone=TIME_ZONE,
        default_status=dg.DefaultScheduleStatus.STOPPED,  # it contacts MLB, so its user starts it
        description="Download yesterday, the last ten days again and whatever was missed, "
        "then build what that made stale.",
    )
    def nightly(
        context: dg.ScheduleEvaluationContext,
    ) -> Iterator[dg.RunRequest | dg.SkipReason]:
        from deception_assets.sources.downloads import nightly_seasons

        day = context.scheduled_execution_time.date()
        seasons = nightly_seasons(Store(), level, raw_pitches, day)
        if not seasons:
            yield dg.SkipReason(f"No {level} season is under way.")
        for season in map(str, seasons):
            config = downloads_config(as_of=str(day))
            yield dg.RunRequest(run_key=f"{day} {season}", partition_key=season, run_config=config)

    return nightly
