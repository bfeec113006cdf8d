"""The fitted models: list them, load one as an object, and export or recheck those that ship."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from deception_assets import catalog
from deception_assets.catalog import shipping
from deception_assets.levels import Level, check_level
from deception_assets.numerics.model import Model
from deception_assets.questions.models import list_models
from deception_assets.season.models import load_model
from deception_assets.store.folder import Store


def models() -> pl.DataFrame:
    """List the shipped models and the data folder's, with what each was trained on.

    `problem` says why a model can't be used, and is blank for one that can.
    """
    return list_models(Store())


def model(name: str, season: int | None = None, level: Level = "mlb") -> Model:
    """Load the model that a built season uses or, with no season, the shipped one."""
    return load_model(catalog.plan(Store(), check_level(level)), name, season)


def export_models(
    season: int | None = None,
    out: Path | str | None = None,
    model: str | Sequence[str] | None = None,
) -> list[Path]:
    """Write the models of a built MLB season over the shipped ones, or into the folder `out`.

    `model` names one or several to write, and leaves the others as they are.
    """
    names = [model] if isinstance(model, str) else model or []
    return shipping.export(Store(), season, Path(out) if out else None, names)


def recheck_models() -> dict[str, str]:
    """Carry the shipped models over an edit to the code that changed none of their results.

    It needs no data. It returns what became of each model, or raises `StaleError` if the results
    of any have moved. The others are carried over all the same.
    """
    return shipping.recheck()
