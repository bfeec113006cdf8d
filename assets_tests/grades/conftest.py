import polars as pl
import pytest

from deception_assets.grades.inputs import gradable
from deception_assets.grades.models import fit_models, grade
from deception_assets.pitches.clean import clean_pitches


@pytest.fixture(scope="session")
def taught(league):
    return clean_pitches(league[2024].pitches.lazy().filter(pl.col("game_date").dt.month() <= 5))


@pytest.fixture(scope="session")
def later(league):
    return clean_pitches(league[2025].pitches.lazy().filter(pl.col("game_date").dt.month() <= 4))


@pytest.fixture(scope="session")
def models(taught):
    return fit_models(taught.lazy(), {}, 0)


@pytest.fixture(scope="session")
def graded_with(models):
    def run(pitches, fitted=models):
        return grade(gradable(pitches.lazy(), fitted), fitted)

    return run
