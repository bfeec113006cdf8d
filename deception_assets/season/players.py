"""Find a season's pitchers, batters and clubs by name or id."""

import re
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from deception_assets.catalog.advance_inputs import NAMES, batters_known
from deception_assets.catalog.pitches import roster
from deception_assets.errors import InputError
from deception_assets.matchups.names import LINEUP_SCHEMA, lineup_of
from deception_assets.pitches.names import SUFFIXES, find_player, matching_names
from deception_assets.pitches.venues import OTHER_CODES
from deception_assets.season.reader import Season

if TYPE_CHECKING:
    from deception_assets.matchups.history import History

MOST_BATTERS = 26  # a whole roster
SIDE_GIVEN = re.compile(r"(.*?)\s*\(([LRS])\)", re.IGNORECASE)

Lineup = str | Sequence[str | int]  # batters' names or ids, or a club's code


class Batters(NamedTuple):
    batters: pl.DataFrame  # `order`, `batter_id`, `batter_name`, and the `stand` against one hand
    club: str | None = None  # if they are its usual nine


def check_name(asked: str | int, who: str = "pitcher") -> str:
    """Return a name or an id as text. A blank would match everybody, so it is refused."""
    if not (text := str(asked).strip()):
        raise InputError(f"Give the {who}'s name or id.")
    return text


def find_pitcher(season: Season, asked: str | int) -> dict[str, Any]:
    """Return his row of the roster. One who has yet to pitch in MLB is found in Triple-A."""
    rosters, minors = season.with_last_season(roster), season.at("aaa")
    if season.level == "mlb" and minors.is_fresh(roster):
        rosters = [*minors.with_last_season(roster), *rosters]
    return _find(season, pl.collect_all(rosters), check_name(asked), "pitcher")


def _find(season: Season, rosters: list[pl.DataFrame], asked: str, who: str) -> dict[str, Any]:
    """Look in the last of `rosters`, which is this season's, and then in all of them."""
    label, name, number = f"{who} of {season.year}", f"{who}_name", f"{who}_id"
    try:
        return find_player(rosters[-1], asked, label, name, number)
    except InputError:
        everyone = pl.concat(rosters).unique(number, keep="last", maintain_order=True)
        return find_player(everyone, asked, label, name, number)


def find_club(history: "History", asked: str) -> str | None:
    """Return the code that a stored club now has, given any of its codes."""
    code = asked.strip().upper()
    latest = {OTHER_CODES.get(club, club).upper(): club for club in history.clubs}
    return latest.get(OTHER_CODES.get(code, code))


def check_club(history: "History", asked: str) -> str:
    if not (club := find_club(history, asked)):
        clubs = ", ".join(sorted({find_club(history, club) or club for club in history.clubs}))
        raise InputError(f"No stored club has the code {asked!r}. The clubs are {clubs}.")
    return club


def split_lineup(text: str) -> list[str]:
    """Split at commas, or at semicolons or line ends if it has any. A "Jr." stays with its name."""
    separator = r"[;\n]" if re.search(r"[;\n]", text.strip()) else ","
    joined = re.sub(rf"(?i),\s*(?=(?:{'|'.join(SUFFIXES)})\b)", " ", text)
    return [name.strip() for name in re.split(separator, joined) if name.strip()]


def find_lineup(
    season: Season, history: "History", asked: Lineup, p_throws: str, day: date
) -> Batters:
    """Return the named batters, or a club's usual nine against this hand before `day`."""
    from deception_assets.matchups import lineups

    names, turns = (
        split_lineup(asked) if isinstance(asked, str) else asked,
        history.appearances.lazy(),
    )
    if len(names) != 1 or not (club := find_club(history, str(names[0]))):
        return Batters(find_batters(season, turns, names, p_throws))
    game = pl.DataFrame({"game_date": [day], "opponent": [club], "p_throws": [p_throws]})
    nine = {"lineup": lineups.usual_nines(history, game)[0].to_list()}
    if (batters := lineup_of(nine, batters_known(season.whole.inputs(NAMES)))) is None:
        raise InputError(f"None of {club}'s batters is stored, so name them.")
    return Batters(lineups.with_sides(batters, turns, p_throws).drop("n_pitches"), club)


def find_batters(
    season: Season,
    turns: pl.LazyFrame,
    names: Sequence[str | int],
    p_throws: str,
    stand: str | None = None,
) -> pl.DataFrame:
    """Return the batters in order, each with the side that he has taken against this hand.

    `turns` are plate appearances. `stand`, or a name written as "Name (L)", sets the side instead.
    """
    from deception_assets.matchups import lineups

    if not 0 < len(names) <= MOST_BATTERS:
        raise InputError(f"A lineup takes 1 to {MOST_BATTERS} batters, and this has {len(names)}.")
    known = batters_known(season.whole.inputs(NAMES))
    rows = [
        (n, *_named(season, known, str(name).strip(), stand)) for n, name in enumerate(names, 1)
    ]
    batters = lineups.with_sides(pl.DataFrame(rows, LINEUP_SCHEMA, orient="row"), turns, p_throws)
    for name in batters.filter(pl.struct("batter_id", "batter_name").is_duplicated())[
        "batter_name"
    ]:
        raise InputError(f"{name} is in the lineup twice.")
    for name in batters.filter(pl.col("stand").is_null())["batter_name"]:
        raise InputError(f'{name} has seen no pitch yet, so give his side, as in "{name} (L)".')
    return batters.drop("n_pitches")


def _named(
    season: Season, known: list[pl.DataFrame], entry: str, stand: str | None
) -> tuple[int | None, str, str | None]:
    """Return his id, name and any side given. With a side, he need not be in the data."""
    if given := SIDE_GIVEN.fullmatch(entry):
        entry, stand = given[1], given[2].upper()
    entry = check_name(entry, "batter")
    try:
        found = _find(season, known, entry, "batter")
    except InputError as error:
        if matching_names(pl.concat(known)["batter_name"], entry):
            raise  # he has a namesake
        if given:
            return None, entry, stand
        raise InputError(f'{error} For a newcomer, give his side, as in "{entry} (L)".') from None
    return found["batter_id"], found["batter_name"] or f"Batter {found['batter_id']}", stand
