"""Any window against any other, with the original program's flags."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

import typer

from deception_assets.study_options import OPTIONS, REQUIRED

app = typer.Typer()

LISTS = [name for name, option in OPTIONS.items() if option.kind == list[str]]


def _flag(name: str) -> Parameter:
    """An option in both spellings: --train-start and --train_start. Lists take commas."""
    kind, help = OPTIONS[name]
    if name in LISTS:
        kind, help = str, f"{help} Put commas between them."
    spellings = dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])
    option = typer.Option(... if name in REQUIRED else None, *spellings, help=help)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=kind)


def study(**flags: Any) -> None:
    """Train on one window of dates and test on another."""
    from deception_assets.api.studies import plan_study
    from deception_assets.report.export import check_target
    from deception_assets.store.folder import Store

    options = {"out_ppi": "pitcher_ppi.csv"} | {k: v for k, v in flags.items() if v is not None}
    config: dict[str, Any] = dict(options)
    for name in options.keys() & LISTS:
        config[name] = options[name].replace(",", " ").split()
    for name in options.keys() & {"out_ppi", "out_model"}:
        check_target(Path(options[name]))
        config[name] = str(Path(options[name]).resolve())
    store = Store()
    plan_study(store, **config)  # so that a mistake is told before Dagster loads

    from deception_assets.graph import study as job
    from deception_assets.graph.launch import execute

    result = execute(store, job.study, {"ops": {"run_study": {"config": config}}})
    summary, warnings = result.output_for_node("run_study")
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)
    typer.echo(summary)


study.__signature__ = Signature([_flag(name) for name in OPTIONS])  # type: ignore[attr-defined]
app.command()(study)
