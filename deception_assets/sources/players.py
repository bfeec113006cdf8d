"""Names and birth dates of a season's pitchers, catchers and batters."""

import logging
from collections.abc import Iterator

import polars as pl

from deception_assets.sources import statsapi
from deception_assets.sources.http import ServiceError
from deception_assets.sources.raw_dates import RawDates
from deception_assets.store.declare import Request, Source

log = logging.getLogger(__name__)


def fetch_players(request: Request, pitches: Source, players: Source) -> Iterator[str]:
    """Ask for the ids that are new. Scores don't need names, so a failure is only a warning."""
    store, level, season = request.store, request.level, str(request.season)
    with store.lock("download"):
        raw = RawDates(store, level, pitches)
        seen = raw.rows(*raw.season(request.season)).select("pitcher", "fielder_2", "batter")
        ids = set(seen.unpivot().select("value").unique().collect()["value"].drop_nulls())
        damaged = store.damage(level, players, season)
        known = (
            store.scan(level, players, {}) if damaged else store.read(level, players, season)
        ).collect()
        try:
            found = statsapi.people(ids if request.refetch else ids - set(known["player_id"]))
        except ServiceError as error:
            log.warning(f"{error}. New players' names come from their pitches for now.")
            return
        if found.height:
            store.admit(simulated=False)
            everyone = pl.concat([found, known]).unique("player_id", keep="first")
            if store.put(level, players, season, everyone):
                yield season
