"""The questions that first build or download what they read: studies, validation and tuning."""

from collections.abc import Sequence
from typing import Any

from deception_assets.catalog.forecast import season_lines
from deception_assets.catalog.pitches import season_pitches
from deception_assets.graph.building import build_season, selected
from deception_assets.graph.journal import Journal
from deception_assets.levels import check_level, check_season
from deception_assets.questions import fra_study as fra_question
from deception_assets.questions import tune as tune_question
from deception_assets.questions import validate as validate_question
from deception_assets.questions.study import Study, plan_study
from deception_assets.report.export import TABLES, Targets, check_targets
from deception_assets.season.reader import Season
from deception_assets.store.declare import Table
from deception_assets.store.folder import Store
from deception_assets.store.settings_file import save_setting


def study_dates(offline: bool = False, **options: Any) -> Study:
    """Train on one window of dates and test on another, with `deception study`'s options.

    It downloads the dates that are missing, unless `offline`.
    """
    from deception_assets.graph.recorder import Recorder
    from deception_assets.questions.study import fetch_windows, study_of_dates

    store, files = Store(), [options.get(name) for name in ("out_ppi", "out_model")]
    check_targets([file for file in files if file], TABLES)
    plan = plan_study(store, **options)
    with Recorder(store) as recorder:
        warnings = [] if offline else fetch_windows(store, plan, recorder.add)
    found = study_of_dates(store, plan, warnings).save(files[0])
    found.save_models(files[1])
    return found


def validate(season: int, level: str = "mlb", out: Targets = None) -> validate_question.Validation:
    """Judge both models, the grades and the forecasts on a season, building what it needs."""
    check_season(at := check_level(level), season)
    check_targets(out)
    names = [table.name for table in validate_question.TABLES]
    build_season(Journal(), Store(), at, season, selected(names))
    return validate_question.validate(season, level).save(out)


def fra_study(
    first: int, last: int, level: str = "mlb", min_ip: float = 100, out: Targets = None
) -> fra_question.FraStudy:
    """Judge FRA and its rivals against next season's ERA, and refit it, on stored seasons."""
    check_targets(out)
    for season in fra_question.study_seasons(first, last, level):
        _build(season, season_lines)
    return fra_question.fra_study(first, last, level, min_ip).save(out)


def tune(
    season: int | None = None,
    level: str = "mlb",
    trials: int = 15,
    model: str | Sequence[str] | None = None,
) -> tune_question.Tuning:
    """Search the settings of the grades' trees with pitchers held out, and write deception.toml."""
    from rich.console import Console
    from rich.progress import Progress

    models = [model] if isinstance(model, str) else model or []
    tune_question.check_search(models, trials)
    _build(tune_question.training_season(season, level), season_pitches)
    training = tune_question.training_season(season, level)
    with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
        bar = progress.add_task("Trials", total=None)
        for found in tune_question.tune(
            training, models, trials, lambda total: progress.update(bar, total=total, advance=1)
        ):
            latest = found.found[-1]  # written at once, so that Ctrl-C loses little
            save_setting(Store(), "grade_params", latest.model, dict(latest.params))
    return found


def _build(season: Season, table: Table) -> None:
    if not season.is_fresh(table):
        store, tables = season.plan.store, selected([table.name])
        build_season(Journal(), store, season.level, season.year, tables)
