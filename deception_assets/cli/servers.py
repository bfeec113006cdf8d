"""Private Postgres and Redis servers on loopback, from the system's packages."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from deception_assets.cli.services import LOOPBACK, running
from deception_assets.errors import DeceptionError, InputError

Server = tuple[subprocess.Popen[bytes], str]  # its process and its URL
START_SECONDS = 60


@contextmanager
def postgres(home: Path, port: int) -> Iterator[Server]:
    initdb = _program("initdb").resolve()  # the other programs are beside it
    password, log = _password(home), home / "postgres.log"
    with ExitStack() as stack:
        folder = home
        account: dict[str, Any] = {}
        if sys.platform != "win32" and os.geteuid() == 0:
            # Postgres refuses to run as root, and its own account can't enter root's folders.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for path in (folder, shutil.copy(home / "password", folder)):
                shutil.chown(path, "postgres")
            account = {"user": "postgres", "group": "postgres", "extra_groups": [], "cwd": folder}
        data = folder / "postgres"
        if not data.exists():
            create = [initdb, data, "-U", "deception", "-E", "UTF8", "--no-locale"]
            create += ["--auth", "scram-sha-256", "--pwfile", folder / "password"]
            with running(create, log, **account) as creation:
                if creation.wait():
                    raise DeceptionError(f"Postgres could not make its database. See {log}.")
        address = ["-h", LOOPBACK, "-p", port]
        serve = [initdb.with_name("postgres"), "-D", data, "-k", "", *address]
        server = stack.enter_context(running(serve, log, signal.SIGINT, **account))
        _wait(server, [initdb.with_name("pg_isready"), *address], log)
        yield server, f"postgresql+psycopg2://deception:{password}@{LOOPBACK}:{port}/postgres"


@contextmanager
def redis(home: Path, port: int) -> Iterator[Server]:
    password, config, log = _password(home), home / "redis.conf", home / "redis.log"
    config.write_text(f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\n')
    with running([_program("redis-server"), config], log, cwd=home) as server:
        _wait(server, [_program("redis-cli"), "-h", LOOPBACK, "-p", port, "ping"], log)
        yield server, f"redis://:{password}@{LOOPBACK}:{port}/0"


def _program(name: str) -> Path:
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *debian])):
        return Path(found)
    raise InputError(f"{name} is missing. On Debian: `apt-get install postgresql redis-server`.")


def _password(home: Path) -> str:
    """Whoever can write to the broker can run code, so other users of the machine are kept out."""
    path = home / "password"
    if not path.exists():
        path.write_text(secrets.token_hex(24))
    return path.read_text()


def _wait(server: subprocess.Popen[bytes], probe: Sequence[object], log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while subprocess.run(list(map(str, probe)), capture_output=True).returncode:
        if server.poll() is not None or time.monotonic() > deadline:
            raise DeceptionError(f"A server did not start. See {log}.")
        time.sleep(0.2)
