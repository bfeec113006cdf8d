"""The Dagster UI and daemon."""

import os
import time
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

import typer

from deception_assets.errors import DeceptionError
from deception_assets.levels import LEVELS

app = typer.Typer()

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The UI's port; 0 picks one.")]
LINEAGE_SECONDS = 30
RELOAD = "mutation { reloadWorkspace { __typename } }"


@app.command()
def ui(port: PortOption = 3000) -> None:
    """Serve the Dagster UI on loopback, with the sensors and the nightly schedules."""
    import httpx

    from deception_assets import catalog
    from deception_assets.cli.services import LOOPBACK, edits, free_port, python, running
    from deception_assets.graph.home import dagster_home
    from deception_assets.graph.instance import open_instance
    from deception_assets.graph.machine import check_xgboost
    from deception_assets.loading import ROOT
    from deception_assets.settings import SETTINGS_FILE, load_settings
    from deception_assets.store.folder import Store

    store, port = Store(), free_port(port, "--port")
    load_settings(store.root)
    check_xgboost(catalog.tables().values())
    with open_instance(store):  # made here, or the webserver and the daemon would race to
        home, address = dagster_home(store), f"http://{LOOPBACK}:{port}"
    command = python("dagster", "dev", "--host", LOOPBACK, "--port", port, "--log-level", "warning")
    command += ["-m", "deception_assets.definitions", "-d", str(ROOT.parent)]
    environment = os.environ | {
        "DECEPTION_DATA": str(store.root),
        "DAGSTER_HOME": str(home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "PYTHONWARNINGS": "ignore:Function `dev_command` is superseded",
    }

    def settings() -> bytes | None:
        path = store.root / SETTINGS_FILE
        return path.read_bytes() if path.exists() else None

    @lru_cache(maxsize=1)
    def lineage(_period: int) -> object:
        """Which seasons a season reads depends on what is stored."""
        with suppress(DeceptionError):
            plans = [catalog.plan(store, level) for level in LEVELS]
            return [plan.windows(artifact) for plan in plans for artifact in catalog.artifacts()]
        return None

    typer.echo(f"Starting the UI at {address} for {store.root}. Ctrl-C stops it.")
    with suppress(KeyboardInterrupt), running(command, env=environment, cwd=home) as server:
        due = False
        for edited in edits(settings, lambda: lineage(int(time.time() / LINEAGE_SECONDS))):
            if server.poll() is not None:
                raise DeceptionError("The UI stopped. Its own messages above say why.")
            if due := due or edited:
                # So that its code versions and lineage are today's. If it isn't up yet, try again.
                with suppress(httpx.TransportError):
                    query = {"query": RELOAD}
                    httpx.post(f"{address}/graphql", json=query, timeout=120, trust_env=False)
                    due = False
