"""Real Postgres, Redis and Celery workers, started by `deception cluster`."""

import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from assets_tests.folders import build_all, contents
from assets_tests.operating.processes import finish, start, wait_for
from deception_assets import catalog
from deception_assets.catalog.simulated import store_league
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store

pytestmark = pytest.mark.slow
SEASONS = (2022, 2023, 2024, 2025)


def test_two_workers_build_four_seasons_as_one_process_does_though_one_is_killed(tmp_path):
    pytest.importorskip("dagster_celery", reason="needs the `cluster` extra")
    local, root = tmp_path / "local", tmp_path / "shared"
    for season in SEASONS:
        store_league(Store(local), simulate(season, teams=2, dates=25))
    shutil.copytree(local, root)
    build_all(Store(local), catalog.usual)

    cluster = start(root, "cluster", "--postgres-port", 0, "--redis-port", 0)
    try:
        lines = [cluster.stdout.readline() for _ in range(4)]
        workers = [int(pid) for pid in re.findall(r"is process (\d+)", "".join(lines))]
        assert len(workers) == 2, lines
        words = shlex.split((root / "cluster/env").read_text())
        env = dict(word.split("=", 1) for word in words if word != "export")

        def busy(pid):
            files = (str(fd.resolve()) for fd in Path(f"/proc/{pid}/fd").iterdir())
            return any("/locks/task-" in name for name in files)

        def freeze_at_work():
            os.kill(workers[0], signal.SIGSTOP)
            return busy(workers[0]) or os.kill(workers[0], signal.SIGCONT)

        first = start(root, "season", *SEASONS[:2], "--offline", env=env)
        wait_for(lambda: (root / "mlb/outings").exists())
        wait_for(freeze_at_work)
        os.kill(workers[0], signal.SIGKILL)
        assert "worker is lost" in finish(first, status=1)

        finish(start(root, "season", *SEASONS, "--offline", env=env))
        finish(start(root, "status", env=env))
    finally:
        cluster.terminate()
        finish(cluster)
    assert contents(root) == contents(local)
    assert not (root / "dagster").exists()  # the history went to Postgres
