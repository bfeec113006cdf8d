"""What each chart of a document shows. templates/charts.html draws them."""

import polars as pl

from deception_assets.grades import terms
from deception_assets.report.document import Chart

MOVEMENT = ["arm_side_break", "vertical_break"]
MOST_DOTS = 400  # on one pitcher's chart
MAP_SPREAD = 12  # points of stuff that the map shades like one standard deviation
MAP_MARGIN = 5  # inches around all that the map has to show


def pitch_charts(pitches: pl.DataFrame) -> list[Chart]:
    """Chart one pitcher's movement and locations, from an even sample of his pitches."""
    typed = pitches.drop_nulls("pitch_type")
    sample = typed.gather_every(1 + typed.height // MOST_DOTS)
    axes = {"movement": MOVEMENT, "locations": ["plate_x", "plate_z"]}
    dots = {name: sample[*both, "pitch_type"].drop_nulls().rows() for name, both in axes.items()}
    return [Chart(name, {"pitches": rows}) for name, rows in dots.items() if rows]


def stuff_map(
    squares: pl.DataFrame, arsenal: pl.DataFrame, pitch_type: str, like: pl.DataFrame
) -> Chart:
    """Chart one pitch's stuff at each movement, among his other pitches and the real ones like it.

    The map is cropped to the squares that have a grade, and to his pitches before and after.
    """
    before = arsenal.select(
        pl.col(f"{name}_before").cast(pl.Float64).alias(name) for name in MOVEMENT
    )
    points = pl.concat([squares.filter(~pl.col("unusual"))[MOVEMENT], arsenal[MOVEMENT], before])
    margins = pl.Series([-MAP_MARGIN, MAP_MARGIN])
    shown = squares.filter(
        pl.col(name).is_between(*(points[name].sort().drop_nulls()[[0, -1]] + margins))
        for name in MOVEMENT
    )
    others = arsenal.filter(
        ~pl.col("pitch_type").is_in([terms.ALL, pitch_type]), pl.col("usage") >= 0.01
    )
    steps = squares["arm_side_break"].unique().sort()
    values = {
        "cells": shown.to_dicts(),
        "step": steps[1] - steps[0],
        "spread": MAP_SPREAD,
        "mine": arsenal.filter(pitch_type=pitch_type).row(0, named=True),
        "others": others.drop_nulls("speed").to_dicts(),
        "like": like[MOVEMENT].rows(),
    }
    return Chart("stuff_map", values)
