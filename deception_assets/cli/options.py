"""Options that several commands share."""

from typing import Annotated

import typer

from deception_assets.levels import Level

LevelOption = Annotated[Level, typer.Option(help="The level of play.", case_sensitive=False)]
AnyLevelOption = Annotated[
    Level | None, typer.Option(help="One level of play; both if left out.", case_sensitive=False)
]
SeasonOption = Annotated[int, typer.Option(help="The season's year.")]
