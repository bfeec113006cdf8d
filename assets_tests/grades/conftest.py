import polars as pl
import pytest

from deception_assets.grades.whiffs import WhiffModel
from deception_assets.pitches.clean import clean_pitches


@pytest.fixture(scope="session")
def train(league):
    return clean_pitches(league[2024].pitches.lazy().filter(pl.col("game_date").dt.month() <= 5))


@pytest.fixture(scope="session")
def later(league):
    return clean_pitches(league[2025].pitches.lazy().filter(pl.col("game_date").dt.month() <= 4))


@pytest.fixture(scope="session")
def model(train):
    return WhiffModel().fit(train)


@pytest.fixture(scope="session")
def graded_with(model):
    def run(pitches, fitted=model):
        return fitted.predict(pitches).filter("graded")

    return run
