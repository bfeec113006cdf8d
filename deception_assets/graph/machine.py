"""Say what this machine lacks before a long download or build, and not in the middle of it."""

import importlib
import platform
from collections.abc import Iterable

from deception_assets.errors import DeceptionError
from deception_assets.store.declare import Table


def check_xgboost(tables: Iterable[Table]) -> None:
    """XGBoost's macOS wheels for Python 3.11 need an OpenMP library that macOS lacks."""
    if platform.system() != "Darwin" or not any(table.group == "grades" for table in tables):
        return
    try:
        importlib.import_module("xgboost")
    except (ValueError, OSError):  # XGBoostError is a ValueError, and can't be imported by itself
        raise DeceptionError(
            "XGBoost, which grades pitches, can't load its OpenMP library. Run `brew install "
            "libomp`, or install Deception under Python 3.12 or 3.13, where it isn't needed."
        ) from None
