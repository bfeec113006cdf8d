"""After a kill, a full disk or a rival run, the next run ends as a clean one does."""

import re
import shutil
import signal
from random import Random

import polars as pl
import pytest

from assets_tests.folders import contents
from assets_tests.operating.victim import Victim
from assets_tests.sources.conftest import mlb, pitches  # noqa: F401
from deception_assets.catalog.raw import raw_pitches
from deception_assets.graph.instance import open_instance
from deception_assets.store.folder import Store

EVERYTHING = ("season", 2024)
FEATURES = (*EVERYTHING, "--select", "batter_days")
pytestmark = pytest.mark.usefixtures("mlb")


def stored_dates(root):
    store = Store(root)
    dates = store.partitions("mlb", raw_pitches)
    assert not [day for day in dates if store.damage("mlb", raw_pitches, day)]
    return set(dates)


def recovers(root, command, clean, had=frozenset()):
    assert had <= stored_dates(root)
    Victim(root, *command).succeed()
    assert contents(root) == contents(clean)
    if (root / "dagster").exists():
        with open_instance(Store(root)) as instance:
            assert all(run.is_finished for run in instance.get_runs())


def kill_at_random(tmp_path, service, command, kills, seed):
    """Half of the kills stop a first download and build, and half a re-fetch of revised data."""
    rng, before = Random(seed), tmp_path / "nothing"
    before.mkdir()
    for phase, flags in enumerate([(), ("--refetch",)]):
        clean = shutil.copytree(before, tmp_path / f"clean-{phase}")
        output = Victim(clean, *command, *flags).succeed().output
        writes, seconds = re.search(r"(\d+) writes, ([\d.]+) s", output).groups()
        killed = 0
        while killed < kills // 2:
            root = shutil.copytree(before, tmp_path / "killed")
            harm = {"at_write": rng.randrange(int(writes))}
            if killed % 3 == 2:
                harm = {"cpu_seconds": rng.uniform(0.01, float(seconds))}
            if status := Victim(root, *command, *flags, **harm).wait():
                assert -status in (signal.SIGKILL, signal.SIGPROF)
                killed += 1
                recovers(root, (*command, *flags), clean, stored_dates(before))
            shutil.rmtree(root)
        service.rows = service.rows.with_columns(pl.col("pitch_type").replace("SL", "CU"))
        before = clean


@pytest.mark.thorough
def test_a_few_kills(tmp_path, mlb):  # noqa: F811
    kill_at_random(tmp_path, mlb, FEATURES, kills=4, seed=0)


@pytest.mark.slow
@pytest.mark.parametrize(("command", "kills"), [(FEATURES, 36), (EVERYTHING, 14)])
def test_fifty_kills(tmp_path, mlb, command, kills):  # noqa: F811
    kill_at_random(tmp_path, mlb, command, kills, seed=1)


@pytest.mark.thorough
def test_a_full_disk_ctrl_c_and_two_runs_at_once(tmp_path):
    clean, root = tmp_path / "clean", tmp_path / "harmed"
    Victim(clean, *FEATURES).succeed()
    # The first is too small for a date, and the second for Dagster's databases.
    for harm, status, message in [
        ({"largest_file": 20_000}, 1, "disk space"),
        ({"largest_file": 190_000}, 1, "disk space"),
        ({"at_path": "mlb/season_pitches", "kill": signal.SIGINT}, 130, "Interrupted"),
    ]:
        victim = Victim(root, *FEATURES, **harm)
        assert victim.wait() == status, victim.output
        assert message in victim.output
    recovers(root, FEATURES, clean)

    for rival in [Victim(tmp_path / "both", *FEATURES) for _ in range(2)]:
        rival.succeed()
    assert contents(tmp_path / "both") == contents(clean)
