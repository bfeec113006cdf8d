"""Where Dagster keeps its history, and how it is configured. Imports no Dagster."""

import os
from pathlib import Path
from typing import Any

import yaml

from deception_assets.errors import InputError
from deception_assets.store.files import replace_file
from deception_assets.store.folder import Store

BROKER = "DECEPTION_BROKER_URL"
DEFAULTS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "concurrency": {"runs": {"max_concurrent_runs": 2}},  # a season needs up to 3 GB
    "python_logs": {"python_log_level": "INFO"},  # or every event is printed to the terminal too
    "run_monitoring": {"enabled": True},  # fails a run whose process never started
}


def dagster_home(store: Store) -> Path:
    return Path(os.environ.get("DAGSTER_HOME") or store.root / "dagster").expanduser().resolve()


def broker_url() -> str | None:
    """If it is set, builds go to Celery workers."""
    return os.environ.get(BROKER) or None


def configure(home: Path, **fixed: Any) -> None:
    """Make sure that `home` has a dagster.yaml with `fixed` in it. The user's other keys stay."""
    path = home / "dagster.yaml"
    if path.exists() and not fixed:
        return
    try:
        found = dict(yaml.safe_load(path.read_bytes()) or {}) if path.exists() else {}
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a YAML mapping ({error}). Mend or delete it.") from None
    if (wanted := DEFAULTS | found | fixed) != found:
        replace_file(path, yaml.safe_dump(wanted).encode())
