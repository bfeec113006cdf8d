"""Everything at work on a small simulated league."""

from typing import Annotated

import typer

from deception_assets.cli.commands.ui import PortOption, ui
from deception_assets.cli.printing import print_answer

app = typer.Typer()

BOARDS = ("pitchers", "arsenals", "forecasts")


@app.command()
def demo(
    no_ui: Annotated[bool, typer.Option("--no-ui", help="Stop after the boards.")] = False,
    port: PortOption = 3000,
) -> None:
    """Simulate a small league in ./demo-data, build every asset, print the boards, start the UI."""
    from deception_assets import api
    from deception_assets.store.folder import Store
    from deception_assets.store.site import SHARED

    api.demo()
    for board in BOARDS:
        print_answer(api.show(board, top=10))
    typer.echo(f"The report: {Store().root / SHARED / 'index.html'}")
    typer.echo(f"To try other commands on this league, set DECEPTION_DATA={Store().root}")
    if not no_ui:
        ui(port)
