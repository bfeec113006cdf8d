"""What pybaseball fetches: Savant's MLB season leaderboards, and FanGraphs' ids as MLB's."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from types import ModuleType
from typing import Any

import polars as pl

from deception_assets.forecast.columns import LEADERBOARDS, shaped
from deception_assets.sources.http import ServiceError
from deception_assets.sources.season_lines import fetch_season
from deception_assets.store.declare import Request, Source
from deception_assets.store.folder import data_folder

log = logging.getLogger(__name__)

FIRST_TRACKED_SEASON = 2015
DEADLINE = 120  # seconds
CONTACT = {
    "player_id": "pitcher_id", "attempts": "batted_balls", "avg_hit_speed": "avg_exit_velocity",
    "avg_hit_angle": "avg_launch_angle",
}  # fmt: skip
EXPECTED = {"player_id": "pitcher_id", "xera": "xera"}


def fetch_leaderboards(request: Request, source: Source) -> Iterator[str]:
    if request.level == "mlb" and request.season >= FIRST_TRACKED_SEASON and not _redirected():
        yield from fetch_season(request, source, lambda: download_leaderboards(request.season))


def download_leaderboards(season: int) -> pl.DataFrame:
    """Download exit velocity, launch angle and xERA for every pitcher, qualified or not."""
    contact = _ask(lambda pb: pb.statcast_pitcher_exitvelo_barrels(season, minBBE=1), CONTACT)
    expected = _ask(lambda pb: pb.statcast_pitcher_expected_stats(season, minPA=1), EXPECTED)
    return shaped(contact.join(expected, on="pitcher_id", how="full", coalesce=True), LEADERBOARDS)


def mlbam_ids(fangraphs_ids: list[int]) -> dict[int, int]:
    """Map FanGraphs' ids to MLB's by the Chadwick Bureau's register, if it can be reached."""
    if _redirected():
        return {}
    try:
        found = _ask(
            lambda pb: pb.playerid_reverse_lookup(fangraphs_ids, key_type="fangraphs"),
            {"key_fangraphs": "fangraphs", "key_mlbam": "mlbam"},
        )
    except ServiceError as error:
        log.debug("FanGraphs' ids could not be looked up: %s", error)
        return {}
    return dict(found.cast(pl.Int64).filter(pl.col("mlbam") > 0).iter_rows())


def _redirected() -> bool:
    """pybaseball's addresses are fixed, so it is not used when ours point somewhere else."""
    return any(os.environ.get(f"DECEPTION_{service}_URL") for service in ("SAVANT", "STATSAPI"))


def _ask(call: Callable[[ModuleType], Any], columns: dict[str, str]) -> pl.DataFrame:
    """Make a pybaseball call with a time limit, and return these numeric columns of its table."""
    # Importing it creates this folder, which would otherwise be in the user's home.
    os.environ.setdefault("PYBASEBALL_CACHE", str(data_folder() / "pybaseball"))
    answer: Future[pl.DataFrame] = Future()

    def run() -> None:
        try:
            import pybaseball

            table = pl.from_pandas(call(pybaseball)[list(columns)].astype(float))
            answer.set_result(table.rename(columns))
        except Exception as error:  # it parses any error page as CSV, so anything can be raised
            answer.set_exception(error)

    # It sets no timeout, and an executor's thread would keep the process from exiting.
    threading.Thread(target=run, daemon=True).start()
    try:
        return answer.result(DEADLINE)
    except Exception as error:
        cause = repr(error) if answer.done() else f"no answer in {DEADLINE} s"
        raise ServiceError(f"pybaseball failed ({cause}).") from None
