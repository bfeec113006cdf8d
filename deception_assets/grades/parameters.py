"""The grade model's plain parameters, which can be read without loading its trees."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, Self

import polars as pl

from deception_assets.grades.imputation import Corrections, Imputer
from deception_assets.grades.inputs import Zones
from deception_assets.grades.intervals import Noise
from deception_assets.grades.parks import Parks
from deception_assets.grades.scales import Scales, Seasons, run_grades
from deception_assets.grades.terms import SEASON_PART, nearest


@dataclass
class Parameters:
    """Everything fitted besides the predictors. Each field is plain JSON."""

    features: list[str] = field(default_factory=list)  # the inputs that the training data had
    n_pitches: dict[str, int] = field(default_factory=dict)  # learnt from, by pitch group
    dates: list[str] = field(default_factory=list)  # the first and last calibration date
    year: int = 0  # of the last
    count_values: list[float | None] = field(default_factory=list)
    zones: Zones = field(default_factory=dict)
    parks: Parks = field(default_factory=dict)
    imputer: Imputer = field(default_factory=lambda: Imputer(features=[], normals={}))
    corrections: Corrections = field(default_factory=dict)
    scales: Scales = field(default_factory=dict)
    seasons: Seasons = field(default_factory=dict)  # those whose average is known
    noise: Noise = field(default_factory=dict)
    # By group: the points by which stuff typically misses when his fastball has to be assumed.
    without_fastball: dict[str, float] = field(default_factory=dict)
    # By group, model and input: its share of what moves the predictions.
    importance: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)

    def scale_season(self, season: int) -> int | None:
        """Return the season whose average is 100 for the pitches of `season`, if any is known."""
        return nearest(self.seasons, int(season))

    def run_grades(self) -> dict[str, pl.Expr]:
        """Give each pitch's run grades from its predictions and its date, for `with_columns`."""
        return run_grades(self.scales, self.seasons)

    def parts(self) -> dict[str, Any]:
        """Return the values that `from_table` reads, by the names of their rows."""
        by_season = {f"{SEASON_PART}{year}": scale for year, scale in self.seasons.items()}
        return {name: value for name, value in vars(self).items() if name != "seasons"} | by_season

    @classmethod
    def from_table(cls, table: pl.DataFrame | pl.LazyFrame) -> Self:
        """Read them from the table that `GradeModel.to_table` gives, or from `grade_scales`."""
        part = pl.col("part")
        mine = part.is_in([each.name for each in fields(cls)]) | part.str.starts_with(SEASON_PART)
        rows = table.lazy().filter(mine).select("part", "parameters").collect().rows()
        values = {name: json.loads(text) for name, text in rows}
        years = [name for name in values if name.startswith(SEASON_PART)]
        seasons = {int(name.removeprefix(SEASON_PART)): values.pop(name) for name in years}
        return cls(**values, seasons=seasons)
