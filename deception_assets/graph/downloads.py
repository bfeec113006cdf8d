"""The resource that downloads for a run, and the way that every step fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import dagster as dg
from pydantic import Field

from deception_assets.errors import DeceptionError, InputError, explain
from deception_assets.graph.instance import alive, kept_open
from deception_assets.graph.status import Statuses
from deception_assets.sources.fetching import download
from deception_assets.store.declare import Request, Source
from deception_assets.store.folder import Store

NO_PARTITION = "Nothing was built. Launch it again, with a season or a date under Partition."


class Downloads(dg.ConfigurableResource):
    """What a run may download."""

    offline: bool = Field(default=False, description="Build from stored data alone.")
    refetch: bool = Field(default=False, description="Download stored dates again.")
    as_of: str | None = Field(
        default=None, description="Act as the nightly run of this YYYY-MM-DD date."
    )

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["Downloads"]:
        """Every run has this resource from its first step to its last, so it marks it alive."""
        store, run_id = Store(), context.run.run_id if context.run else ""
        # The launchpad allows such a run, and Dagster would fail before its step could say why.
        if context.run and _lacks_partition(context.run):
            raise dg.Failure(NO_PARTITION)
        with alive(store, run_id), kept_open(context.instance, run_id):
            yield self

    def fetch(
        self, ui: Statuses, source: Source, season: int, days: list[date] | None = None
    ) -> None:
        """Download unless offline, and show what is stored. Raises if the download failed."""
        try:
            as_of = date.fromisoformat(self.as_of) if self.as_of else None
        except ValueError:
            raise InputError(f"as_of must be a date as YYYY-MM-DD, not {self.as_of}.") from None
        request = Request(ui.store, ui.level, season, self.refetch, as_of, days)
        online = not self.offline and not ui.store.simulated
        failures = download(request, [source] if online else (), lambda new: ui.stored(*new[1:]))
        ui.catch_up(request, source, online)
        for failure in failures:
            raise failure


def _lacks_partition(run: dg.DagsterRun) -> bool:
    """Tell whether a run names no season or date. One that only runs checks needs none."""
    named = {"dagster/partition", "dagster/asset_partition_range_start"} & run.tags.keys()
    return not named and bool(run.asset_selection or not run.asset_check_selection)


@contextmanager
def working(log: logging.Logger) -> Iterator[Store]:
    """Yield the data folder, and show an expected failure in the UI as its plain message."""
    try:
        yield Store()
    except (DeceptionError, OSError) as error:
        log.error(explain(error))  # Dagster puts a stack trace under the failure itself
        exit_code = getattr(error, "exit_code", 1)
        raise dg.Failure(explain(error), metadata={"exit_code": exit_code}) from None
