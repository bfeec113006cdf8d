from datetime import date

import polars as pl
import pytest

from deception_assets.pitches.venues import PARK, home_venue, with_venues

GAME = ["game_pk", "game_date", "game_type", "home_team", "away_team"]


def game(home, day, away="SEA", game_type="R"):
    return pl.LazyFrame([(1, date.fromisoformat(day), game_type, home, away)], GAME, orient="row")


@pytest.mark.parametrize(
    ("pitches", "park"),
    [
        (game("TB", "2024-06-01"), "12"),
        (game("TB", "2025-06-01"), "2523"),
        (game("TB", "2027-06-01"), "12"),
        (game("OAK", "2024-06-01"), "10"),
        (game("ATH", "2024-06-01"), "10"),
        (game("OAK", "2025-06-01"), "2529"),
        (game("COL", "2024-04-27"), "5340"),
        (game("COL", "2024-04-29", away="ATH"), "19"),
        (game("COL", "2024-06-01", away="TOL"), "COL"),
        (game("COL", "2024-03-01", game_type="S"), "COL"),
    ],
)
def test_a_park_follows_from_the_club_and_the_date(pitches, park):
    assert with_venues(pitches).select(PARK).collect().item() == park


def test_the_schedule_outranks_the_club_and_the_date():
    for listed, venue in ((1, 5381), (2, 3)):
        scheduled = pl.LazyFrame({"game_pk": [listed], "venue_id": [5381]})
        found = with_venues(game("BOS", "2027-06-01"), scheduled).collect()
        assert found["venue_id"].item() == venue


def test_a_club_has_one_home_in_a_season():
    clubs = pl.DataFrame({"club": ["TB", "OAK", "ATH", "TOL", None]})
    found = clubs.select(home_venue(pl.col("club"), 2025)).to_series().to_list()
    assert found == [2523, 2529, 2529, None, None]


def test_club_and_date_give_every_real_games_venue(shared):
    files = [*(shared / "data/pitches").iterdir(), *(shared / "data/later").iterdir()]
    types = {"game_date": pl.Date, "game_pk": pl.Int64}
    games = pl.concat(pl.scan_parquet(file).select(GAME).cast(types).unique() for file in files)
    real = pl.scan_parquet(shared / "data/seasons/venues.parquet").rename({"venue_id": "real"})
    found = with_venues(games).join(real, on="game_pk").collect()
    assert found.height > 5000
    assert found["venue_id"].to_list() == found["real"].to_list()
