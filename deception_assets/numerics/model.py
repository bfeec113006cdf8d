"""A fitted model is a table of parameters, with a record of where it came from."""

from abc import ABC, abstractmethod
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import polars as pl
from pydantic import BaseModel, ValidationError

from deception_assets.errors import InputError


class Record(BaseModel):
    """What a model was trained on, and by what code."""

    name: str  # of its asset
    code_version: str  # of its own math and settings, and of all that is upstream
    settings: dict[str, Any]
    level: str
    since: date  # the first date that it learnt from
    through: date
    trained_on: str  # in words
    simulated: bool = False
    sha256: str = ""  # of its file, once it is saved

    @classmethod
    def beside(cls, path: Path) -> Self:
        """Read the record of the model that was saved at `path`."""
        try:
            return cls.model_validate_json(path.with_suffix(".json").read_bytes())
        except (FileNotFoundError, ValidationError):
            raise InputError(f"{path} has no readable record beside it, as .json.") from None

    def as_json(self) -> bytes:
        return f"{self.model_dump_json(indent=1)}\n".encode()


class Model(ABC):
    """Subclasses add `fit` and `predict`. A model that a build fitted has a `record`."""

    record: Record | None = None

    @property
    @abstractmethod
    def feature_names(self) -> list[str]:
        """The inputs that it reads. Those that its training data lacked are not among them."""

    @abstractmethod
    def to_table(self) -> pl.DataFrame:
        """Return its fitted parameters, and no row of the data."""

    @classmethod
    @abstractmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        """Rebuild the model from what `to_table` returned."""

    def save(self, path: Path | str) -> None:
        """Write it as a Parquet file, with its record beside it as JSON."""
        save_table(self.to_table(), self.record, Path(path))

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read what `save` wrote."""
        path = Path(path)
        record = Record.beside(path) if path.with_suffix(".json").exists() else None
        model = cls.from_table(load_table(path, record))
        model.record = record
        return model


def save_table(table: pl.DataFrame, record: Record | None, path: Path) -> None:
    """Write a model's parameters and its record. The same model always gives the same bytes."""
    table.rechunk().write_parquet(path, compression="zstd", compression_level=19, statistics=False)
    if record is None:
        path.with_suffix(".json").unlink(missing_ok=True)
    else:
        record = record.model_copy(update={"sha256": sha256(path.read_bytes()).hexdigest()})
        path.with_suffix(".json").write_bytes(record.as_json())


def load_table(path: Path, record: Record | None) -> pl.DataFrame:
    """Read a model's parameters, and refuse them unless they are those that the record names."""
    content = path.read_bytes()
    if record and sha256(content).hexdigest() != record.sha256:
        raise InputError(f"{path} is damaged, or is not the model that its record describes.")
    return pl.read_parquet(content)
