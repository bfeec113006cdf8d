"""Read a board's rows from the store, and narrow them as the user asked."""

from dataclasses import dataclass, replace
from datetime import date

import polars as pl
import typer

from deception_assets import catalog
from deception_assets.api.lately import board_date
from deception_assets.api.spans import WHOLE, Span, read_span
from deception_assets.catalog.pitches import roster
from deception_assets.errors import InputError, StaleError
from deception_assets.levels import check_season
from deception_assets.pitches.names import matching_names, no_match
from deception_assets.pitches.vocabulary import COMPETITIVE, REGULAR
from deception_assets.report.about import About, named
from deception_assets.report.boards import BOARDS, CHANGES, Board, falls
from deception_assets.report.fields import printable
from deception_assets.store.declare import Table
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan

# Where to look up a pitcher's details for a table that lacks them.
DETAILS = {
    "pitcher_name": "roster",
    "team": "roster",
    "p_throws": "roster",
    "role": "pitcher_seasons",
    "ip": "leaderboard",
}
SIZES = ("n_pitches", "n_pitches_test", "total_pitches")


@dataclass(frozen=True)
class Filters:
    day: date | None = None
    role: str | None = None
    hand: str | None = None
    team: str | None = None
    pitch_type: str | None = None
    kind: str | None = None
    name: str | None = None
    min_pitches: int | None = None
    min_ip: float | None = None
    sort: str | None = None
    ascending: bool | None = None
    top: int | None = None
    columns: tuple[str, ...] = ()


class Selection:
    """One season of a board. Every read refuses stale data."""

    def __init__(self, plan: Plan, name: str, season: int | None, span: Span = WHOLE) -> None:
        self.plan, self.name, self.span = plan, name, span
        self.board = find_board(name)
        self.table: Table = catalog.find(self.board.asset)
        plan.check_level(self.table)
        self.season = self._latest_season() if season is None else season
        check_season(plan.level, self.season)
        self.node = Node(self.table, self.season)
        self.rows = read_span(plan, self.node, span)
        self.stored = self.rows.collect_schema().names()
        self._id = next((n for n in ("pitcher_id", "pitcher") if n in self.stored), None)
        if self.board is CHANGES:  # stored without names, which would rebuild every date each night
            self.add_detail("pitcher_name")
            self.stored = ["pitcher_name", *self.stored]

    def _latest_season(self) -> int:
        if seasons := self.plan.built(self.table):
            return seasons[-1]
        flag = "" if self.plan.level == "mlb" else f" --level {self.plan.level}"
        raise StaleError(f"{self.name} is not built. Run `deception season YEAR{flag}`.")

    def has(self, column: str) -> bool:
        return column in self.rows.collect_schema()

    def add_detail(self, column: str, needed: bool = True) -> None:
        """Join a detail of each pitcher. One that is only for show may stay out."""
        if self.has(column) or column not in DETAILS or self._id is None:
            return
        node = Node(catalog.find(DETAILS[column]), self.season)
        if needed or not self.plan.reasons(node):
            details = self.plan.read(node).select(pl.col("pitcher_id").alias(self._id), column)
            self.rows = self.rows.join(details, on=self._id, how="left", maintain_order="left")

    def column(self, option: str, *choices: str) -> pl.Expr:
        """The first of `choices` that the rows have."""
        for choice in choices:
            self.add_detail(choice)
            if self.has(choice):
                return pl.col(choice)
        raise InputError(
            f"{option} needs the column {choices[0]!r}, which {self.name} lacks. "
            f"Its columns are {', '.join(self.stored)}."
        )

    def matching(self, filters: Filters) -> pl.LazyFrame:
        """The rows that pass the filters given, other than the minimums."""
        tests = []
        if filters.day and self.board is CHANGES:
            tests.append(pl.col("game_date") == board_date(self.plan, self.season, filters.day))
        elif filters.day:
            tests.append(self.column("--date", "game_date") == filters.day)
        for option, value, columns in (
            ("--role", filters.role, ["role"]),
            ("--hand", filters.hand, ["p_throws"]),
            ("--team", filters.team, ["team"]),
            ("--pitch-type", filters.pitch_type, ["pitch_type", "pitch_class"]),
            ("--kind", filters.kind, ["kind"]),
        ):
            if value:
                codes = self.column(option, *columns).cast(pl.String).str.to_uppercase()
                tests.append(codes == value.strip().upper())
        if filters.name:
            tests.append(self._named(filters.name))
        for option, name in (
            ("--sort", filters.sort),
            ("--min-ip", None if filters.min_ip is None else "ip"),
            *(("--columns", c) for c in filters.columns),
        ):
            if name:
                self.column(option, name)
        return self.rows.filter(*tests) if tests else self.rows

    def _named(self, asked: str) -> pl.Expr:
        if self._id and asked.strip().isdecimal():
            return pl.col(self._id).cast(pl.String) == asked.strip()
        own = [n for n in self.stored if n.endswith("er_name") and n != "player_name"]
        name = self.column("--name", *own, "pitcher_name")
        # Most pitchers have no change, and their names are not mistakes.
        everyone = self.plan.read(Node(roster, self.season)) if self.board is CHANGES else self.rows
        names = everyone.select(name.unique()).collect().to_series()
        if not (found := matching_names(names, asked)):
            typer.echo(printable(no_match(names, asked, f"player in {self.name}")), err=True)
        return name.is_in(found)

    def ranked(self, rows: pl.LazyFrame, filters: Filters) -> pl.LazyFrame:
        """`rows` from the minimums up, in the order asked for or else the board's."""
        if filters.min_pitches is not None:
            own = [self.board.size] if self.board.size not in (None, "ip") else []
            rows = rows.filter(self.column("--min-pitches", *own, *SIZES) >= filters.min_pitches)
        if filters.min_ip is not None:
            rows = rows.filter(self.column("--min-ip", "ip") >= filters.min_ip)
        order = (
            replace(self.board, sort=[filters.sort], reverse=False) if filters.sort else self.board
        )
        if order.sort:
            text = rows.collect_schema()[order.sort[0]] in (pl.String, pl.Enum)
            ascending = True if text and filters.ascending is None else filters.ascending
            if ascending is not None:
                order = replace(order, reverse=ascending == falls(order.sort[0]))
        return order.ranked(rows)

    def export(self, filters: Filters) -> pl.LazyFrame:
        """The stored columns, and every row that the user did not rule out."""
        rows = self.matching(filters)
        if self.name != self.table.name:
            rows = self.board.rows(rows)
        rows = self.ranked(rows, filters).select(filters.columns or self.stored)
        rows = rows if filters.columns else named(rows, self.plan.calibration(self.node))
        return rows.head(filters.top) if filters.top else rows


def find_board(name: str) -> Board:
    """A board by its own name or its asset's. Any other asset makes a plain one."""
    if name in BOARDS:
        return BOARDS[name]
    if name not in catalog.tables():
        raise InputError(
            f"There is no table {name!r}. The boards are {', '.join(BOARDS)}. "
            f"The other assets are {', '.join(t for t in catalog.tables() if t not in BOARDS)}."
        )
    plain = Board(name, name, catalog.find(name).description.partition("\n")[0])
    return next((b for b in BOARDS.values() if b.asset == name and b.where is None), plain)


def describe(plan: Plan, node: Node, regular: bool = False, span: Span = WHOLE) -> About:
    """Say where a table comes from, with its regular-season dates or its postseason's too."""
    season = node.season
    kinds = {REGULAR} if regular else set(COMPETITIVE)
    days = [
        date.fromisoformat(name)
        for name, manifest in plan.stored(Node(plan.raw, season)).items()
        if manifest.rows and kinds & set(manifest.notes["game_types"])
    ]
    days = list(filter(span.holds, days))
    dates = (min(days), max(days)) if days else None
    postseason_only = regular and not days and describe(plan, node, span=span).dates is not None
    model, calibration = plan.settings.model, plan.calibration(node)
    return About(
        plan.level, season, dates, model, calibration, plan.store.simulated, postseason_only
    )


def check_day(outings: pl.LazyFrame, day: date) -> None:
    days = outings.select(pl.col("game_date").unique().sort()).collect().to_series()
    if day not in days:
        stored = f" The dates run from {days[0]} to {days[-1]}." if len(days) else ""
        raise InputError(f"No outing is stored for {day}.{stored}")
