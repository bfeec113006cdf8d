"""Each level's clubs and calendar, for files that don't say what kind of games they hold."""

from datetime import date

import polars as pl

from deception_assets.levels import Level

# Savant's codes, then FanGraphs' and Retrosheet's. COL is a club at both levels, and Colombia.
CLUBS = {
    "mlb": """
        ANA ARI ATH ATL AZ BAL BOS CHC CIN CLE CWS DET FLA HOU KC LAA LAD MIA MIL MIN NYM NYY OAK
        PHI PIT SD SEA SF STL TB TEX TOR WSH CHW KCR SDP SFG TBR WAS WSN KCA LAN NYA NYN SDN SFN
        SLN TBA
    """,
    "aaa": """
        ABQ BUF CLT DUR ELP GWN IND IOW JAX LHV LOU LV MEM NAS NOR OKC OMA RNO ROC RR SAC SL STP
        SUG SWB SYR TAC TOL WOR
    """,
}
_HOME, _AWAY = pl.col("home_team"), pl.col("away_team")
_PLAYS = {level: _HOME.is_in(c.split()) | _AWAY.is_in(c.split()) for level, c in CLUBS.items()}
# A game's level, "other" for any other league, or null if the file names no club.
LEAGUE = (
    pl.when(_PLAYS["aaa"])
    .then(pl.lit("aaa"))
    .when(_PLAYS["mlb"])
    .then(pl.lit("mlb"))
    .when((_HOME != "COL") | (_AWAY != "COL"))
    .then(pl.lit("other"))
)

# The regular season's first and last days, as month and day. Later years repeat the last one's.
REGULAR_SEASONS: dict[Level, dict[int, tuple[int, int, int, int]]] = {
    "mlb": {
        2008: (3, 30, 9, 30), 2009: (4, 5, 10, 6), 2010: (4, 4, 10, 3), 2011: (3, 31, 9, 28),
        2012: (4, 4, 10, 3), 2013: (3, 31, 9, 30), 2014: (3, 30, 9, 28), 2015: (4, 5, 10, 4),
        2016: (4, 3, 10, 2), 2017: (4, 2, 10, 1), 2018: (3, 29, 10, 1), 2019: (3, 28, 9, 29),
        2020: (7, 23, 9, 27), 2021: (4, 1, 10, 3), 2022: (4, 7, 10, 5), 2023: (3, 30, 10, 1),
        2024: (3, 28, 9, 30), 2025: (3, 27, 9, 28), 2026: (3, 25, 9, 27),
    },
    "aaa": {
        2022: (4, 5, 9, 28), 2023: (3, 31, 9, 24), 2024: (3, 29, 9, 22), 2025: (3, 28, 9, 21),
        2026: (3, 27, 9, 20),
    },
}  # fmt: skip
# Series abroad that counted while everyone else was in spring training, and a club in each.
OPENERS_ABROAD = {
    date(year, 3, first + night): club
    for year, first, club in (
        (2008, 25, "BOS"), (2012, 28, "SEA"), (2014, 22, "LAD"), (2019, 20, "SEA"),
        (2024, 20, "LAD"), (2025, 18, "LAD"),
    )
    for night in (0, 1)
}  # fmt: skip
SOME_ROUND = "D"  # the date shows that a game is of the postseason, but not its round


def with_game_types(rows: pl.DataFrame, level: Level) -> pl.DataFrame:
    """Fill a blank `game_type` from the game's other rows, or else from the calendar."""
    if not rows["game_type"].has_nulls():
        return rows
    day = pl.col("game_date")
    by_date = {d: _game_type(level, d) for d in rows["game_date"].unique()}
    abroad = day.replace_strict(OPENERS_ABROAD, default=None, return_dtype=pl.String)
    return rows.with_columns(
        game_type=pl.coalesce(
            "game_type",
            pl.col("game_type").max().over("game_pk"),
            pl.when((abroad == _HOME) | (abroad == _AWAY)).then(pl.lit("R")),
            day.replace_strict(by_date, return_dtype=pl.String),
        )
    )


def could_be_played(level: Level, day: date, game_type: str | None) -> bool:
    """Say whether any season has had such a game near this time of year."""
    if game_type == "R":
        return _game_type(level, day) == "R" or day in OPENERS_ABROAD
    return (2, 20) <= (day.month, day.day) <= (11, 7)


def _game_type(level: Level, day: date) -> str:
    seasons = REGULAR_SEASONS[level]
    dates = seasons.get(day.year, seasons[max(seasons)])
    if (day.month, day.day) < dates[:2]:
        return "S"
    return "R" if (day.month, day.day) <= dates[2:] else SOME_ROUND
