"""Search for the settings of the grades' trees: what `deception tune` runs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import polars as pl

from deception_assets import catalog
from deception_assets.catalog.pitches import season_pitches
from deception_assets.errors import DeceptionError, InputError
from deception_assets.grades.terms import TREE_MODELS
from deception_assets.levels import check_level, check_season
from deception_assets.questions.answer import Answer
from deception_assets.report.document import Document, Section
from deception_assets.season.dates import Span
from deception_assets.season.reader import Season
from deception_assets.store.folder import Store

if TYPE_CHECKING:
    from deception_assets.grades.tuning import Tuned

MOST_TRIALS = 1000


@dataclass(frozen=True, kw_only=True)
class Tuning(Answer):
    pitches: pl.DataFrame  # the inputs and results that the trees learnt from
    found: Sequence["Tuned"] = ()  # each model's best settings, and its loss before and after

    def table(self) -> pl.DataFrame:
        return pl.DataFrame([tuned._asdict() for tuned in self.found])

    def document(self) -> Document:
        lines = [
            f"{name}: held-out loss {before:.6f}"
            + (f" → {after:.6f}" if after < before else ", not beaten")
            for name, _, before, after in self.found
        ]
        title = f"Tuned on {self.pitches.height:,} pitches"
        return Document("Tuning", title, self.about, self.notes, [Section(lines=lines)])


def check_search(models: Sequence[str], trials: int) -> None:
    if unknown := [name for name in models if name not in TREE_MODELS]:
        raise InputError(f"{unknown[0]!r} can't be tuned. Choose from {', '.join(TREE_MODELS)}.")
    if not 1 <= trials <= MOST_TRIALS:
        raise InputError(f"--trials takes 1 to {MOST_TRIALS:,}, not {trials}.")


def training_season(season: int | None, level: str) -> Season:
    """Open the season given, or else the calibration dates of the latest that is stored."""
    plan = catalog.plan(Store(), check_level(level))
    if season is not None:
        check_season(plan.level, season)
        return Season(plan, season)
    if not (stored := plan.built(plan.raw)):
        raise DeceptionError(f"No {level} pitches are stored. Run `deception season YEAR` first.")
    calibration = plan.policy.stored(stored[-1])
    return Season(plan, calibration.season, Span(last=calibration.through))


def tune(
    season: Season, models: Sequence[str], trials: int, on_trial: Callable[[int], object]
) -> Iterator[Tuning]:
    """Search with pitchers held out, and yield the answer so far as each model is finished.

    With no `models`, it tunes all that the pitches allow. `on_trial` is told how many trials the
    whole search has.
    """
    from deception_assets.grades.models import GradeModel
    from deception_assets.grades.predictors import tree_models
    from deception_assets.grades.training import FEWEST_PITCHERS, FEWEST_PITCHES
    from deception_assets.grades.tuning import tune_trees

    rows = GradeModel.training_rows(season.read(season_pitches))
    if rows.is_empty():
        raise DeceptionError(
            f"Too little of {season.level} {season.year} is stored to tune on: it takes "
            f"{FEWEST_PITCHES:,} tracked regular-season pitches by {FEWEST_PITCHERS} pitchers. "
            "Download more of it."
        )
    possible = tree_models(rows)
    if lacking := [name for name in models if name not in possible]:
        raise DeceptionError(
            f"These pitches lack the tracking that {lacking[0]} learns from. "
            f"Only {', '.join(possible)} can be tuned on them."
        )
    models, settings = list(dict.fromkeys(models or possible)), season.plan.settings
    days = rows["game_date"]
    about = replace(season.about(season_pitches), dates=(days[0], days[-1]))
    answer = Tuning(about=about, pitches=rows)

    def count_trial() -> None:
        on_trial(trials * len(models))

    for tuned in tune_trees(
        rows, models, settings.grade_params, trials, settings.seed, count_trial
    ):
        yield (answer := replace(answer, found=[*answer.found, tuned]))
