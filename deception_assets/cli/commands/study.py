"""Any window against any other, with the original program's flags."""

from pathlib import Path
from typing import Any

import typer

app = typer.Typer()


def flag(name: str, help: str, default: Any = None) -> Any:
    """An option in both spellings: --train-start and --train_start."""
    spellings = dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])
    return typer.Option(default, *spellings, help=help)


@app.command()
def study(
    context: typer.Context,
    train_start: str = flag("train_start", "First training date, YYYY-MM-DD.", ...),
    train_end: str = flag("train_end", "Last training date.", ...),
    test_start: str | None = flag("test_start", "First test date."),
    test_end: str | None = flag("test_end", "Last test date."),
    level: str = flag("level", "The level of both windows: MLB or AAA.", "mlb"),
    train_level: str | None = flag("train_level", "The training window's level."),
    test_level: str | None = flag("test_level", "The test window's level."),
    train_game_type: str | None = flag(
        "train_game_type", "R regular (default), P postseason, W World Series, S spring."
    ),
    test_game_type: str | None = flag("test_game_type", "Likewise."),
    split_method: str | None = flag(
        "split_method", "temporal (default), or random halves of the training window."
    ),
    random_seed: int | None = flag("random_seed", "For a random split; 0 by default."),
    min_total_pitches: int | None = flag("min_total_pitches", "Both windows added; 50 by default."),
    min_test_pitches: int | None = flag("min_test_pitches", "10 by default."),
    standardize: str | None = flag("standardize", "Scale on the test (default) or train window."),
    model: str | None = flag("model", "pooled or reference. From here on, settings are defaults."),
    feature_names: str | None = flag("feature_names", "The model's features, with commas."),
    baseline_keys: str | None = flag("baseline_keys", "The baseline's features, with commas."),
    baseline_type: str | None = flag("baseline_type", "marginal, conditional, hybrid or adaptive."),
    baseline_alpha: float | None = flag("baseline_alpha", "Pitches of pull toward the prior."),
    decay: float | None = flag("decay", "The ridge penalty."),
    prob_shrinkage: float | None = flag("prob_shrinkage", "The prior's share of each probability."),
    out_ppi: str = flag("out_ppi", "The table of pitchers, .csv or .parquet.", "pitcher_ppi.csv"),
    out_model: str | None = flag("out_model", "The models' weights, .csv or .parquet."),
    offline: bool = flag("offline", "Download nothing.", False),
) -> None:
    """Train on one window of dates and test on another."""
    from deception_assets.api.studies import plan_study
    from deception_assets.report.export import check_target
    from deception_assets.store.folder import Store
    from deception_assets.unpredictability.design import unnested_keys

    options = {name: value for name, value in context.params.items() if value is not None}
    options = dict.fromkeys(["train_level", "test_level"], options.pop("level")) | options
    for name in {"feature_names", "baseline_keys"} & set(options):
        options[name] = options[name].replace(",", " ").split()
    run: dict[str, Any] = {"offline": options.pop("offline")}
    for name in {"out_ppi", "out_model"} & set(options):
        check_target(Path(options[name]))
        run[name] = str(Path(options.pop(name)).resolve())
    store = Store()
    settings = plan_study(store, **options).settings
    for key in unnested_keys(settings.feature_names, settings.baseline_keys):
        typer.echo(f"Warning: the baseline key {key} is not a factor of the model.", err=True)

    from deception_assets.graph import study as job
    from deception_assets.graph.launch import execute

    result = execute(store, job.study, {"ops": {"run_study": {"config": options | run}}})
    typer.echo(result.output_for_node("run_study"))
