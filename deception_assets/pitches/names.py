"""Who pitched: names, teams and hands, and finding a player by name."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import COMPETITIVE

TEAM = pl.when(pl.col("inning_topbot") == "Top").then("home_team").otherwise("away_team")
MOST_NAMES = 12  # that a message lists
SUFFIXES = ("jr", "sr", "ii", "iii", "iv")
# Short forms that are not simply the start of the name.
NICKNAMES = {
    "mike": "michael", "jake": "jacob", "joe": "joseph", "joey": "joseph", "nick": "nicholas",
    "nate": "nathan", "zack": "zachary", "zac": "zachary", "zach": "zachary", "tom": "thomas",
    "tommy": "thomas", "bob": "robert", "bobby": "robert", "robbie": "robert", "bill": "william",
    "billy": "william", "jim": "james", "jimmy": "james", "tony": "anthony", "andy": "andrew",
    "drew": "andrew", "danny": "daniel", "dave": "david", "steve": "stephen", "charlie": "charles",
    "louie": "louis", "eddie": "edward", "ricky": "richard", "kenny": "kenneth",
}  # fmt: skip


def daily_teams(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Whom each pitcher pitched for on each date, which a trade changes."""
    firsts = pitches.filter(pitch_number=1)  # a quarter of the rows, and enough
    return (
        firsts.group_by("game_date", pitcher_id="pitcher").agg(team_that_day=TEAM.max()).collect()
    )


def roster(pitches: pl.LazyFrame, players: pl.LazyFrame | None = None) -> pl.DataFrame:
    """One row per pitcher. Names come from `players` (`player_id`, `name`), else from the rows."""
    latest = [pl.col("game_type").is_in(COMPETITIVE), *PITCH_ORDER]
    pitchers = pitches.group_by(pitcher_id="pitcher").agg(
        team=TEAM.sort_by(latest).last(), p_throws=pl.col("p_throws").mode().max()
    )
    rows = pitchers.sort("pitcher_id").collect()
    names = known_names(None, players)
    if not names.keys() >= set(rows["pitcher_id"]):
        names = dict(_names_in_rows(pitches).collect().rows()) | names
    him = pl.col("pitcher_id")
    name = him.replace_strict(names, default=pl.format("Pitcher {}", him), return_dtype=pl.String)
    return rows.select(him, name.alias("pitcher_name"), "team", "p_throws")


def known_names(batters: pl.LazyFrame | None, players: pl.LazyFrame | None) -> dict[int, str]:
    """Return names by id: the Stats API's, or else those in Savant's accounts of the plays."""
    names: dict[int, str] = {}
    for rows, number, name in (
        (batters, "batter_id", "batter_name"),
        (players, "player_id", "name"),
    ):
        if rows is not None:
            names |= dict(rows.select(number, name).drop_nulls().collect().rows())
    return names


def _names_in_rows(pitches: pl.LazyFrame) -> pl.LazyFrame:
    """`player_name` is the pitcher's or the batter's. It is his if it stays as batters change."""
    name = first_name_first(pl.col("player_name"))
    outing = ("game_pk", "pitcher")
    faced = pitches.select(*outing, "batter", "player_name").drop_nulls().unique()
    batters, follows_batter = pl.col("batters"), pl.col("pitcher").n_unique() > 1
    return (
        faced.with_columns(his=~follows_batter.over("batter", "player_name"))
        .group_by(*outing, "player_name")
        .agg(pl.col("his").sum(), batters=pl.len())
        # Two batters may share a name, so it must also be on most of those he faced.
        .filter(pl.col("his") > 1, 2 * batters > batters.sum().over(outing))
        .group_by(pitcher_id="pitcher", pitcher_name=name)
        .agg(batters.sum())
        .group_by("pitcher_id")
        .agg(pl.col("pitcher_name").sort_by("batters", "pitcher_name").last())
    )


def first_name_first(names: pl.Expr) -> pl.Expr:
    """Turn Savant's "Cease, Dylan" into "Dylan Cease".

    The comma of "Bobby Witt, Jr." is not such a comma. A suffix follows a whole name, so the one
    of "Ritchie, JR" is.
    """
    suffixed = names.str.contains(rf"(?i)^[^,]+ [^,]+, ({'|'.join(SUFFIXES)})\.?$")
    return pl.when(suffixed).then(names).otherwise(names.str.replace(r"^(.+),\s([^,]+)$", "$2 $1"))


def matching_names(names: Iterable[str | None], asked: str) -> list[str]:
    """The names that hold every word asked for, whatever the order, case, accents and punctuation.

    If none does, those that match with another form of the first name, or without a "Jr.".
    """
    known = {name: _words(name) for name in sorted({name for name in names if name})}
    words = _words(asked)
    found = [name for name, its in known.items() if all(_holds(its, word) for word in words)]
    if not words:
        return [] if asked.strip() else found
    words = [word for word in words if word not in SUFFIXES]
    if found or len(words) < 2:
        return found
    return [
        name
        for name, its in known.items()
        if its and all(word in its or _same_first_name(word, its[0]) for word in words)
        if any(word in its[1:] for word in words)
    ]


def nearest_names(names: Iterable[str | None], asked: str, most: int = 3) -> list[str]:
    """The names most like one that matched nobody, best first. There may be none."""
    words = _words(asked)

    def likeness(name: str) -> float:
        its = _words(name)
        best = (max((SequenceMatcher(None, w, i).ratio() for i in its), default=0) for w in words)
        return sum(len(w) * b for w, b in zip(words, best, strict=True)) / len(
            "".join(words) or " "
        )

    scored = sorted((-likeness(name), name) for name in {name for name in names if name})
    return [name for score, name in scored[:most] if -score >= 0.6]


def no_match(names: Iterable[str | None], asked: str, who: str = "pitcher") -> str:
    """The message for a name that matched nobody."""
    nearest = nearest_names(names, asked)
    hint = f" The nearest names are: {', '.join(nearest)}." if nearest else ""
    return f"No {who} has the name or id {asked!r}.{hint}"


def find_player(
    players: pl.DataFrame,
    asked: str,
    who: str = "pitcher",
    name: str = "pitcher_name",
    number: str = "pitcher_id",
) -> dict[str, Any]:
    """The one row of `players` with this name or id. Messages call him `who`."""
    found = candidates(players, asked, name, number)
    if found.is_empty():
        raise InputError(no_match(players[name], asked, who))
    if found.height > 1:
        rows = found.head(MOST_NAMES).select(name, number).rows()
        listed = ", ".join(f"{name} ({number})" for name, number in rows)
        raise InputError(f"{asked!r} matches more than one {who}: {listed}. Give the id.")
    return found.row(0, named=True)


def candidates(
    players: pl.DataFrame, asked: str, name: str = "pitcher_name", number: str = "pitcher_id"
) -> pl.DataFrame:
    """The rows of `players` with this name or id. "Cole" is Gerrit Cole before Dylan Coleman."""
    found = players.filter(
        pl.col(name).is_in(matching_names(players[name], asked))
        | (pl.col(number).cast(pl.String) == asked.strip())
    )
    words = set(_words(asked))
    whole = pl.Series([words <= set(_words(n or "")) for n in found[name]], dtype=pl.Boolean)
    return found.filter(whole) if whole.any() else found


def name_key(name: str) -> str:
    """Reduce a whole name to what two sources agree on: no accents, punctuation or "Jr."."""
    return "".join(word for word in _words(name) if word not in SUFFIXES)


def _words(name: str) -> list[str]:
    """In plain lower-case letters. "A.J." and "O'Brien" are one word each."""
    letters = unicodedata.normalize("NFKD", re.sub(r"['’`´]", "", name).casefold())
    if not letters.isascii():
        letters = "".join(c for c in letters if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub(r"\b(\w)\. ?(\w)\b", r"\1\2", letters))


def _holds(words: list[str], part: str) -> bool:
    """Whether `part` is in one of the words, or runs on from the start of one, as "delacruz"."""
    return any(
        part in word or "".join(words[start:]).startswith(part) for start, word in enumerate(words)
    )


def _same_first_name(one: str, other: str) -> bool:
    short, long = sorted((NICKNAMES.get(one, one), NICKNAMES.get(other, other)), key=len)
    return len(short) >= 3 and long.startswith(short)
