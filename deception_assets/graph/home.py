"""Where Dagster keeps its history, and how it is configured. Imports no Dagster."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from deception_assets.errors import InputError
from deception_assets.store.files import replace_file
from deception_assets.store.folder import Store
from deception_assets.store.manifest import digest

BROKER = "DECEPTION_BROKER_URL"
URL_SYNTAX = re.compile(r"\?|%[0-9A-Fa-f]{2}")
DEFAULTS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "concurrency": {"runs": {"max_concurrent_runs": 2}},  # a season needs up to 3 GB
    "python_logs": {"python_log_level": "INFO"},  # or every event is printed to the terminal too
    "run_monitoring": {"enabled": True},  # fails a run whose process never started
}


def dagster_home(store: Store) -> Path:
    """Return the folder of Dagster's history, and create it if need be.

    Dagster puts the path in SQLite URLs unquoted, so one with a ? or a % is reached by a link.
    """
    home = Path(os.environ.get("DAGSTER_HOME") or store.root / "dagster").expanduser().resolve()
    home.mkdir(parents=True, exist_ok=True)
    if not URL_SYNTAX.search(str(home)):
        return home
    link = Path.home() / ".cache" / "deception" / digest(str(home))
    try:
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(home, target_is_directory=True)
    except OSError as error:
        raise InputError(
            f"Dagster can't keep its history in {home}, whose path has a ? or a %, and no link to "
            f"it can be made ({error.strerror}). Set DAGSTER_HOME to a folder with a plainer path."
        ) from None
    return link


def broker_url() -> str | None:
    """Return the address of the Celery broker, or None if builds run in this process."""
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
