"""Keep each partition's colour true: green means stored, whole and fresh."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import dagster as dg

from deception_assets.catalog.raw import raw_pitches
from deception_assets.graph import checks
from deception_assets.graph.instance import alive
from deception_assets.graph.metadata import stored_event
from deception_assets.graph.partitions import key, partitions_of
from deception_assets.levels import Level
from deception_assets.sources.backlog import failed_dates, playing_days, today
from deception_assets.sources.raw_dates import RawDates
from deception_assets.store.declare import Request, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan

GREEN, RED = "MATERIALIZED", "FAILED"
LISTED = 10  # dates that a failed run names
RETRY = (
    "To download these dates again, open raw_pitches and press Materialize. Choose "
    '"Show all partitions", and then "Failed".'
)
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@dataclass(frozen=True)
class Statuses:
    """One level's partitions as the UI shows them. `emit` records an event, in a run or not."""

    instance: dg.DagsterInstance
    store: Store
    level: Level
    emit: Callable[[Any], object]
    _reported: set[tuple[Source, str]] = field(default_factory=set)

    def shown(self, table: Table, colour: str, among: Sequence[str]) -> set[str]:
        partitions = partitions_of(self.level, table)
        asset = key(self.level, table)
        found = self.instance.get_status_by_partition(asset, among, partitions) if among else None
        return {name for name, status in (found or {}).items() if status and status.name == colour}

    def fault(self, source: Source, partition: str) -> str | None:
        """Say why a stored partition is damaged or incomplete, or return None if it is whole."""
        if problem := self.store.damage(self.level, source, partition):
            return problem
        raw = RawDates(self.store, self.level, source)
        return raw.shortfall(date.fromisoformat(partition)) if source.daily else None

    def note(self, table: Table, partition: str, why: str) -> None:
        """Say why a partition was not materialized."""
        asset = key(self.level, table)
        self.emit(dg.AssetObservation(asset, why, partition=partition, metadata={"why": why}))

    def stored(self, source: Source, partition: str) -> None:
        """Show a partition that was just downloaded or imported."""
        self._reported.add((source, partition))
        if fault := self.fault(source, partition):
            self.note(source, partition, f"{partition} is stored, but {fault}.")
        else:
            self.emit(stored_event(self.store, self.level, source, partition))

    def catch_up(self, request: Request, source: Source, online: bool) -> None:
        """Bring the UI up to date on a request's partitions."""
        stored = self.store.partitions(self.level, source, str(request.season))
        if request.days is None:
            unshown = set(stored) - self.shown(source, GREEN, stored)
        else:  # a backfill counts only the events of its own run
            unshown = set(map(str, request.days)) & set(stored)
        for partition in sorted(unshown):
            if (source, partition) not in self._reported and not self.fault(source, partition):
                self.stored(source, partition)
        if source.daily and online:
            if request.days is None:  # a backfill's own run turns its dates red
                self.fail_dates(request.season)
            failed = failed_dates(self.store, self.level, request.season)
            days = request.days or playing_days(request.season)
            until = min(request.as_of or date.max, today())
            idle = sorted({str(day) for day in days if day < until} - {*stored, *failed})
            # These had no games. Outside a backfill, only a red one needs telling.
            for day in idle if request.days else sorted(self.shown(source, RED, idle)):
                self.emit(stored_event(self.store, self.level, source, day))

    def fail_dates(self, season: int | str = "", gone: Iterable[str] = ()) -> None:
        """Turn red the green dates that aren't whole, and those whose download failed."""
        stored = self.store.partitions(self.level, raw_pitches, str(season))
        faults = {day: fault for day in stored if (fault := self.fault(raw_pitches, day))}
        faults |= dict.fromkeys(gone, "its folder is gone")
        wrong = {day: faults[day] for day in self.shown(raw_pitches, GREEN, list(faults))}
        failed = failed_dates(self.store, self.level, season)
        for day in failed.keys() - self.shown(raw_pitches, RED, list(failed)):
            if day in faults or day not in stored:
                wrong[day] = failed[day]
        if wrong:
            reasons = " ".join(f"{day}: {why}." for day, why in sorted(wrong.items())[:LISTED])
            self.fail("dates_not_whole", sorted(wrong), {raw_pitches: reasons}, RETRY)

    def forget(self, plan: Plan, table: Table, wrong: Collection[str]) -> None:
        """Show these seasons as missing again. Dagster can only wipe all of an asset's events."""
        asset = key(self.level, table)
        seasons = partitions_of(self.level, table).get_partition_keys()
        right = sorted(self.shown(table, GREEN, seasons).difference(wrong))
        latest = (dg.AssetRecordsFilter(asset, asset_partitions=[season]) for season in right)
        kept = [self.instance.fetch_materializations(each, 1).records[0] for each in latest]
        self.instance.wipe_assets([asset])
        for season, record in zip(right, kept, strict=True):
            self.emit(record.asset_materialization)
            if isinstance(table, Source):  # it has no checks
                continue
            found = checks.outcomes(plan, Node(table, int(season)))
            for result in checks.evaluations(self.instance, asset, season, found):
                self.emit(result)

    def fail(
        self,
        name: str,
        partitions: Sequence[str],
        reasons: Mapping[Table, str],
        remedy: str,
        check: str | None = None,
    ) -> None:
        """Turn these partitions of these tables red, and fail one check of each.

        Dagster takes both only from a run, so this makes a run that does nothing else. The UI
        can't re-execute it, so it gives the `remedy`, and a link to the first table.
        """
        assets = {key(self.level, table): reason for table, reason in reasons.items()}
        only_these = dg.StaticPartitionsDefinition(partitions)
        specs = [
            dg.AssetCheckSpec(check, asset=a, partitions_def=only_these) for a in assets if check
        ]

        @dg.multi_asset(
            name=name,
            specs=[dg.AssetSpec(asset, partitions_def=only_these) for asset in assets],
            check_specs=specs,
        )
        def failing() -> Iterator[dg.AssetCheckResult]:
            for spec in specs:
                why = assets[spec.asset_key]
                yield dg.AssetCheckResult(
                    passed=False, asset_key=spec.asset_key, check_name=spec.name, description=why
                )
            said = [remedy, *(f"{table.name}: {why}" for table, why in reasons.items())]
            raise dg.Failure("\n".join(said), {"open": dg.MetadataValue.asset(next(iter(assets)))})

        job = dg.define_asset_job(f"{self.level}_{name}", [failing])
        tags = {"dagster/partition": partitions[0]}
        if len(partitions) > 1:
            ends = {"start": partitions[0], "end": partitions[-1]}
            tags = {f"dagster/asset_partition_range_{end}": day for end, day in ends.items()}
        self._run(dg.Definitions([failing], jobs=[job]).resolve_job_def(job.name), tags)

    def repeat(self, results: Sequence[Any]) -> None:
        """Record checks' results again. Outside a run, Dagster takes each only once."""

        @dg.op
        def report(context: dg.OpExecutionContext) -> None:
            for result in results:
                context.log_event(result)

        @dg.job(name=f"{self.level}_checks")
        def job() -> None:
            report()

        self._run(job, {})

    def _run(self, job: dg.JobDefinition, tags: dict[str, str]) -> None:
        with alive(self.store) as mark:
            job.execute_in_process(QUIET, self.instance, raise_on_error=False, tags=tags | mark)
