"""Unpack the site into a folder: the user's own, or `LEVEL/site/SEASON/` in the data folder.

The seasons in the data folder are joined into one site by the index in `all-seasons/`.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from deception_assets.errors import InputError
from deception_assets.levels import LEVELS, Level
from deception_assets.store import site_index
from deception_assets.store.declare import Table
from deception_assets.store.files import replace_file, replacing, retry_while_open, scratch_file
from deception_assets.store.folder import Store
from deception_assets.store.hashes import first_damaged, sha256
from deception_assets.store.manifest import Manifest

# Lists what was written to a folder, with the hashes that each file may have.
RECORD = ".deception-site.json"
VERSION = ".version"  # a file of the stored site: the hash of the table that it came from
SHARED = "all-seasons"
LEAVES_FOLDER = re.compile(r"^[/\\]|:|(^|[/\\])\.\.([/\\]|$)")  # from a root, a drive or a parent
Record = dict[str, list[str]]


def site_folder(store: Store, level: Level, season: int | str) -> Path:
    return store.root / level / "site" / str(season)


def is_published(folder: Path, manifest: Manifest) -> bool:
    with suppress(FileNotFoundError, InputError):
        hashes = {name: "".join(hashes) for name, hashes in _read_record(folder).items()}
        current = hashes.get(VERSION) == hashlib.sha256(manifest.output_hash.encode()).hexdigest()
        shared = folder.parents[2] / SHARED
        joined = all((shared / name).exists() for name in (site_index.INDEX, site_index.HOME_PAGE))
        return current and joined and not first_damaged(folder, hashes)
    return False


def published_file(folder: Path, name: str) -> bytes | None:
    """Return a file of the site in `folder`. A name that its record doesn't list gives None."""
    with suppress(FileNotFoundError):
        return (folder / name).read_bytes() if name in _read_record(folder) else None
    return None


def unpack(store: Store, level: Level, table: Table, partition: str) -> None:
    """Bring a season's site up to date, file by file. The caller holds the table's lock."""
    folder = site_folder(store, level, partition)
    manifest = store.manifest(level, table, partition)
    if manifest and not is_published(folder, manifest):
        files = dict(store.scan(level, table, {partition: manifest}).collect().iter_rows())
        files |= site_index.pointer(f"../../../{SHARED}/")
        try:
            publish(files, folder)
        except InputError:  # this folder is ours, so whatever was altered in it is replaced
            retry_while_open(shutil.rmtree)(folder)
            publish(files, folder)
        # The version goes last, so that a run that is cut short leaves the site unpublished.
        _join(store)
        publish(files | {VERSION: manifest.output_hash.encode()}, folder)


def _join(store: Store) -> None:
    """Rewrite the shared index from each unpacked season's own."""
    with store.lock(SHARED):
        own = {}
        for level in LEVELS:
            for path in site_folder(store, level, "").glob(f"*/{site_index.INDEX}"):
                # A season that is being replaced, or is damaged, joins when it is unpacked again.
                with suppress(FileNotFoundError, InputError):
                    if _hash(path) in _read_record(path.parent).get(path.name, ()):
                        own[f"../{level}/site/{path.parent.name}/"] = path.read_bytes()
        (store.root / SHARED).mkdir(exist_ok=True)
        for name, content in site_index.shared_index(own).items():
            replace_file(store.root / SHARED / name, content)


def publish(files: Mapping[str, bytes], folder: Path, keep: str | None = None) -> None:
    """Write `files` into `folder`, and remove the other files that earlier calls wrote there.

    Files in a subfolder named `keep` are not removed.
    A file that this function didn't write, or that was edited since, is never touched.
    """
    record = _read_record(folder)
    new = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    found = {name: _hash(folder / name) for name in record | new}
    ours = {
        name for name, was in found.items() if was in (*record.get(name, ()), new.get(name, ""))
    }
    if taken := sorted(name for name in new if found[name] and name not in ours):
        raise InputError(
            f"{folder / taken[0]} was not written by `deception report`, or was edited since, so "
            "nothing was changed. Move it away, or choose another --out."
        )
    for parent in {(folder / name).parent for name in files}:
        parent.mkdir(parents=True, exist_ok=True)
    outdated = {name for name in ours - set(new) if Path(name).parent.name != keep}
    with scratch_file(folder) as draft:

        def write(name: str, content: bytes) -> None:
            with replacing(folder / name, draft):
                draft.write_bytes(content)

        def write_record(names: set[str], *versions: Mapping[str, str | None]) -> None:
            hashes = {n: sorted({v[n] or "" for v in versions if v.get(n)}) for n in sorted(names)}
            write(RECORD, json.dumps(hashes, indent=0).encode())

        # Old and new are both on record meanwhile, so a run that is cut short can be repeated.
        write_record(ours | set(new), found, new)
        for name, content in files.items():
            if found[name] != new[name]:
                write(name, content)
        for name in outdated:
            retry_while_open(os.unlink)(folder / name)
        write_record((ours - outdated) | set(new), found | new)


def _read_record(folder: Path) -> Record:
    path = folder / RECORD
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out must name a folder, and {folder} is a file.")
    try:
        record = TypeAdapter(Record).validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise InputError(f"{path} is damaged. Choose an empty folder for --out.") from None
    inside = (name for name in record if not LEAVES_FOLDER.search(name))
    return {name: record[name] for name in inside}


def _hash(path: Path) -> str | None:
    if path.is_symlink() or path.is_dir():
        return "not a plain file"
    return sha256(str(path)) if path.exists() else None
