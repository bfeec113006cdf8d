"""Each form: the function of `api` that it asks, and an input for each argument."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from time import monotonic
from typing import Any, Literal

from deception_assets import api
from deception_assets.errors import InputError
from deception_assets.grades.terms import GROUPS
from deception_assets.levels import LEVEL_NAMES
from deception_assets.questions.answer import Answer
from deception_assets.questions.pitcher import Pitcher
from deception_assets.report.fields import PITCH_WORDS
from deception_assets.season.players import split_lineup
from deception_assets.web import subjects

DOWNLOAD_KEPT_SECONDS = 3600


@dataclass(frozen=True)
class Input:
    name: str  # of the function's argument
    label: str
    kind: Literal["text", "names", "date", "number", "whole", "yes"] = "text"
    example: str = ""
    suggests: Literal["", "pitchers", "batters"] = ""
    choices: Mapping[Any, str] = field(default_factory=dict)
    required: bool = False  # the function is given it even when it is blank, and says what it lacks

    def read(self, text: str) -> Any:
        if self.kind == "yes":
            return text == "yes"
        try:
            return {"number": float, "whole": int}.get(self.kind, str)(text.replace("−", "-"))
        except ValueError:
            wanted = "a whole number" if self.kind == "whole" else "a number"
            raise InputError(f"{self.label} must be {wanted}, not {text!r}.") from None


@dataclass(frozen=True)
class Form:
    name: str  # the command's, and the end of its address
    label: str  # in the menu
    title: str
    about: str
    action: str  # on its button
    ask: Callable[..., Answer]
    inputs: Sequence[Input]
    needs_season: bool = True
    takes_files: bool = False
    own_page: str = "Open it alone, to print"

    def is_asked(self, given: Mapping[str, str]) -> bool:
        return any(each.name in given for each in self.inputs)

    def arguments(self, given: Mapping[str, str]) -> dict[str, Any]:
        """Read the inputs that are filled in. Nothing else in the request reaches the function."""
        texts = ((each, given.get(each.name, "").strip()) for each in self.inputs)
        return {each.name: each.read(text) for each, text in texts if text or each.required}


def _fetch_pitcher(name: str, season: int, level: str = "mlb") -> Answer:
    """Keep a download for a while, so that his card, Back and reload don't ask Savant again."""
    kept = _downloaded(name, season, level, monotonic() // DOWNLOAD_KEPT_SECONDS)
    # A stored season may have been rebuilt since, and is quick to read again.
    return kept if kept.downloaded else api.pitcher(name, season, level=level)


@lru_cache(maxsize=4)
def _downloaded(name: str, season: int, level: str, _period: float) -> Pitcher:
    return api.pitcher(name, season, level=level)


def _matchup(pitchers: str = "", **others: Any) -> Answer:
    return api.matchup(*split_lineup(pitchers), **others)


PITCHER = Input("pitcher", "Pitcher", example="Name or id", suggests="pitchers", required=True)
LEVEL = Input("level", "Level", choices=LEVEL_NAMES)
SEASON = Input("season", "Season", "whole", "Latest")
BEFORE = Input("before", "Game date", "date")
PITCHES = {"": "None"} | {code: PITCH_WORDS[code] for codes in GROUPS.values() for code in codes}
PEERS = {"": "Those of its level", "college": "College pitchers", "mlb": "Major-leaguers"}

GRADE = Form(
    "grade",
    "Grade files",
    "Grade your own files",
    "Savant, Trackman, Yakkertech or Rapsodo exports: one game, or a whole season's folder.",
    "Grade",
    api.grade,
    [
        Input("team", "Team", example="Every team"),
        Input("pitcher", "Pitcher", example="Every pitcher"),
        Input("first", "From", "date"),
        Input("last", "To", "date"),
        Input("pitch_type", "Pitch", choices=PITCHES | {"": "Every pitch"}),
        Input("min_pitches", "Fewest pitches", "whole"),
        Input("peers", "Percentiles among", choices=PEERS),
        Input("retag", "Tags that a shape contradicts", "yes", choices={"": "Keep", "yes": "Mend"}),
    ],
    needs_season=False,
    takes_files=True,
)
ONE_PITCHER = Form(
    "pitcher",
    "One pitcher",
    "Fetch one pitcher",
    "Downloads his season from Baseball Savant and scores it, in under a minute.",
    "Fetch",
    _fetch_pitcher,
    [
        Input("name", "Pitcher", example="Name or id", suggests="pitchers", required=True),
        Input("season", "Season", "whole", "Year", required=True),
        LEVEL,
    ],
    needs_season=False,
    own_page="Open his whole card",
)
WHAT_IF = Form(
    "whatif",
    "What if",
    "Change or add a pitch",
    "For a pitch that he throws, give the changes. For a new one, give its own figures or none. "
    "With neither, it ranks the pitches that he could add. On his card you can drag them.",
    "Regrade",
    subjects.whatif,
    [
        PITCHER,
        Input("pitch", "Pitch to change", choices=PITCHES),
        Input("add", "Or pitch to add", choices=PITCHES),
        Input("speed", "Speed", "number", "mph"),
        Input("rise", "Rise", "number", "inches"),
        Input("run", "Arm-side run", "number", "inches"),
        Input("spin", "Spin", "number", "rpm"),
        Input("extension", "Extension", "number", "feet"),
        Input("usage", "Usage of a new pitch", "number", "0.15"),
        SEASON,
        LEVEL,
    ],
)
ADVANCE = Form(
    "advance",
    "Advance report",
    "Scout a starter",
    "What each batter can expect of him. With a date, only earlier games are read.",
    "Scout",
    api.advance,
    [
        PITCHER,
        Input("lineup", "Lineup", "names", "Names with commas between, or a club", "batters"),
        BEFORE,
        SEASON,
        LEVEL,
    ],
)
MATCHUP = Form(
    "matchup",
    "Match-up",
    "Choose a reliever",
    "Ranks these pitchers, and a club's relievers, against the batters who are due up.",
    "Rank",
    _matchup,
    [
        Input("pitchers", "Pitchers", "names", "Names with commas between", "pitchers"),
        Input("team", "Or a club's relievers", example="DET"),
        Input("batters", "Batters", "names", "Names with commas between, or a club", "batters"),
        Input("park", "Home club", example="Any park"),
        Input("faced", "Batters faced so far", "whole", "1"),
        BEFORE,
        SEASON,
        LEVEL,
    ],
)
TODAY = Form(
    "today",
    "Today",
    "Forecast the day's starters",
    "Asks MLB for the probable starters and any lineups that are posted.",
    "Forecast",
    api.today,
    [Input("date", "Date, if not today", "date"), Input("days", "Days", "whole", "1"), LEVEL],
)
FORMS = {form.name: form for form in (GRADE, ONE_PITCHER, WHAT_IF, ADVANCE, MATCHUP, TODAY)}
