"""Where a game was played. A park is a venue, known by MLB's id, which outlasts its sponsors.

The schedule gives each game's venue, and `season_pitches` carries it as `venue_id`. Savant's rows
name only the clubs, so without a schedule the venue follows from the home club and the date.
"""

from datetime import date

import polars as pl

HOME_VENUES = {
    "ATH": 2529, "ATL": 4705, "AZ": 15, "BAL": 2, "BOS": 3, "CHC": 17, "CIN": 2602, "CLE": 5,
    "COL": 19, "CWS": 4, "DET": 2394, "HOU": 2392, "KC": 7, "LAA": 1, "LAD": 22, "MIA": 4169,
    "MIL": 32, "MIN": 3312, "NYM": 3289, "NYY": 3313, "PHI": 2681, "PIT": 31, "SD": 2680,
    "SEA": 680, "SF": 2395, "STL": 2889, "TB": 12, "TEX": 5325, "TOR": 14, "WSH": 3309,
}  # fmt: skip
# Savant's other codes for the same clubs. It has used both OAK and ATH for the Oakland years.
OTHER_CODES = {"OAK": "ATH", "ARI": "AZ", "ANA": "LAA", "FLA": "MIA"}
# A club's home in other seasons: the first, the last and the venue.
OTHER_HOMES = (
    ("ATH", 1968, 2024, 10),  # the Oakland Coliseum
    ("ATL", 1997, 2016, 16),  # Turner Field
    ("TB", 2025, 2025, 2523),  # Steinbrenner Field
    ("TEX", 1994, 2019, 13),  # the open-air park in Arlington
    ("TOR", 2020, 2020, 2756),  # Buffalo
)
MEXICO_CITY, LAS_VEGAS, LONDON, SEOUL, WILLIAMSPORT = 5340, 5355, 5381, 5150, 2735
# Home games that were played elsewhere: the club, the first and last dates, and the venue.
NEUTRAL_SITES = (
    ("BOS", date(2019, 6, 29), date(2019, 6, 30), LONDON),
    ("TOR", date(2021, 4, 1), date(2021, 5, 31), 2536),  # Dunedin
    ("TOR", date(2021, 6, 1), date(2021, 7, 21), 2756),  # Buffalo
    ("SD", date(2023, 4, 29), date(2023, 4, 30), MEXICO_CITY),
    ("STL", date(2023, 6, 24), date(2023, 6, 25), LONDON),
    ("SD", date(2024, 3, 20), date(2024, 3, 20), SEOUL),
    ("LAD", date(2024, 3, 21), date(2024, 3, 21), SEOUL),
    ("COL", date(2024, 4, 27), date(2024, 4, 28), MEXICO_CITY),
    ("NYM", date(2024, 6, 8), date(2024, 6, 8), LONDON),
    ("PHI", date(2024, 6, 9), date(2024, 6, 9), LONDON),
    ("STL", date(2024, 6, 20), date(2024, 6, 20), 3949),  # Rickwood Field
    ("DET", date(2024, 8, 18), date(2024, 8, 18), WILLIAMSPORT),
    ("CHC", date(2025, 3, 18), date(2025, 3, 19), 2397),  # the Tokyo Dome
    ("CIN", date(2025, 8, 2), date(2025, 8, 3), 6130),  # Bristol Motor Speedway
    ("NYM", date(2025, 8, 17), date(2025, 8, 17), WILLIAMSPORT),
    ("AZ", date(2026, 4, 25), date(2026, 4, 26), MEXICO_CITY),
    ("ATH", date(2026, 6, 8), date(2026, 6, 14), LAS_VEGAS),
)
EXHIBITIONS = ("S", "E", "A")  # game types whose home club is not in its own park


def home_venue(club: pl.Expr, season: pl.Expr | int) -> pl.Expr:
    """Give the id of an MLB club's home park in a season, and null for any other club."""
    code = club.replace(OTHER_CODES)
    year = pl.lit(season) if isinstance(season, int) else season
    moved = (
        pl.when(code == name, year.is_between(first, last)).then(venue)
        for name, first, last, venue in OTHER_HOMES
    )
    usual = code.replace_strict(HOME_VENUES, default=None, return_dtype=pl.Int32)
    return pl.coalesce(*moved, usual).cast(pl.Int32)


def _by_club_and_date() -> pl.Expr:
    home, day = pl.col("home_team").replace(OTHER_CODES), pl.col("game_date")
    neutral = (
        pl.when(home == club, day.is_between(first, last)).then(venue)
        for club, first, last, venue in NEUTRAL_SITES
    )
    # Columbus and Colorado are both COL, so the visitors must not be from another league.
    in_mlb = pl.col("away_team").is_in([*HOME_VENUES, *OTHER_CODES]).fill_null(True)
    counts = ~pl.col("game_type").is_in(EXHIBITIONS).fill_null(False)
    return pl.when(in_mlb, counts).then(pl.coalesce(*neutral, home_venue(home, day.dt.year())))


def with_venues(pitches: pl.LazyFrame, scheduled: pl.LazyFrame | None = None) -> pl.LazyFrame:
    """Add each pitch's `venue_id`, unless it is there already. Outside MLB it is null.

    `pitches` has Savant's date, game type and clubs, and `scheduled` a `venue_id` by `game_pk`.
    """
    if "venue_id" in pitches.collect_schema():
        return pitches
    game = ["game_date", "game_type", "home_team", "away_team"]
    venues = pitches.select(game).unique().with_columns(venue_id=_by_club_and_date().cast(pl.Int32))
    rows = pitches.join(venues, game, "left", nulls_equal=True, maintain_order="left")
    if scheduled is None:
        return rows
    listed = scheduled.select("game_pk", listed="venue_id").unique()
    return (
        rows.join(listed, "game_pk", "left", maintain_order="left")
        .with_columns(venue_id=pl.coalesce("listed", "venue_id"))
        .drop("listed")
    )


# A pitch's park as text, after `with_venues`: its venue, or outside MLB its home club.
PARK = pl.coalesce(pl.col("venue_id").cast(pl.String), "home_team")
