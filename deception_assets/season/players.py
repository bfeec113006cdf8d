"""Find a season's pitchers and batters by name or id."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from deception_assets.catalog.advance import batter_names
from deception_assets.catalog.features import batter_days, pitch_features
from deception_assets.catalog.pitches import roster
from deception_assets.catalog.raw import players
from deception_assets.errors import InputError
from deception_assets.pitches.names import SUFFIXES, find_player, matching_names
from deception_assets.pitches.tendencies import tendencies, unseen_batter
from deception_assets.season.reader import Season

MOST_BATTERS = 26  # a whole roster
SIDE_GIVEN = re.compile(r"(.*?)\s*\(([LR])\)", re.IGNORECASE)
SIDE_PITCHES = 30  # his latest, since a switch hitter may give it up


class Batter(NamedTuple):
    batter_id: int | None  # None for one who is not in the data
    name: str
    stand: str
    n_pitches: int | None  # that he has seen; None if he stands for a whole side
    tendencies: dict[str, float]  # the model's features of him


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


def split_lineup(text: str) -> list[str]:
    """Split at commas, or at semicolons or line ends if it has any. A "Jr." stays with its name."""
    separator = r"[;\n]" if re.search(r"[;\n]", text.strip()) else ","
    joined = re.sub(rf"(?i),\s*(?=(?:{'|'.join(SUFFIXES)})\b)", " ", text)
    return [name.strip() for name in re.split(separator, joined) if name.strip()]


def find_batters(
    season: Season, lineup: Sequence[str | int], p_throws: str, stand: str | None = None
) -> list[Batter]:
    """Return each batter with his tendencies, and his usual side against this hand.

    `stand`, or a name written as "Name (L)", sets the side instead.
    """
    if not 0 < len(lineup) <= MOST_BATTERS:
        raise InputError(f"A lineup takes 1 to {MOST_BATTERS} batters, and this has {len(lineup)}.")
    known = _known_batters(season)
    named = [_named(season, known, str(entry).strip(), stand) for entry in lineup]
    theirs = pl.col("batter").is_in([number for number, *_ in named if number is not None])
    seen = (
        season.history(pitch_features)
        .filter(theirs)
        .select("batter", "stand", "p_throws")
        .collect()
    )
    rates = tendencies(season.history(batter_days).filter(theirs), lagged=False)

    def described(number: int | None, name: str, side: str | None) -> Batter:
        his = pl.col("batter").eq_missing(number)
        faced, latest = seen.filter(his), rates.filter(his).select(*unseen_batter()).tail(1)
        sides = faced.sort(pl.col("p_throws") == p_throws, maintain_order=True)["stand"]
        if not side and sides.is_empty():
            raise InputError(f'{name} has seen no pitch yet, so give his side, as in "{name} (L)".')
        against = (faced["p_throws"] == p_throws).sum() or SIDE_PITCHES
        side = side or sides.tail(min(int(against), SIDE_PITCHES)).mode().sort()[0]
        features = latest.row(0, named=True) if latest.height else unseen_batter()
        return Batter(number, name, side, faced.height, features)

    return [described(*batter) for batter in named]


def lineup_table(batters: Sequence[Batter]) -> pl.DataFrame:
    schema = {"batter_id": pl.Int64, "batter_name": pl.String, "stand": pl.String}
    rows = pl.DataFrame([b[:4] for b in batters], schema | {"n_pitches": pl.Int64}, orient="row")
    return rows.select(pl.int_range(1, pl.len() + 1).alias("order"), pl.all())


def _known_batters(season: Season) -> list[pl.DataFrame]:
    """Return each season's batters, named by their plays or else by the Stats API."""
    name = pl.col("batter_name").drop_nulls().mode().min()
    named = season.whole.with_last_season(batter_names)
    seasons = [rows.group_by("batter_id").agg(name) for rows in named]
    if season.has(players):
        names = season.read(players).select("name", batter_id="player_id")
        seasons = [
            rows.join(names, on="batter_id", how="left").select(
                "batter_id", pl.coalesce("batter_name", "name")
            )
            for rows in seasons
        ]
    return [rows.sort("batter_id").collect() for rows in seasons]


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
