"""The Dagster UI and daemon."""

import os
from contextlib import suppress
from typing import Annotated

import typer

from deception_assets.errors import DeceptionError

app = typer.Typer()

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The UI's port; 0 picks one.")]
RELOAD = "mutation { reloadWorkspace { __typename } }"


@app.command()
def ui(port: PortOption = 3000) -> None:
    """Serve the Dagster UI on loopback, with the sensors and the nightly schedules."""
    import httpx

    from deception_assets import catalog
    from deception_assets.cli.machine import check_xgboost
    from deception_assets.cli.services import LOOPBACK, edits, free_port, python, running
    from deception_assets.graph.home import dagster_home
    from deception_assets.graph.instance import open_instance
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
    typer.echo(f"Starting the UI at {address} for {store.root}. Ctrl-C stops it.")
    with suppress(KeyboardInterrupt), running(command, env=environment, cwd=home) as server:
        due = False
        for edited in edits(store.root / SETTINGS_FILE):
            if server.poll() is not None:
                raise DeceptionError("The UI stopped. Its own messages above say why.")
            if due := due or edited:
                # So that the code versions it shows are today's. If it isn't up yet, try again.
                with suppress(httpx.TransportError):
                    query = {"query": RELOAD}
                    httpx.post(f"{address}/graphql", json=query, timeout=120, trust_env=False)
                    due = False
