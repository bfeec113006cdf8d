"""Postgres, Redis and Celery workers on this machine."""

import os
import shlex
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from subprocess import Popen
from typing import Annotated

import typer

from deception_assets.errors import DeceptionError, InputError

app = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, help="On loopback; 0 picks one.")]
POSTGRES = "DECEPTION_POSTGRES_URL"


@app.command()
def cluster(
    workers: Annotated[int, typer.Option(min=1, max=64, help="Each needs up to 3 GB.")] = 2,
    postgres_port: Port = 15432,
    redis_port: Port = 16379,
) -> None:
    """Start Postgres, Redis and Celery workers on loopback, and say how to send builds to them."""
    from deception_assets.cli.servers import postgres, redis
    from deception_assets.cli.services import edits, free_port, python, running
    from deception_assets.graph.home import BROKER, configure
    from deception_assets.graph.instance import open_instance
    from deception_assets.store.files import replace_file
    from deception_assets.store.folder import Store
    from deception_assets.store.presence import is_held

    if not (find_spec("dagster_celery") and find_spec("dagster_postgres")):
        raise InputError("This needs the `cluster` extra. Run `uv sync --extra cluster`.")
    store = Store()
    if is_held(store, "cluster"):
        raise InputError(f"A cluster is already running for {store.root}.")
    postgres_port = free_port(postgres_port, "--postgres-port")
    redis_port = free_port(redis_port, "--redis-port")
    home = store.root / "cluster"
    with suppress(KeyboardInterrupt), store.lock("cluster"), ExitStack() as stack:
        home.mkdir(mode=0o700, exist_ok=True)  # it holds the servers' password
        database, database_url = stack.enter_context(postgres(home, postgres_port))
        broker, broker_url = stack.enter_context(redis(home, redis_port))
        settings = {"DECEPTION_DATA": str(store.root), "DAGSTER_HOME": str(home)}
        settings |= {POSTGRES: database_url, BROKER: broker_url}
        os.environ.update(settings)
        configure(home, storage={"postgres": {"postgres_url": {"env": POSTGRES}}})
        with open_instance(store):  # made here, or the workers would race to
            exports = (f"export {name}={shlex.quote(value)}\n" for name, value in settings.items())
            replace_file(home / "env", "".join(exports).encode())
        stack.callback((home / "env").unlink)
        typer.echo(f"In another shell, `source {shlex.quote(str(home / 'env'))}`, then use any")
        typer.echo("command or `deception ui`. Ctrl-C here stops the cluster.")

        worker = python(
            "celery", "-q", "-A", "deception_assets.graph.worker", "worker", "-P", "solo"
        )
        slots = [stack.enter_context(ExitStack()) for _ in range(workers)]
        processes: dict[int, Popen[bytes]] = {}
        for edited in edits():
            if database.poll() is not None or broker.poll() is not None:
                raise DeceptionError(f"Postgres or Redis stopped. Their logs are in {home}.")
            for number, slot in enumerate(slots, 1):
                # A worker keeps the code that it started with, so an edit replaces it too.
                if edited or number not in processes or processes[number].poll() is not None:
                    slot.close()
                    command = [*worker, "-n", f"worker{number}@%h"]
                    processes[number] = slot.enter_context(running(command, home / "workers.log"))
                    typer.echo(f"Worker {number} is process {processes[number].pid}.")
