"""Download one date, check it against the schedule, and store it without losing a game."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

import polars as pl

from deception_assets.pitches.completeness import whole_games
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import POSTSEASON
from deception_assets.sources import savant
from deception_assets.sources.http import BadReply, ServiceError
from deception_assets.sources.raw_dates import (
    Coverage,
    Day,
    Games,
    RawDates,
    Status,
    games_by_type,
    games_in,
    listed,
    of_games,
)
from deception_assets.sources.statsapi import Game

log = logging.getLogger(__name__)

SHORT_REPLIES = 4  # after these, the games are taken to be missing at Savant itself


class GamesMissing(ServiceError):
    """Savant answers, but without games that were played."""


@dataclass
class DateDownload:
    raw: RawDates
    day: date
    game_types: tuple[str, ...]
    schedule: Mapping[int, Game] | None  # the season's, by game_pk; None if it couldn't be had
    elsewhere: Games  # stored under other dates
    expected: Games  # final by the schedule
    recent: bool
    patchy: bool  # Savant tracked only some of this season's parks
    received: Games = frozenset()  # once stored: the whole games that came from Savant
    missing: Games = frozenset()  # once stored: games that Savant lacks, and wasn't known to lack
    _replies: list[pl.DataFrame] = field(default_factory=list)

    def run(self) -> bool:
        """Download the date and say whether it changed. Raises `ServiceError` if nothing came."""
        try:
            savant.search(self.raw.level, self.day, "S" in self.game_types, self._inspect)
        except BadReply:
            if not self._replies:
                raise
        reply = max(reversed(self._replies), key=len)
        if reply.is_empty():
            absent = self.expected - self.elsewhere
            if self._stored_sizes() or (absent and not self._may_be_untracked(absent)):
                raise GamesMissing("Savant has no pitches for its games, or none yet")
            if not absent:
                return False
        with self.raw.lock(self.day):
            return self._store(reply)

    def _inspect(self, reply: pl.DataFrame) -> None:
        reply = reply.filter(pl.col("game_type").is_in(self.game_types))
        if self.schedule is not None and reply.height:
            # No column gives the level, so only the schedule can tell another level's games.
            reply = reply.filter(of_games(self.schedule))
            if reply.is_empty():
                raise ServiceError(
                    f"Savant sent games that are not on the {self.raw.level} schedule"
                )
        self._replies.append(reply)
        whole = Games(whole_games(reply))
        sent = Games(reply["game_pk"])
        expected = sent if self.schedule is None or self.patchy else self.expected
        lacking = expected - whole - self.elsewhere - self._known_missing()
        if (lacking or self._games_with_fewer_rows(reply, whole)) and len(
            self._replies
        ) < SHORT_REPLIES:
            raise BadReply("Savant's reply lacks games")

    def _may_be_untracked(self, games: Games) -> bool:
        """An empty reply is believed only for an old date, if the same search found other games."""
        schedule = self.schedule or {}

        def kinds(among: Games) -> set[bool]:
            return {schedule[g].game_type in POSTSEASON for g in among if g in schedule}

        return self.patchy or (not self.recent and kinds(games) <= kinds(self.elsewhere))

    def _known_missing(self) -> Games:
        return games_in(self.raw.coverage(self.day), "missing")

    def _stored_sizes(self) -> dict[int, int]:
        """Count the rows of each stored game that the reply should have too."""
        rows = self.raw.rows(self.day).filter(pl.col("game_type").is_in(self.game_types))
        sizes = dict(rows.group_by("game_pk").len().collect().iter_rows())
        return {
            game: n for game, n in sizes.items() if self.schedule is None or game in self.schedule
        }

    def _games_with_fewer_rows(self, reply: pl.DataFrame, whole: Games) -> Games:
        """Find the stored games that the reply has less of. A whole download beats an import."""
        sizes = dict(reply["game_pk"].value_counts().iter_rows())
        ours = games_in(self.raw.coverage(self.day), "downloaded")
        smaller = (game for game, n in self._stored_sizes().items() if sizes.get(game, 0) < n)
        return Games(smaller) - (whole - ours)

    def _store(self, reply: pl.DataFrame) -> bool:
        before, stored = self.raw.coverage(self.day), self.raw.rows(self.day).collect()
        if kept := self._games_with_fewer_rows(reply, Games(whole_games(reply))):
            log.warning(
                f"{self.day}: Savant sent less of games {listed(kept)}; the stored rows stay."
            )
        fresh = reply.filter(~of_games(kept))
        fresh_games = Games(fresh["game_pk"])
        unasked = ~pl.col("game_type").is_in(self.game_types) & ~of_games(fresh_games)
        rows = pl.concat([stored.filter(of_games(kept) | unasked), fresh]).sort(PITCH_KEY)
        if unscheduled := games_in(before) - Games(rows["game_pk"]):
            log.warning(
                f"{self.day}: dropped games {listed(unscheduled)}, which the schedule lacks."
            )

        whole, known = Games(whole_games(rows)), self._known_missing()
        types = self._coverage(before, games_by_type(rows), whole, fresh_games)
        self.missing = games_in(types, "missing") - games_in(types, "absent") - known
        if (still := known - whole) and not self.patchy:
            log.warning(f"{self.day}: Savant still lacks games {listed(still)}.")
        self.received = fresh_games & whole
        self.raw.store.admit(simulated=False)
        return self.raw.put(self.day, rows, types)

    def _coverage(self, before: Day, held: dict[str, Games], whole: Games, fresh: Games) -> Day:
        schedule = self.schedule or {}
        missing = self.expected - whole - (self.elsewhere - Games().union(*held.values()))
        types = {}
        for game_type in {*held, *(schedule[game].game_type for game in missing)}:
            was, games = before.get(game_type, Coverage()), held.get(game_type, Games())
            if game_type not in self.game_types:
                types[game_type] = was
                continue
            if self.schedule is None:
                now = was.without_schedule(games, whole, whole_day=True)
            else:
                lacks = Games(game for game in missing if schedule[game].game_type == game_type)
                unfinished = Games(game for game in games if not schedule[game].final)
                unfinished |= was.unfinished - fresh
                # Savant plainly lacks a game that it never tracked, or still lacks long after.
                absent = lacks & (Games() if self.recent else was.missing)
                absent |= lacks - games if self.patchy else Games()
                status: Status = "partial" if lacks else "verified"
                now = Coverage(status, games, Games(), lacks, absent, unfinished)
            downloaded = (was.downloaded | fresh) & games & whole
            types[game_type] = replace(now, downloaded=downloaded - now.unfinished)
        return types
