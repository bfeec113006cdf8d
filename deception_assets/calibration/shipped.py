"""The fitted models that ship with the package, each a table of parameters beside its record."""

from functools import cache
from pathlib import Path

from deception_assets.numerics.model import Record
from deception_assets.store.declare import Calibration, Shipped

FOLDER = Path(__file__).parent / "shipped_models"


def check_path(name: str) -> Path:
    """Return the file that records what a shipped model gave on the simulated league."""
    return FOLDER / f"{name}.check.json"


def shipped_model(name: str, season: int | None = None) -> Shipped | None:
    """Return the latest shipped model of that name that saw nothing after `season`, if any."""
    found = [
        model
        for model in shipped_models(FOLDER)
        if model.record.name == name and model.calibration.season <= (season or 9999)
    ]
    return found[-1] if found else None


@cache
def shipped_models(folder: Path) -> list[Shipped]:
    """List the models in a folder, by name and then by season."""
    models = []
    # A model is listed if either of its files is there, so that the loss of one is noticed.
    for path in sorted({file.with_suffix(".parquet") for file in folder.glob("*-[0-9]*")}):
        record = Record.beside(path)
        label = f"shipped {record.level.upper()} {record.through.year}"
        models.append(
            Shipped(path, record, Calibration(record.through.year, record.through, False, label))
        )
    return models
