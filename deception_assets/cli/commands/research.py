"""Studies, validation and tuning."""

from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from deception_assets.cli.options import LevelOption, OutOption, SeasonOption
from deception_assets.cli.printing import print_answer
from deception_assets.study_options import LISTS, OPTIONS, REQUIRED

app = typer.Typer()


def _flag(name: str) -> Parameter:
    """Return an option in both spellings: --train-start and --train_start. Lists take commas."""
    kind, help = OPTIONS[name]
    if name in LISTS:
        kind, help = str, f"{help} Put commas between them."
    spellings = dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])
    option = typer.Option(... if name in REQUIRED else None, *spellings, help=help)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=kind)


def study(**flags: Any) -> None:
    """Train on one window of dates and test on another."""
    from deception_assets import api

    options: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    options.setdefault("out_ppi", "pitcher_ppi.csv")
    written = [options[name] for name in ("out_ppi", "out_model") if name in options]
    print_answer(api.study_dates(**options), written)


study.__signature__ = Signature([_flag(name) for name in OPTIONS])  # type: ignore[attr-defined]
app.command()(study)


@app.command()
def validate(season: SeasonOption, level: LevelOption = "mlb", out: OutOption = None) -> None:
    """Judge both models, the grades and the forecasts on a stored season. Builds what it needs."""
    from deception_assets import api

    print_answer(api.validate(season, level, out), out)


@app.command()
def fra_study(
    first: Annotated[int, typer.Argument(help="The first season.")],
    last: Annotated[int, typer.Argument(help="The last season.")],
    level: LevelOption = "mlb",
    min_ip: Annotated[float, typer.Option(help="Innings needed in both seasons.")] = 100,
    out: OutOption = None,
) -> None:
    """Judge FRA and its rivals against next season's ERA, and refit it, on stored seasons."""
    from deception_assets import api

    print_answer(api.fra_study(first, last, level, min_ip, out), out)


@app.command()
def tune(
    season: Annotated[
        int | None,
        typer.Option(help="Learn from this season. If left out, the latest's calibration data."),
    ] = None,
    level: LevelOption = "mlb",
    trials: Annotated[int, typer.Option(help="Trials for each model.")] = 15,
    model: Annotated[
        list[str] | None,
        typer.Option(help="stuff, location, pitching or run_value; all if left out."),
    ] = None,
) -> None:
    """Search the grade models' settings with pitchers held out, and write deception.toml."""
    from deception_assets import api

    print_answer(api.tune(season, level, trials, model))
    typer.echo("Wrote deception.toml. Run `deception refresh` to use the settings.")
