"""Season lines as they were downloaded or imported."""

from collections.abc import Iterator

import polars as pl

from deception_assets.catalog.shared_columns import PITCHER_ID, number
from deception_assets.forecast.columns import COUNTS, DECISIONS, LEADERBOARDS, ROLES, TABLE
from deception_assets.store.columns import Column
from deception_assets.store.declare import Request, Source


def _fetch_lines(request: Request) -> Iterator[str]:
    from deception_assets.sources.season_lines import fetch_lines

    return fetch_lines(request, official_lines, line_status)


def _fetch_leaderboards(request: Request) -> Iterator[str]:
    from deception_assets.sources.leaderboards import fetch_leaderboards

    return fetch_leaderboards(request, savant_leaderboards)


def _as_given(schema: pl.Schema, doc: str) -> list[Column]:
    others = {name: dtype for name, dtype in schema.items() if name != PITCHER_ID.name}
    return [PITCHER_ID, *(Column(n, dtype, doc, nullable=True) for n, dtype in others.items())]


official_lines = Source(
    name="official_lines",
    description="Every pitcher's regular-season line, from the Stats API.",
    group="forecast",
    columns=[
        PITCHER_ID,
        Column("pitcher_name", pl.String, "His name", nullable=True),
        Column("birth_date", pl.Date, "His date of birth", nullable=True),
        *(Column(name, pl.Int32, "Official season total") for name in COUNTS),
        Column("hits", pl.Int32, "Official season total", nullable=True),
        Column("team", pl.String, "His last MLB club that season, by Savant's code", nullable=True),
        Column("n_teams", pl.Int32, "How many clubs he pitched for", nullable=True),
        Column("position", pl.String, "His position: P, TWP (two-way), C and so on", nullable=True),
        *(Column(name, pl.Int32, "Official season total", nullable=True) for name in DECISIONS),
    ],
    key=["pitcher_id"],
    fetch=_fetch_lines,
)

line_status = Source(
    name="line_status",
    description="Whether the official lines were downloaded after the season's end. It is "
    "stored with them.",
    group="forecast",
    columns=[Column("season", pl.Int32, "The season"), Column("final", pl.Boolean, "They were")],
    key=["season"],
)

imported_lines = Source(
    name="imported_lines",
    description="Season tables brought in by `deception import`, such as FanGraphs' exports.",
    group="forecast",
    columns=_as_given(TABLE, "As in the imported table"),
    key=["pitcher_id"],
)

depth_chart = Source(
    name="depth_chart",
    description="The clubs, roles and playing time that the user expects, from `deception "
    "depth-chart`. It is stored with the season whose forecasts it changes, and is never a line.",
    group="forecast",
    columns=[
        Column("season", pl.Int32, "Next season, or this one for the rest of it"),
        PITCHER_ID,
        Column("team", pl.String, "His club by Savant's code, or FA for none", nullable=True),
        Column("role", pl.String, "His role", nullable=True, among=ROLES),
        *(number(*named) for named in (("ip", "Innings"), ("gs", "Starts"), ("sv", "Saves"))),
    ],
    key=["season", "pitcher_id"],
)

savant_leaderboards = Source(
    name="savant_leaderboards",
    description="Exit velocity, launch angle and xERA from Savant's season leaderboards, through "
    "pybaseball. MLB only.",
    group="forecast",
    columns=_as_given(LEADERBOARDS, "As on Savant's leaderboard"),
    key=["pitcher_id"],
    fetch=_fetch_leaderboards,
)
