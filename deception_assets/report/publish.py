"""Unpack the site into a folder that may hold other people's files."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from pydantic import TypeAdapter, ValidationError

from deception_assets.errors import InputError
from deception_assets.report.graphics import FOLDER

# Lists what was written here, with the hashes that each file may have.
RECORD = ".deception-site.json"
Record = dict[str, list[str]]


def unpack(site: pl.LazyFrame, folder: Path) -> None:
    """Into a new, empty folder."""
    for name, content in site.collect().iter_rows():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def update(files: Mapping[str, bytes], folder: Path) -> None:
    """Replace an earlier site there, but keep its graphics and every file that isn't its own."""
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
    with TemporaryDirectory(dir=folder, prefix=".deception-") as scratch:

        def write(name: str, content: bytes) -> None:
            Path(scratch, "draft").write_bytes(content)
            Path(scratch, "draft").replace(folder / name)

        def note(names: set[str], *versions: Mapping[str, str | None]) -> None:
            hashes = {n: sorted({v[n] or "" for v in versions if v.get(n)}) for n in sorted(names)}
            write(RECORD, json.dumps(hashes, indent=0).encode())

        # Old and new are both on record meanwhile, so a run that is cut short can be repeated.
        note(ours | set(new), found, new)
        for name in (name for name in files if found[name] != new[name]):
            write(name, files[name])
        kept = {name for name in ours if name in new or name.startswith(f"{FOLDER}/")}
        for name in ours - kept:
            (folder / name).unlink()
        note(kept | set(new), found | new)


def _read_record(folder: Path) -> Record:
    path = folder / RECORD
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out must name a folder, and {folder} is a file.")
    try:
        record = TypeAdapter(Record).validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise InputError(f"{path} is damaged. Choose an empty folder for --out.") from None
    inside = (n for n in record if not Path(n).is_absolute() and ".." not in Path(n).parts)
    return {name: record[name] for name in inside}


def _hash(path: Path) -> str | None:
    if path.is_symlink() or path.is_dir():
        return "not a plain file"
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
