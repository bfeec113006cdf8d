"""What a board is: how it picks and ranks its rows, and what it says of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from deception_assets.forecast.columns import FRA_BASIS
from deception_assets.report.fields import FIELDS

# Of the leader's sample: about 50 innings in a full season, and still some in April.
QUALIFYING_SHARE = 0.25
FEWEST_ROWS = 10

FROM_ONE_SEASON = (
    "With no earlier season to learn from, this ERA forecast is only a formula: FRA, or another "
    "estimator where FRA is blank."
)
FROM_PITCHES = "These lines are counted from the stored pitches, which don't give an ERA."
BY_RUNS = "Luck is judged from runs allowed (RA9), of which 92% are taken to be earned."
NO_RUNS = (
    "Nobody's luck can be judged, since neither ERAs nor the games' scores are stored. Download "
    "the season's lines, or import a table that has ERA."
)
NO_LEAGUE = "Nobody is priced, since the stored lines are only part of a league."
LEFT_OUT = {
    "sv_forecast": "Saves are left out of the prices, since the stored lines have none. Download "
    "the season again, or import a table that has SV.",
    "era_forecast": "ERA is left out of the prices, since it can't be forecast from these lines.",
    "whip_forecast": "WHIP is left out of the prices, since the stored lines have no hits.",
    "so_forecast": "Strikeouts are left out of the prices, since the stored lines have none.",
}
NO_SAVES = "Saves are not forecast, since the stored lines have none."
CHARTED = "from_depth_chart"  # shown only where a depth chart has set something


@dataclass(frozen=True, eq=False)
class Board:
    asset: str
    title: str
    about: str = ""
    # Names and spaces. Those marked * are left to the site, which has the room.
    columns: str = ""
    sort: Sequence[str] = ()  # the later ones settle ties and blanks
    reverse: bool = False  # worst first
    size: str | None = None  # the column that a minimum applies to
    minimum: int | None = 0  # None for a share of the leader's
    where: pl.Expr | None = None
    scored_only: bool = False  # the unscored are named below the board, with the reason
    # For each score, the column that says why it is blank. By default, the first sort's is `note`.
    notes: Mapping[str, str] | None = None
    empty: str = ""  # why its table may have no rows
    span_columns: str = ""  # in place of `columns` for a span of dates
    in_season: "Board | None" = None  # what takes its place while a season is under way

    def names(self, wide: bool) -> list[str]:
        return [n.rstrip("*") for n in self.columns.split() if wide or not n.endswith("*")]

    def now(self, tables: Mapping[str, pl.LazyFrame]) -> "Board":
        """Return its mid-season form if that has rows among `tables`, which are by asset name."""
        rows = tables.get(self.in_season.asset) if self.in_season else None
        if self.in_season is None or rows is None or rows.head(1).collect().is_empty():
            return self
        return self.in_season

    def names_for(self, rows: pl.LazyFrame, wide: bool) -> list[str]:
        """Return `names`, with RA9 only in place of ERA, and the depth chart's marks if any."""
        names, stored = self.names(wide), rows.collect_schema()
        if not names or CHARTED not in stored:
            return names
        charted, era, ra9 = rows.select(pl.count(CHARTED, "era", "ra9")).collect().row(0)
        unused = "era" if "ra9" in names and ra9 and not era else "ra9"
        return [name for name in names if name != unused] + ([CHARTED] if charted else [])

    def default_minimum(self, rows: pl.LazyFrame) -> int:
        """Early in a season few have the usual minimum, so it follows the leader."""
        if self.size is None or self.minimum == 0:
            return 0
        sizes = rows.select(self.size).collect().to_series()
        share = int(QUALIFYING_SHARE * float(sizes.top_k(1).sum()))
        if self.minimum is None:
            return share
        reached = (sizes >= self.minimum).sum() >= FEWEST_ROWS
        return self.minimum if reached else min(share, self.minimum)

    def rows(self, table: pl.LazyFrame) -> pl.LazyFrame:
        return table if self.where is None else table.filter(self.where)

    def ranked(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        if not self.sort:
            return rows
        descending = [falls(name) != self.reverse for name in self.sort]
        return rows.sort(self.sort, descending=descending, nulls_last=True, maintain_order=True)

    def caveats(self, rows: pl.LazyFrame) -> list[str]:
        """Why the board's scores are blank, if they are, and any limit of its forecasts."""

        def distinct(name: str, *tests: pl.Expr) -> list[str]:
            if not self.sort or name not in rows.collect_schema():
                return []
            values = rows.filter(True, *tests).select(pl.col(name).drop_nulls().unique().sort())
            return values.collect().to_series().to_list()

        def commonest(name: str, test: pl.Expr) -> list[str]:
            if name not in rows.collect_schema():
                return []
            modes = rows.filter(test).select(pl.col(name).drop_nulls().mode().sort().head(1))
            return modes.collect().to_series().to_list()

        blanks = [
            f"{FIELDS[score].label} is blank. {sentence(note)}"
            for score, column in (self.notes or dict.fromkeys(self.sort[:1], "note")).items()
            if score in FIELDS
            for note in commonest(column, pl.col(score).is_null().all())
        ]
        formulas = distinct("method", pl.col("training_pairs") == 0)
        counted = "pitches" in distinct("line_source")
        return [
            *([self.empty] if self.empty and rows.head(1).collect().is_empty() else []),
            *([FROM_PITCHES] if counted else []),
            *self.unforecast(rows),
            *blanks,
            *distinct("caveat"),
            *([FROM_ONE_SEASON] if formulas else []),
            *(f"FRA: {b}." for b in distinct("fra_basis") if b != FRA_BASIS["mlb"]),
        ]

    def unforecast(self, rows: pl.LazyFrame) -> list[str]:
        """Say what a board of trades or of totals had to do without."""
        if not {"luck", "sv_forecast"} & set(self.names(wide=True)):
            return []
        known = rows.select(pl.all().count()).collect().row(0, named=True)
        if not known["pitcher_id"]:
            return []
        if "luck" in self.sort:
            return [] if known["era"] else [BY_RUNS if known["ra9"] else NO_RUNS]
        if "draft_value" not in self.sort:
            return [NO_SAVES] if known["ip_forecast"] and not known["sv_forecast"] else []
        if not known["draft_value"]:
            return [NO_LEAGUE]
        return [why for name, why in LEFT_OUT.items() if not known[name]]


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:].rstrip('.')}."


def falls(name: str) -> bool:
    """Whether a number sorts from high to low, which puts the best first."""
    return name not in FIELDS or FIELDS[name].better >= 0
