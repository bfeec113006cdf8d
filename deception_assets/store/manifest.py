"""The record of what a stored table is, and what it was made from."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 2  # `store/migration.py` brings a folder of format 1 up to it


def digest(value: Any) -> str:
    """Return a short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class File(BaseModel):
    sha256: str
    rows: int

    @property
    def name(self) -> str:
        return f"{self.sha256[:16]}.parquet"


class Recipe(BaseModel):
    """Everything that decides a derived table's bytes. A stored one is fresh if it still holds."""

    model_config = ConfigDict(frozen=True)

    code_version: str  # its own code and settings, chained through its parents'
    code: dict[str, str]  # by module, a hash of the definitions that it runs
    settings: dict[str, Any]
    inputs: dict[str, str]  # by "table/season", the hash of what was read


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    simulated: bool = False
    output_hash: str = ""
    files: dict[str, File] = {}  # by month for a `by_date` table, else one, "all"
    notes: dict[str, Any] = {}  # a source's own account of its data
    recipe: Recipe | None = None
    seed: int | None = None  # if its code reads one
    libraries: dict[str, str] = {}
    dates: dict[str, str] = {}  # for a `by_date` table, the hash of its own rows of each date
    # Its rows up to a date follow from `basis`, and from `dates_read` up to that date.
    basis: str = ""
    dates_read: dict[str, str] = {}

    @property
    def rows(self) -> int:
        return sum(file.rows for file in self.files.values())

    @property
    def hashes(self) -> dict[str, str]:
        return {file.name: file.sha256 for file in self.files.values()}

    def version_through(self, last: str) -> str:
        return digest({day: rows for day, rows in self.dates.items() if day <= last})
