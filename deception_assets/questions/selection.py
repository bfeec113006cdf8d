"""Narrow and order a board's rows as the user asked."""

from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from deception_assets import catalog
from deception_assets.catalog.changes import outing_shapes
from deception_assets.catalog.pitches import roster
from deception_assets.errors import InputError
from deception_assets.forecast import values
from deception_assets.pitches.names import matching_names, no_match
from deception_assets.report.board import Board, falls
from deception_assets.report.boards import BOARDS, CHANGES, DRAFT
from deception_assets.report.outings import days_of
from deception_assets.season.reader import Season

# Where to look up a pitcher's details for a table that lacks them.
DETAILS = {
    "pitcher_name": "roster",
    "team": "roster",
    "p_throws": "roster",
    "role": "pitcher_seasons",
    "ip": "season_lines",
}
SIZES = ("n_pitches", "n_pitches_test", "total_pitches")
MOST_ROWS = 10**9


@dataclass(frozen=True)
class Filters:
    """The options of `deception show`. One that is None rules nothing out."""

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
    teams: int | None = None
    budget: float | None = None

    @property
    def league(self) -> tuple[int, float]:
        """The draft's teams and budget."""
        return (
            values.TEAMS if self.teams is None else self.teams,
            values.BUDGET if self.budget is None else self.budget,
        )

    def __post_init__(self) -> None:
        for name, choices in (("role", ("starter", "reliever")), ("hand", ("l", "r"))):
            if (value := getattr(self, name)) and value.strip().lower() not in choices:
                raise InputError(f"--{name} takes {' or '.join(choices)}, not {value!r}.")
        values.check_league(*self.league)
        for name, least in (("min_pitches", 0), ("min_ip", 0), ("top", 1)):
            if (value := getattr(self, name)) is not None and not least <= value <= MOST_ROWS:
                option = name.replace("_", "-")
                raise InputError(f"--{option} takes {least} to {MOST_ROWS:,}, not {value:g}.")


class Selection:
    """One season of a board, with each pitcher's details joined as they are needed."""

    def __init__(self, season: Season, name: str) -> None:
        self.season, self.name, self.board = season, name, _as_of_now(find_board(name), season)
        self.table = catalog.find(self.board.asset)
        self.rows = season.read(self.table)
        self.stored = self.rows.collect_schema().names()
        self.remarks: list[str] = []
        self._id = next((n for n in ("pitcher_id", "pitcher") if n in self.stored), None)
        if self.board is CHANGES:  # stored without names, which would rebuild every date each night
            self.add_detail("pitcher_name")
            self.stored = ["pitcher_name", *self.stored]

    def set_league(self, filters: Filters) -> None:
        """Price the draft for the teams and budget asked for, before anyone is filtered out."""
        if filters.teams is None and filters.budget is None:
            return
        if self.board.asset != DRAFT.asset:
            raise InputError(f"--teams and --budget are for the draft, not {self.name}.")
        priced = values.with_values(self.rows.collect(), *filters.league)
        self.rows = priced.select(self.stored).lazy()

    def has(self, column: str) -> bool:
        return column in self.rows.collect_schema()

    def add_detail(self, column: str, needed: bool = True) -> None:
        """Join a detail of each pitcher. One that isn't `needed` stays out if it is stale."""
        if self.has(column) or column not in DETAILS or self._id is None:
            return
        table = catalog.find(DETAILS[column])
        if needed or self.season.is_fresh(table):
            season = self.season if column == "ip" else self.season.whole
            details = season.read(table).select(pl.col("pitcher_id").alias(self._id), column)
            self.rows = self.rows.join(details, on=self._id, how="left", maintain_order="left")

    def column(self, option: str, *choices: str) -> pl.Expr:
        """Return the first of `choices` that the rows have, or refuse the option that needs it."""
        for choice in choices:
            self.add_detail(choice)
            if self.has(choice):
                return pl.col(choice)
        raise InputError(
            f"{option} needs the column {choices[0]!r}, which {self.name} lacks. "
            f"Its columns are {', '.join(self.stored)}."
        )

    def matching(self, filters: Filters) -> pl.LazyFrame:
        """Return the rows that pass the filters, other than the minimums."""
        tests = []
        if filters.day and self.board is CHANGES:
            tests.append(pl.col("game_date") == self.last_game_date(filters.day))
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

    def ranked(self, rows: pl.LazyFrame, filters: Filters) -> pl.LazyFrame:
        """Return the rows that reach the minimums, in the order asked for or else the board's."""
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
        """Return the stored columns of every row that the user did not rule out."""
        rows = self.matching(filters)
        if self.name != self.table.name:
            rows = self.board.rows(rows)
        rows = self.ranked(rows, filters).select(filters.columns or self.stored)
        return rows.head(filters.top) if filters.top else rows

    def last_game_date(self, through: date | None) -> date | None:
        """Return the last date with games up to `through`, since a day off changes nothing."""
        days = days_of(self.season.whole.read(outing_shapes))
        if through and not (days and days[0] <= through):
            first = f" The first is on {days[0]}." if days else ""
            raise InputError(f"No outing of {self.season.year} is stored through {through}.{first}")
        return max((day for day in days if day <= (through or date.max)), default=None)

    def _named(self, asked: str) -> pl.Expr:
        if self._id and asked.strip().isdecimal():
            return pl.col(self._id).cast(pl.String) == asked.strip()
        own = [n for n in self.stored if n.endswith("er_name") and n != "player_name"]
        name = self.column("--name", *own, "pitcher_name")
        # Most pitchers have no change, and their names are not mistakes.
        everyone = self.season.read(roster) if self.board is CHANGES else self.rows
        names = everyone.select(name.unique()).collect().to_series()
        if not (found := matching_names(names, asked)):
            self.remarks = [no_match(names, asked, f"player in {self.name}")]
        return name.is_in(found)


def _as_of_now(board: Board, season: Season) -> Board:
    """Return the board's mid-season form, if it has one and the season is under way."""
    if board.in_season is None:
        return board
    rest = catalog.find(board.in_season.asset)
    lines = season.read(catalog.find(board.asset))
    # On a replayed night the lines are final, and only the pitches show that it is mid-season.
    if season.is_fresh(rest) or lines.select(~pl.col("final").all()).collect().item():
        return board.now({rest.name: season.read(rest)})
    return board


def find_board(name: str) -> Board:
    """Return a board by its own name or its asset's. Any other asset makes a plain one."""
    if name in BOARDS:
        return BOARDS[name]
    if name not in catalog.tables():
        raise InputError(
            f"There is no table {name!r}. The boards are {', '.join(BOARDS)}. "
            f"The other assets are {', '.join(t for t in catalog.tables() if t not in BOARDS)}."
        )
    plain = Board(name, name, catalog.find(name).description.partition("\n")[0])
    return next((b for b in BOARDS.values() if b.asset == name and b.where is None), plain)


def check_day(outings: pl.LazyFrame, day: date) -> None:
    if day not in (days := days_of(outings)):
        stored = f" The dates run from {days[0]} to {days[-1]}." if days else ""
        raise InputError(f"No outing is stored for {day}.{stored}")
