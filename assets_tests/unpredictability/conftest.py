import polars as pl
import pytest

from deception_assets.pitches.clean import clean_pitches
from deception_assets.pitches.features import pitch_features
from deception_assets.pitches.tendencies import batter_days, tendencies
from deception_assets.unpredictability import histories
from deception_assets.unpredictability.league import LeagueModel
from deception_assets.unpredictability.scoring import fit_and_score

UNFITTED = LeagueModel()


def prepare(raw, settings, whole=False):
    """Savant's rows as features and outings. With `whole`, no outing counts as incomplete."""
    pitches = clean_pitches(raw.lazy()).lazy()
    pitches = pitches.with_columns(pl.col("incomplete") & (not whole))
    features = pitch_features(pitches, tendencies(batter_days(pitches).lazy()).lazy()).lazy()
    return features, histories.list_outings(pitches, features, settings.model)


def score(raw, settings, layer=UNFITTED):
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
    return LeagueModel.from_table(stored(built_folder, "league_model", 2024))
