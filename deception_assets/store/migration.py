"""Bring a data folder of format 1, which releases 0.1.0 and 0.2.0 wrote, up to format 2.

Each step replaces whole files and does nothing the second time, so it can be cut short anywhere.
"""

import logging
import re
import shutil
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from deception_assets.levels import LEVELS, Level
from deception_assets.pitches.physics import check_physics
from deception_assets.pitches.schema import PITCH_ORDER, SAVANT_SCHEMA
from deception_assets.pitches.slipped import SLIP_COLUMNS, TELLTALES, put_back, slipped_rows
from deception_assets.store.declare import Source
from deception_assets.store.files import replace_file

if TYPE_CHECKING:
    from deception_assets.store.folder import Store

log = logging.getLogger(__name__)

ORIGINALS = "before-upgrade"
RAW = Source(name="raw_pitches", description="", group="", columns=[], key=[])
DAGSTER_YAML = "dagster/dagster.yaml"
OLD_EVENT_LOG = b"deception_assets.graph.event_log"
EVENT_LOG_KEY = re.compile(rb"^event_log_storage:.*\n?(?:[ \t].*\n?)*", re.MULTILINE)


def migrate(store: "Store") -> None:
    """Do every step. The caller holds the folder's lock, and records the new format afterwards."""
    if names_old_event_log(store.root):
        # Dagster's own class reads the same databases, in the same place. The key is cut out as
        # text, so that the user's comments stay.
        path = store.root / DAGSTER_YAML
        replace_file(path, EVENT_LOG_KEY.sub(b"", path.read_bytes()))
    for level in LEVELS:
        _move_leaderboards(store.root / level)
        for day in store.partitions(level, RAW):
            _mend_slipped_columns(store, level, day)
        for month, days in groupby(store.partitions(level, RAW), lambda day: day[:7]):
            _mend_measurements(store, level, month, list(days))


def names_old_event_log(root: Path) -> bool:
    """Say whether the folder's Dagster settings name a class that this package no longer has."""
    path = root / DAGSTER_YAML
    return path.is_file() and OLD_EVENT_LOG in path.read_bytes()


def _move_leaderboards(folder: Path) -> None:
    """Release 0.1.0 kept them under another name. Once moved, they are stale like any table."""
    old, new = folder / "pitcher_summaries", folder / "leaderboard"
    if old.exists():
        shutil.rmtree(new / "latest", ignore_errors=True)
        new.mkdir(exist_ok=True)
        for season in old.glob("[0-9]" * 4):
            if not (new / season.name).exists():  # or that season has been built since
                season.rename(new / season.name)
        shutil.rmtree(old)


def _mend_slipped_columns(store: "Store", level: Level, day: str) -> None:
    """Release 0.1.0 stored them as it found them. A damaged date is left for `verify` to name."""
    if not (manifest := store.manifest(level, RAW, day)):
        return
    path = store.folder(level, RAW, day) / manifest.files["all"].name
    stored = pl.scan_parquet(path, glob=False, schema=SAVANT_SCHEMA, missing_columns="insert")
    try:
        telltales = stored.select("game_pk", *TELLTALES, *TELLTALES.values()).collect()
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        if store.damage(level, RAW, day):
            return
        raise
    slipped = slipped_rows(telltales, telltales["game_pk"])
    if slipped.any() and not store.damage(level, RAW, day):
        rows = stored.collect()
        numbers = rows.with_columns(v119=None).select(SLIP_COLUMNS).cast(pl.Float64)
        mended = rows.with_columns(put_back(numbers, slipped)).cast(SAVANT_SCHEMA)
        store.write(level, RAW, day, [("all", mended)], manifest)


def _mend_measurements(store: "Store", level: Level, month: str, days: list[str]) -> None:
    """Earlier releases believed any unit, sign or hand. Each changed date is first copied aside."""
    manifests = {day: store.manifest(level, RAW, day) for day in days}
    stored, imported = {}, []
    for day, manifest in manifests.items():
        if manifest and not store.damage(level, RAW, day):
            path = store.folder(level, RAW, day) / manifest.files["all"].name
            rows = pl.scan_parquet(path, glob=False, schema=SAVANT_SCHEMA, missing_columns="insert")
            stored[day] = manifest, path, rows
            types = manifest.notes.get("game_types", {}).values()
            downloaded = [game for games in types for game in games.get("downloaded", [])]
            imported.append(rows.filter(~pl.col("game_pk").is_in(downloaded)))
    if not imported:
        return
    mended, notes = check_physics(pl.concat(imported), f"Stored {level} {month}", refuse=False)
    if not notes:
        return
    originals, changed = store.root / ORIGINALS, mended.collect()
    for day, (manifest, path, scan) in stored.items():
        old = scan.collect()
        new = old.update(changed, on=PITCH_ORDER, include_nulls=True, maintain_order="left")
        if not new.equals(old):
            originals.mkdir(exist_ok=True)
            if not (copy := originals / f"{level}-{day}.parquet").exists():
                replace_file(copy, path.read_bytes())
            store.write(level, RAW, day, [("all", new)], manifest)
    log.warning(" ".join([*notes, f"The dates as they were are kept in {originals}."]))
