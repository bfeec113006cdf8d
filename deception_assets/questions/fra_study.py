"""The study behind FRA, on any run of stored seasons: what `deception fra-study` runs."""

from dataclasses import dataclass

import polars as pl

from deception_assets import catalog
from deception_assets.catalog.forecast import season_lines
from deception_assets.errors import DeceptionError, InputError
from deception_assets.forecast.pairs import back_to_back
from deception_assets.levels import LEVEL_NAMES, check_level, check_season
from deception_assets.questions.answer import Answer
from deception_assets.report.about import About
from deception_assets.report.document import Document, Grid, Section
from deception_assets.report.fields import Field
from deception_assets.season.reader import Season
from deception_assets.store.folder import Store

SHOWN = {name: Field(name.capitalize()) for name in ("subject", "statistic")} | {
    name: Field(name.capitalize(), digits=3) for name in ("value", "low", "high")
}


@dataclass(frozen=True, kw_only=True)
class FraStudy(Answer):
    figures: pl.DataFrame  # a row for each, with its interval

    def table(self) -> pl.DataFrame:
        return self.figures

    def document(self) -> Document:
        parts = self.figures.group_by("section", maintain_order=True)
        sections = [Section(str(name), table=Grid.of(rows, SHOWN)) for (name,), rows in parts]
        lead = "Low and high are the ends of a 95% interval."
        return Document("Study", "FRA and its rivals", self.about, self.notes, sections, lead)


def study_seasons(first: int, last: int, level: str) -> list[Season]:
    """Open the seasons from `first` through `last`, and refuse any that has no lines stored."""
    plan = catalog.plan(Store(), check_level(level))
    check_season(plan.level, first)
    check_season(plan.level, last)
    if first >= last:
        raise InputError("The study needs two seasons or more: give the earlier one first.")
    seasons = [Season(plan, year) for year in range(first, last + 1)]
    if absent := " ".join(str(season.year) for season in seasons if not season.has(season_lines)):
        raise DeceptionError(
            f"No {plan.level} lines are stored for {absent}. Import season tables, or run "
            f"`deception season {absent} --level {plan.level} --select season_lines`."
        )
    return seasons


def fra_study(first: int, last: int, level: str, min_ip: float) -> FraStudy:
    """Judge FRA and its rivals against next season's ERA, and refit it."""
    from deception_assets.forecast.study import FEWEST_PAIRS, run_study

    if not min_ip >= 1:
        raise InputError(f"--min-ip must be at least 1, not {min_ip:g}.")
    seasons = study_seasons(first, last, level)
    pairs = back_to_back(pl.concat(s.read(season_lines) for s in seasons).collect(), min_ip)
    if pairs.height < FEWEST_PAIRS:
        raise DeceptionError(
            f"Only {pairs.height} pairs of finished seasons have {min_ip:g} innings each, and the "
            f"study needs {FEWEST_PAIRS}. Add seasons or lower --min-ip."
        )
    plan = seasons[0].plan
    subject = f"{LEVEL_NAMES[plan.level]} {first}-{last}: {pairs.height} pairs"
    about = About(plan.level, last, None, "", None, plan.store.simulated, subject=subject)
    return FraStudy(about=about, figures=run_study(pairs, plan.settings.seed))
