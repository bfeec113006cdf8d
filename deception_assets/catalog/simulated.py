"""Store a simulated league as if it had been downloaded."""

from typing import TYPE_CHECKING

from deception_assets.catalog.lines import official_lines
from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.forecast.columns import OFFICIAL, shaped
from deception_assets.store.folder import Store

if TYPE_CHECKING:
    from deception_assets.sources.simulated import League


def store_league(store: Store, league: "League") -> None:
    """Store its pitches, players and lines. A folder that holds real data refuses them."""
    store.admit(simulated=True)
    for (day,), rows in league.pitches.partition_by("game_date", as_dict=True).items():
        store.put(
            league.level, raw_pitches, str(day), rows, game_types={"R": {"status": "verified"}}
        )
    store.put(league.level, players, str(league.season), league.players)
    store.put(league.level, official_lines, str(league.season), shaped(league.lines, OFFICIAL))
