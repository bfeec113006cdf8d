"""What an advance report reads."""

from typing import TYPE_CHECKING, Any

import polars as pl

from deception_assets.catalog.advance import batter_names
from deception_assets.catalog.changes import changes
from deception_assets.catalog.features import batter_days, both_seasons
from deception_assets.catalog.matchups import (
    RECORDS,
    matchup_history,
    matchup_model,
    plate_appearances,
)
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.raw import players
from deception_assets.catalog.scouting import league_tells
from deception_assets.catalog.unpredictability import HISTORY, history_of, league_model
from deception_assets.matchups import names
from deception_assets.settings import Settings
from deception_assets.store.declare import (
    Input,
    at_level,
    earlier,
    optional,
    previous,
)

if TYPE_CHECKING:
    from deception_assets.matchups.scouting import Scout


NAMES: dict[str, Any] = {
    "names": Input(batter_names),
    "last_names": previous(batter_names),
    "players": optional(players),
}
_BOTH_SEASONS = {"pitches": season_pitches, "changes": changes}
SCOUTING: dict[str, Any] = {
    **HISTORY,
    **RECORDS,
    **{name: Input(table) for name, table in _BOTH_SEASONS.items()},
    **{f"last_{name}": previous(table) for name, table in _BOTH_SEASONS.items()},
    **{f"minors_{name}": at_level("aaa", optional(t)) for name, t in _BOTH_SEASONS.items()},
    **{f"last_minors_{name}": at_level("aaa", previous(t)) for name, t in _BOTH_SEASONS.items()},
    "batter_days": Input(batter_days),
    "last_batter_days": previous(batter_days),
    "earlier_seasons": earlier(plate_appearances),
    "league": Input(league_model),
    "tells": Input(league_tells),
    "model": Input(matchup_model),
}


def batters_known(inputs: dict[str, Any]) -> list[pl.DataFrame]:
    """Return last season's batters, if it is stored, and this one's, from the inputs of `NAMES`."""
    seasons = [rows for rows in (inputs["last_names"], inputs["names"]) if rows is not None]
    return names.known_batters(seasons, inputs["players"])


def scout(season: int, settings: Settings, inputs: dict[str, Any]) -> "Scout":
    """Gather the inputs of `SCOUTING`, for reports on games in `season`."""
    from deception_assets.matchups.model import MatchupModel
    from deception_assets.matchups.scouting import Scout
    from deception_assets.unpredictability.league import LeagueModel

    def below(name: str) -> pl.LazyFrame | None:
        stored = [inputs[key] for key in (f"last_minors_{name}", f"minors_{name}")]
        stored = [rows for rows in stored if rows is not None]
        return pl.concat(stored) if stored else None

    # To name `HISTORY` here would put all that is upstream of its tables into this code's version.
    history = (inputs[name] for name in ("features", "before", "minors", "minors_before"))
    return Scout(
        features=history_of(settings.model, *history),
        pitches=both_seasons(inputs["pitches"], inputs["last_pitches"]),
        changes=both_seasons(inputs["changes"], inputs["last_changes"]),
        triple_a_pitches=below("pitches"),
        triple_a_changes=below("changes"),
        batter_days=both_seasons(inputs["batter_days"], inputs["last_batter_days"]),
        every_season=pl.concat([*inputs["earlier_seasons"].values(), inputs["appearances"]]),
        history=matchup_history(season, inputs),
        league=LeagueModel.from_table(inputs["league"].collect()),
        league_tells=inputs["tells"].collect(),
        model=MatchupModel.from_table(inputs["model"].collect()),
        settings=settings,
    )
