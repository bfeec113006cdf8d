"""Keep the last few pitchers loaded, since a what-if is asked of one pitcher many times."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from deception_assets import api
from deception_assets.questions.answer import Answer
from deception_assets.questions.subject import Peers, Subject, stored_peers, stored_version


def whatif(pitcher: str, season: int | None = None, level: str = "mlb", **change: Any) -> Answer:
    return api.whatif(_loaded(pitcher, season, level, stored_version(season, level)), **change)


@lru_cache(maxsize=4)
def _loaded(pitcher: str, season: int | None, level: str, version: object) -> Subject:
    subject = api.subject(pitcher, season=season, level=level)
    return replace(subject, peers=_peers(season, level, version))


@lru_cache(maxsize=1)
def _peers(season: int | None, level: str, _version: object) -> Peers:
    """Keep the league's shapes too, which take a pass over the whole season."""
    return stored_peers(season, level)
