"""What a move in one pitch's shape does to a pitcher's stuff, without regrading his season.

A sample of his pitches is described once. A move then shifts the model's inputs themselves, which
agrees with `whatif.changed` and a full regrade to about half a point.
"""

from datetime import date
from typing import Any

import numpy as np
import polars as pl

from deception_assets.grades import imputation, inputs, predictors, terms
from deception_assets.grades.models import GradeModel

STUFF = terms.GRADES["stuff_runs"]
SAMPLE = 150  # pitches of each type
SIDES = {"stuff_vs_left": "L", "stuff_vs_right": "R"}


class Mover:
    def __init__(self, model: GradeModel, pitches: pl.DataFrame) -> None:
        self.model, fitted = model, model.parameters_
        rows = inputs.model_inputs(inputs.with_every_column(pitches), fitted.zones, fitted.parks)
        first, last = map(date.fromisoformat, fitted.dates) if fitted.dates else (date.max,) * 2
        shaped = rows.filter("has_shape").select(
            *("game_date", "pitcher_id", "p_throws", "pitch_type", "pitch_group", "has_shape"),
            *("fastball_share", *inputs.INPUTS),
            has_place=False,
            strike_chance=pl.lit(None, pl.Float64),
            in_calibration=pl.col("game_date").is_between(first, last),
        )
        self.rows = shaped.collect()
        parts = self.rows.partition_by("pitch_type")
        self.sample = pl.concat(evenly(part, min(SAMPLE, part.height)) for part in parts)

    def gains(self, pitch_type: str, moves: pl.DataFrame, others: bool = False) -> pl.DataFrame:
        """Give the `gain` in Stuff runs+ and the `novelty` of one type, for each row of `moves`.

        `moves` has a column for each measure that changes. With `others`, each move has a row for
        every `pitch_type`, since they are all measured against his fastball.
        """
        mine = pl.col("pitch_type") == pitch_type
        share = self.sample.filter(mine)["fastball_share"].fill_null(0).mean()
        cases = moves.cast(pl.Float32).select(pl.all().append(0.0).name.prefix("by_"))
        rows = cases.with_row_index("case").join(
            self.sample.filter(mine | others), how="cross", maintain_order="left_right"
        )
        own = {name: pl.when(mine).then(f"by_{name}").otherwise(0) for name in moves.columns}
        moved = rows.with_columns(
            *(pl.col(name) + by for name, by in own.items()),
            *(
                pl.col(gap) + own[name] - share * pl.col(f"by_{name}")
                for gap, name in inputs.GAPS.items()
                if name in own
            ),
        )
        means = (
            self._graded(moved, {})  # a correction would be the same after any move
            .group_by("case", "pitch_type", maintain_order=True)
            .agg(pl.mean(STUFF, "novelty"))
        )
        gain = pl.col(STUFF) - pl.last(STUFF).over("pitch_type")
        return means.with_columns(gain=gain).filter(pl.col("case") < moves.height).drop(STUFF)

    def by_side(self, pitch_type: str | None = None) -> dict[str, Any]:
        """Give the Stuff runs+ of one type, or of all, against his own batters and each side.

        It is the mean of every such pitch, and not of the sample.
        """
        rows = self.rows.filter(pitch_type=pitch_type) if pitch_type else self.rows
        sides = {name: pl.col("p_throws") == side for name, side in SIDES.items()}
        cases = pl.concat(
            rows.with_columns(same_side=same.cast(pl.Float32), case=pl.lit(name))
            for name, same in ({STUFF: pl.col("same_side")} | sides).items()
        )
        graded = self._graded(cases, self.model.parameters_.corrections)
        means = dict(graded.group_by("case").agg(pl.mean(STUFF)).rows())
        return means | {"novelty": graded.filter(case=STUFF)["novelty"].mean()}

    def _graded(self, rows: pl.DataFrame, corrections: imputation.Corrections) -> pl.DataFrame:
        fitted = self.model.parameters_
        imputed = imputation.impute(fitted.imputer, rows)
        outputs = predictors.predict(self.model.predictors_, imputed, imputed)
        outputs = imputation.correct(fitted.imputer, corrections, rows, outputs)
        return rows.hstack(outputs).with_columns(fitted.run_grades()[STUFF].alias(STUFF))


def evenly(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    """Take `count` rows, at least one, from all through his season."""
    count = max(count, 1)
    return rows[((np.arange(count) + 0.5) * rows.height / count).astype(int)]
