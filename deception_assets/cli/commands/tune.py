"""Search for the grade models' settings."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from deception_assets.cli.options import LevelOption
from deception_assets.errors import DeceptionError, InputError
from deception_assets.levels import Level, check_season

if TYPE_CHECKING:
    import polars as pl

    from deception_assets.store.folder import Store

app = typer.Typer()


@app.command()
def tune(
    season: Annotated[
        int | None,
        typer.Option(help="Learn from this season. If left out, the latest's calibration data."),
    ] = None,
    level: LevelOption = "mlb",
    trials: Annotated[int, typer.Option(min=1, max=1000, help="Trials for each model.")] = 15,
    model: Annotated[
        list[str] | None,
        typer.Option(help="stuff, location, pitching or run_value; all if left out."),
    ] = None,
) -> None:
    """Search the grade models' settings with pitchers held out, and write deception.toml."""
    from rich.console import Console
    from rich.progress import Progress

    from deception_assets.grades.terms import TREE_MODELS
    from deception_assets.settings import SETTINGS_FILE, load_settings
    from deception_assets.store.folder import Store

    models = list(dict.fromkeys(model or TREE_MODELS))
    if unknown := [name for name in models if name not in TREE_MODELS]:
        raise InputError(f"{unknown[0]!r} can't be tuned. Choose from {', '.join(TREE_MODELS)}.")
    store = Store()
    settings = load_settings(store.root)
    rows = _training_rows(store, level, season)

    from deception_assets.grades.predictors import tree_models
    from deception_assets.grades.tuning import tune_trees

    possible = tree_models(rows)
    if model and (lacking := [name for name in models if name not in possible]):
        raise DeceptionError(
            f"These pitches lack the tracking that {lacking[0]} learns from. "
            f"Only {', '.join(possible)} can be tuned on them."
        )
    models = [name for name in models if name in possible]
    typer.echo(
        f"Tuning on {rows.height:,} {level} pitches{' (simulated)' * store.simulated}, "
        f"{rows['game_date'][0]} to {rows['game_date'][-1]}, with seed {settings.seed}."
    )
    with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
        bar = progress.add_task("Trials", total=trials * len(models))
        search = tune_trees(
            rows,
            models,
            settings.grade_params,
            trials,
            settings.seed,
            lambda: progress.advance(bar),
        )
        found = []
        for tuned in search:
            _write(store, tuned.model, tuned.params)  # at once, so that Ctrl-C loses little
            found.append(tuned)
    for name, _, before, after in found:
        change = f"{before:.6f} → {after:.6f}" if after < before else f"{before:.6f}, not beaten"
        typer.echo(f"{name}: held-out loss {change}")
    typer.echo(f"Wrote {store.root / SETTINGS_FILE}. Run `deception refresh` to use the settings.")


def _training_rows(store: "Store", level: Level, season: int | None) -> "pl.DataFrame":
    import polars as pl

    from deception_assets import catalog
    from deception_assets.catalog.pitches import season_pitches
    from deception_assets.cli.building import build_season, selected
    from deception_assets.store.lineage import Node

    plan, wanted = catalog.plan(store, level), pl.lit(True)
    if season is not None:
        check_season(level, season)
    elif stored := plan.built(plan.raw):
        calibration = plan.policy.stored(stored[-1])
        season, wanted = calibration.season, pl.col("game_date") <= calibration.through
    else:
        raise DeceptionError(f"No {level} pitches are stored. Run `deception season YEAR` first.")
    build_season(store, level, season, selected([season_pitches.name]))

    from deception_assets.grades.models import GradeModel
    from deception_assets.grades.training import FEWEST_PITCHERS, FEWEST_PITCHES

    pitches = catalog.plan(store, level).read(Node(season_pitches, season))
    rows = GradeModel.training_rows(pitches.filter(wanted))
    if rows.is_empty():
        raise DeceptionError(
            f"Too little of {level} {season} is stored to tune on: it takes {FEWEST_PITCHES:,} "
            f"tracked regular-season pitches by {FEWEST_PITCHERS} pitchers. Download more of it."
        )
    return rows


def _write(store: "Store", model: str, params: Mapping[str, float]) -> None:
    """Set one model's table, and keep the file's other keys and comments."""
    import tomlkit

    from deception_assets.settings import SETTINGS_FILE
    from deception_assets.store.files import replace_file

    path = (store.root / SETTINGS_FILE).resolve()
    with store.lock("settings"):
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
        document.setdefault("grade_params", tomlkit.table(is_super_table=True))[model] = params
        replace_file(path, tomlkit.dumps(document).encode())
