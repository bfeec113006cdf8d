"""The grade model's plain parameters, which can be read without loading its trees."""

import json
from dataclasses import dataclass, field, fields
from typing import Self

import polars as pl

from deception_assets.grades.imputation import Corrections, Imputer
from deception_assets.grades.inputs import Zones
from deception_assets.grades.parks import Parks
from deception_assets.grades.scales import League, Scales


@dataclass
class Parameters:
    """Everything fitted besides the predictors. Each field is plain JSON."""

    features: list[str] = field(default_factory=list)  # the inputs that the training data had
    n_pitches: dict[str, int] = field(default_factory=dict)  # learnt from, by pitch group
    dates: list[str] = field(default_factory=list)  # the first and last calibration date
    count_values: list[float | None] = field(default_factory=list)
    zones: Zones = field(default_factory=dict)
    parks: Parks = field(default_factory=dict)
    imputer: Imputer = field(default_factory=lambda: Imputer(features=[], normals={}))
    corrections: Corrections = field(default_factory=dict)
    scales: Scales = field(default_factory=dict)
    league: League = field(default_factory=dict)
    # By group, model and input: its share of what moves the predictions.
    importance: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)

    @classmethod
    def from_table(cls, table: pl.DataFrame | pl.LazyFrame) -> Self:
        """Read them from the table that `GradeModel.to_table` gives."""
        mine = table.lazy().filter(pl.col("part").is_in([part.name for part in fields(cls)]))
        rows = mine.select("part", "parameters").collect().rows()
        return cls(**{part: json.loads(text) for part, text in rows})
