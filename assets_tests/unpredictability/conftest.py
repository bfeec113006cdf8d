import polars as pl
import pytest

from deception_assets.pitches.clean import clean_pitches
from deception_assets.pitches.features import pitch_features
from deception_assets.pitches.tendencies import batter_days, tendencies
from deception_assets.unpredictability import histories, league
from deception_assets.unpredictability.scoring import fit_and_score

NO_LAYER = pl.DataFrame(schema=league.SCHEMA)


def prepare(raw, settings):
    """Savant's rows as features and outings."""
    pitches = clean_pitches(raw.lazy()).lazy()
    features = pitch_features(pitches, tendencies(batter_days(pitches).lazy()).lazy()).lazy()
    return features, histories.list_outings(pitches, features, settings.model)


def score(raw, settings, layer=NO_LAYER):
    features, outings = prepare(raw, settings)
    sample = histories.evaluated_sample(features, outings.lazy(), settings.model)
    return fit_and_score(sample, layer, settings)


def stored(folder, table, season):
    return pl.read_parquet(folder / "mlb" / table / str(season) / "*.parquet")


@pytest.fixture(scope="session")
def april(league):
    """The simulated league's first weeks."""
    return league[2024].pitches.filter(pl.col("game_date") < pl.date(2024, 4, 25))


@pytest.fixture(scope="session")
def layer(built_folder):
    return stored(built_folder, "league_model", 2024)
