"""What was known before a date. Predictions and advance reports read the data folder through it."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

import polars as pl

from deception_assets.catalog.pitches import roster
from deception_assets.catalog.unpredictability import league_model
from deception_assets.errors import InputError
from deception_assets.levels import check_season
from deception_assets.pitches.names import find_player
from deception_assets.store.build import read
from deception_assets.store.declare import Input, Table
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan


@dataclass(frozen=True)
class Past:
    """One season and the one before it, up to the day `before` if there is one."""

    plan: Plan
    season: int
    before: date | None

    @classmethod
    def of(cls, plan: Plan, season: int | None, before: date | None) -> Self:
        """With no `season`, take that of the date, or else the latest that is built."""
        if season is not None:
            check_season(plan.level, season)
        built = plan.built(league_model)
        if season is None and before:  # on opening day, only last season is stored
            opening = before.year not in built and before.year - 1 in built
            season = before.year - opening
        return cls(plan, season or plan.latest(league_model), before)

    @property
    def known(self) -> pl.Expr:
        return pl.col("game_date") < (self.before or date.max)

    @property
    def triple_a(self) -> Self | None:
        """The same dates one level down, if this is MLB and they are stored."""
        below = replace(self, plan=self.plan.at("aaa"))
        stored = self.plan.level == "mlb" and below.plan.available(Node(roster, self.season))
        return below if stored else None

    def read(self, table: Table) -> pl.LazyFrame:
        """Return both seasons' rows of a table, without those dated `before` or later."""
        return pl.concat(self.seasons(table)).filter(self.known)

    def fitted(self, table: Table) -> pl.DataFrame:
        """Return a table that was fitted on the calibration season."""
        return read(self.plan, Input(table), self.season).collect()

    def find_pitcher(self, asked: str | int) -> dict[str, Any]:
        """A call-up who has yet to pitch in MLB is found in Triple-A, if that is built."""
        rosters = self.seasons(roster)
        if (below := self.triple_a) and not below.plan.reasons(Node(roster, self.season)):
            rosters = [*below.seasons(roster), *rosters]
        return self.find([rows.collect() for rows in rosters], asked, "pitcher")

    def find(self, seasons: list[pl.DataFrame], asked: str | int, who: str) -> dict[str, Any]:
        """Look among this season's players first, who come last, and then among all."""
        label, name, number = f"{who} of {self.season}", f"{who}_name", f"{who}_id"
        try:
            return find_player(seasons[-1], str(asked), label, name, number)
        except InputError:
            everyone = pl.concat(seasons).unique(number, keep="last", maintain_order=True)
            return find_player(everyone, str(asked), label, name, number)

    def seasons(self, table: Table) -> list[pl.LazyFrame]:
        """Return each season's rows whole, the earlier first. Only names may be read this way."""
        now, earlier = Node(table, self.season), Node(table, self.season - 1)
        rows = self.plan.read(now)
        return [self.plan.read(earlier), rows] if self.plan.available(earlier) else [rows]
