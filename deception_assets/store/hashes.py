"""Hash a file once for as long as it stays as it is."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl
from pydantic import TypeAdapter, ValidationError

from deception_assets.loading import Stamp, stamp
from deception_assets.store.files import drafted

Hashes = dict[str, tuple[Stamp, str]]  # by path

SAVED = "locks/hashes.json"  # in the data folder
_known: Hashes = {}


def sha256(path: str) -> str:
    now, known = stamp(path), _known.get(path)
    if not known or known[0] != now:
        with Path(path).open("rb") as file:
            known = _known[path] = now, hashlib.file_digest(file, "sha256").hexdigest()
    return known[1]


def first_damaged(folder: Path, hashes: dict[str, str]) -> str | None:
    """Describe the first of these files that is missing or doesn't match its hash."""
    for name, expected in hashes.items():
        try:
            if sha256(f"{folder}/{name}") != expected:
                return f"{name} is damaged"
        except FileNotFoundError:
            return f"{name} is missing"
    return None


def save_hashes(root: Path) -> None:
    """Save the hashes that this process has worked out, for `trusting_saved_hashes` to read."""
    saved = _saved(root)
    inside = {path: known for path, known in _known.items() if path.startswith(str(root))}
    if not inside.items() <= saved.items():
        kept = {path: known for path, known in (saved | inside).items() if Path(path).exists()}
        with suppress(OSError), drafted(root / SAVED) as draft:  # the folder may be read-only
            draft.write_bytes(TypeAdapter(Hashes).dump_json(kept))


@contextmanager
def trusting_saved_hashes(root: Path) -> Iterator[None]:
    """Meanwhile, take the saved hash of each file that has not been written to since.

    This is quick, but it can't notice a failing disk, so nothing after it goes on trusting them.
    """
    _known.update(_saved(root) | _known)
    try:
        yield
        save_hashes(root)
    finally:
        forget_hashes()


def forget_hashes() -> None:
    """Have every file read again, since a failing disk changes one without a write."""
    _known.clear()


def _saved(root: Path) -> Hashes:
    with suppress(OSError, ValidationError):
        return TypeAdapter(Hashes).validate_json((root / SAVED).read_bytes())
    return {}


def hash_dates(rows: pl.DataFrame) -> dict[str, str]:
    """A hash of each date's rows. Floats go by their bits, since polars hashes -0.0 as 0.0."""
    bits = (
        pl.col(pl.Float32).reinterpret(dtype=pl.UInt32),
        pl.col(pl.Float64).reinterpret(dtype=pl.UInt64),
    )
    hashed = rows.select("game_date", row=rows.with_columns(bits).hash_rows())
    return {
        str(day): hashlib.sha256(part["row"].to_numpy().tobytes()).hexdigest()[:16]
        for (day,), part in hashed.partition_by("game_date", as_dict=True).items()
    }
