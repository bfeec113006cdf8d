"""List the fitted models, and export or recheck those that ship."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
group = typer.Typer()
app.add_typer(group, name="models")


@group.callback(invoke_without_command=True)
def models(context: typer.Context) -> None:
    """List the fitted models, shipped and stored, and what each was trained on."""
    if context.invoked_subcommand:
        return
    from deception_assets import api

    for (level, season), rows in api.models().group_by("level", "season", maintain_order=True):
        typer.echo(f"Used by {level} {season}:" if season else "Shipped with Deception:")
        for row in rows.iter_rows(named=True):
            problem = f" Not usable: {row['problem']}." if row["problem"] else ""
            source = f"{row['source']}, " if season else ""
            typer.echo(f"  {row['model']:24}{source}trained on {row['trained_on']}.{problem}")


@group.command()
def export(
    season: Annotated[int | None, typer.Option(help="The latest built, if left out.")] = None,
    out: Annotated[Path | None, typer.Option(help="A folder, in place of the package's.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Only this model. Repeatable.")] = None,
) -> None:
    """Rewrite the shipped models from those of a built MLB season."""
    from deception_assets import api

    paths = api.export_models(season, out, model)
    size = sum(path.stat().st_size for path in paths) / 1e6
    typer.echo(f"Wrote {len(paths)} models ({size:.1f} MB) to {paths[0].parent}.")


@group.command()
def recheck() -> None:
    """Carry the shipped models over an edit to the code that changed none of their results."""
    from deception_assets import api

    for name, outcome in api.recheck_models().items():
        typer.echo(f"{name:24}{outcome}")
