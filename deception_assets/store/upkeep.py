"""Find what is damaged, and clear away what killed runs left behind."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress

from filelock import Timeout

from deception_assets.levels import Level
from deception_assets.store.declare import Artifact, Table
from deception_assets.store.files import DRAFT, discard
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.site import site_folder
from deception_assets.store.staleness import UNPUBLISHED, Plan


def problems(plan: Plan, table: Table) -> Iterator[tuple[str, str]]:
    """Yield each partition that doesn't match its manifest, and what is wrong with it.

    A stale site is left to `status`, since an earlier release may have unpacked it differently.
    """
    store, level = plan.store, plan.level
    is_site = isinstance(table, Artifact) and table.is_site
    for partition in store.partitions(level, table):
        if problem := store.damage(level, table, partition):
            yield partition, problem
        elif is_site and plan.reasons(Node(table, int(partition))) == [UNPUBLISHED]:
            yield partition, f"{site_folder(store, level, partition)} is missing or altered"


def lost_dates(store: Store, level: Level, raw: Table, artifacts: Iterable[Artifact]) -> list[str]:
    """Return the dates that tables were built from, and whose folders are no longer there."""
    daily = (artifact for artifact in artifacts if not artifact.monthly)
    manifests = (m for artifact in daily for m in store.manifests(level, artifact).values())
    used = {day for manifest in manifests for day in manifest.dates}
    return sorted(used.difference(store.partitions(level, raw)))


def tidy(store: Store, level: Level, tables: Iterable[Table]) -> None:
    """Remove drafts, and files that no manifest names. What a live run holds is left to it."""
    for table in tables:
        drafts = (store.root / level / table.name).glob(f"*{DRAFT}")
        unfinished = [draft.name.removesuffix(DRAFT) for draft in drafts]
        littered = [p for p in store.partitions(level, table) if store.orphans(level, table, p)]
        for partition in unfinished + littered:
            with suppress(Timeout), store.lock(level, table.name, partition).acquire(timeout=0):
                shutil.rmtree(store.folder(level, table, partition + DRAFT), ignore_errors=True)
                for path in store.orphans(level, table, partition):
                    discard(path)
