"""Where an answer's numbers come from, and what its reader must be warned of.

Every board, page, picture and result in Python takes its label and its warnings from `About`.
"""

import calendar
from dataclasses import dataclass, replace
from datetime import date
from typing import Self, TypeVar

import polars as pl

from deception_assets.levels import LEVEL_NAMES, Level
from deception_assets.store.declare import Calibration

SIMULATED = "SIMULATED data: these pitchers and games are not real."
PROVISIONAL = "Provisional: the scale comes from this unfinished season, and will move."
POSTSEASON = "Only postseason games are stored, and season figures cover the regular season."
CREDIT = "Data: MLB Advanced Media's Statcast, through Baseball Savant."
FEWEST_IN_A_MONTH = 1000  # pitches, below which a model can lose to its baseline by chance

Rows = TypeVar("Rows", pl.DataFrame, pl.LazyFrame)


@dataclass(frozen=True)
class About:
    level: Level
    season: int
    dates: tuple[date, date] | None  # the first and last; None where no pitches are stored
    model: str  # of the next pitch; empty for an answer that has nothing to do with it
    calibration: Calibration | None  # None for a table that no fitted model is behind
    simulated: bool
    postseason_only: bool = False  # a table of the regular season is empty for this reason
    subject: str = ""  # what was judged, where that is not a league's season
    from_statcast: bool = True
    losing_months: tuple[int, ...] = ()  # in which the model guesses worse than its baseline
    scale_season: int | None = None  # whose average pitcher has a run grade of 100

    @property
    def league(self) -> str:
        league = f"{LEVEL_NAMES[self.level]} {self.season}"
        return f"Simulated {league}" if self.simulated else league

    @property
    def method(self) -> str:
        model = self.model and f"{self.model} model"
        calibrated = f"calibrated on {self.calibration.label}" if self.calibration else ""
        return " · ".join(filter(None, [model, calibrated, self.borrowed_scale]))

    @property
    def borrowed_scale(self) -> str:
        """Whose average a run grade of 100 is, unless the answer is about that season's league."""
        own = self.scale_season == self.season and not self.subject
        return "" if own or not self.scale_season else f"grade 100 is {self.scale_season}'s average"

    @property
    def period(self) -> str:
        if self.dates:
            return " to ".join(dict.fromkeys(map(str, self.dates)))
        if self.subject:
            return ""
        return "no regular-season pitches stored" if self.postseason_only else "no pitches stored"

    @property
    def brief(self) -> str:
        """What and when, which is all that a page's header has room for."""
        return " · ".join(filter(None, [self.subject or self.league, self.period]))

    @property
    def line(self) -> str:
        """The label that heads an answer: what, when, and by which models."""
        return " · ".join(filter(None, [self.brief, self.method]))

    @property
    def warnings(self) -> list[str]:
        found = [SIMULATED] if self.simulated else []
        if self.calibration and self.calibration.provisional:
            found.append(PROVISIONAL)
        if self.calibration and (why := self.calibration.why_not_shipped):
            found.append(f"The models were fitted on the stored pitches, because {why}.")
        if self.losing_months:
            months = ", ".join(calendar.month_name[month] for month in self.losing_months)
            found.append(
                f"The model guesses worse than its baseline in {months}, so its chances and scores "
                "say little. Store a full season to calibrate on."
            )
        return [*found, POSTSEASON] if self.postseason_only else found

    @property
    def credit(self) -> str:
        return CREDIT if self.from_statcast and not self.simulated else ""

    @property
    def is_untried(self) -> bool:
        """Whether the pooled model had less than a season to learn from, and may be no good."""
        return self.model == "pooled" and bool(self.calibration and not self.calibration.full)

    def tried_on(self, scores: pl.LazyFrame) -> Self:
        """Hold an untried model against the season's `pitch_scores`, and note where it loses."""
        if not self.is_untried:
            return self
        return replace(self, losing_months=tuple(losing_months(scores)["month"]))

    def label(self, rows: Rows) -> Rows:
        """Add the columns that say the same of a table that leaves its answer behind."""
        if self.calibration:
            rows = rows.with_columns(calibration=pl.lit(self.calibration.label))
        return rows.with_columns(simulated=True) if self.simulated else rows


def scale_season(grades: pl.DataFrame | pl.LazyFrame) -> int | None:
    """Return the season whose average is 100 in a table of arsenals."""
    return grades.lazy().select(pl.max("scale_season")).collect().item()


def losing_months(scores: pl.LazyFrame) -> pl.DataFrame:
    """Return the months in which the model was more surprised than its baseline."""
    return (
        scores.group_by(month=pl.col("game_date").dt.month())
        .agg(pl.col("surp_model", "surp_base").mean(), pitches=pl.len())
        .filter(pl.col("surp_model") > pl.col("surp_base"), pl.col("pitches") >= FEWEST_IN_A_MONTH)
        .sort("month")
        .collect()
    )
