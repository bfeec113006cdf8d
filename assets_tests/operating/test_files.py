"""Files in a user's folder are written whole, and a killed run's scratch is cleared."""

import subprocess
import sys

from deception_assets.store.files import drafted
from deception_assets.store.site import RECORD, publish

KILLED = """
import os, pathlib, sys
from deception_assets.store.files import drafted
with drafted(pathlib.Path(sys.argv[1], "index.html")) as draft:
    draft.write_text("half")
    os._exit(9)
"""


def names(folder):
    return {path.name for path in folder.iterdir()} - {RECORD}


def test_the_next_run_clears_a_killed_run_s_scratch_and_nothing_of_the_user_s(tmp_path):
    site = tmp_path / "site"
    assert subprocess.run([sys.executable, "-c", KILLED, site]).returncode == 9
    assert list(site.glob("*/draft"))
    (site / ".deception-settings").mkdir()
    (site / ".deception-settings" / "mine.txt").write_text("mine")
    publish({"index.html": b"1"}, site)
    assert names(site) == {"index.html", ".deception-settings"}
    assert names(site / ".deception-settings") == {"mine.txt"}


def test_a_live_run_keeps_its_scratch(tmp_path):
    with drafted(tmp_path / "board.csv") as draft:
        draft.write_text("whole")
        publish({"index.html": b"1"}, tmp_path)
    assert (tmp_path / "board.csv").read_text() == "whole"
    assert names(tmp_path) == {"board.csv", "index.html"}
