"""Keep the last few pitchers loaded, since a what-if is asked of one pitcher many times."""

from functools import lru_cache
from typing import Any

from deception_assets import api
from deception_assets.questions.answer import Answer
from deception_assets.questions.subject import Subject, stored_version


def whatif(pitcher: str, season: int | None = None, level: str = "mlb", **change: Any) -> Answer:
    return api.whatif(_loaded(pitcher, season, level, stored_version(season, level)), **change)


@lru_cache(maxsize=4)
def _loaded(pitcher: str, season: int | None, level: str, _version: object) -> Subject:
    return api.subject(pitcher, season=season, level=level)
