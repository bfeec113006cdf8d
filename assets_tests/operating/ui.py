"""Do what the UI's buttons and its daemon do, and ask Dagster what the UI would show."""

from functools import cached_property

import dagster as dg

from deception_assets import catalog
from deception_assets.graph.defs import build_defs
from deception_assets.graph.jobs import downloads_config
from deception_assets.graph.partitions import partitions_of
from deception_assets.graph.status import QUIET

COLOURS = {"MATERIALIZED": "green", "FAILED": "red"}


def key(name):
    return dg.AssetKey(["mlb", name])


class Ui:
    def __init__(self, instance):
        self.instance, self.cursor = instance, None

    @cached_property
    def defs(self):
        return build_defs(["mlb"])

    def run(self, season, *names, job="mlb_season", **options):
        return self.defs.resolve_job_def(job).execute_in_process(
            downloads_config(**options) | QUIET,
            self.instance,
            partition_key=str(season),
            asset_selection=list(map(key, names)) or None,
            raise_on_error=False,
        )

    def backfill(self, first, last, **options):
        ends = {"start": first, "end": last}
        return dg.materialize(
            [self.defs.resolve_assets_def(key("raw_pitches"))],
            downloads_config(**options) | QUIET,
            self.instance,
            raise_on_error=False,
            tags={f"dagster/asset_partition_range_{end}": day for end, day in ends.items()},
        )

    def tick(self):
        repository = self.defs.get_repository_def()
        context = dg.build_sensor_context(self.instance, self.cursor, repository_def=repository)
        result = repository.get_sensor_def("mlb_rebuild_stale").evaluate_tick(context)
        self.cursor = result.cursor
        return result

    def requests(self):
        """By season, the tables that the sensor asks for. One tick may go to showing them."""
        return {
            request.partition_key: {asset.path[1] for asset in request.asset_selection}
            for request in self.tick().run_requests or self.tick().run_requests
        }

    def colours(self, name):
        """Of each partition that is not missing."""
        partitions = partitions_of("mlb", catalog.find(name))
        among = [f"2024-03-{day}" for day in range(10, 32)] if name == "raw_pitches" else None
        among = among or partitions.get_partition_keys()
        found = self.instance.get_status_by_partition(key(name), among, partitions) or {}
        return {partition: COLOURS[status.name] for partition, status in found.items() if status}

    def note(self, name):
        return (
            self.instance.fetch_observations(key(name), 1).records[0].asset_observation.description
        )

    def results(self, name, check="fresh"):
        """By season, the last result of a check."""
        check = dg.AssetCheckKey(key(name), check)
        history = self.instance.event_log_storage.get_asset_check_execution_history(check, 50)
        return {record.partition: record.evaluation for record in reversed(history)}
