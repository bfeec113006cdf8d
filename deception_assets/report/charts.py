"""What each chart of a document shows. templates/charts.html draws them."""

import math
from datetime import timedelta

import polars as pl

from deception_assets.grades import terms
from deception_assets.report.document import Chart

MOVEMENT = ["arm_side_break", "vertical_break"]
MOST_DOTS = 400  # on one pitcher's chart
TRENDS = {"stuff_runs_plus": "Stuff runs+ by session", "speed": "Miles an hour by session"}
FEWEST_IN_A_SESSION = 3  # pitches of a type, behind a point of its trend
TICK = 5  # a trend's lines are a multiple of this far apart
MAP_SPREAD = 12  # points of stuff that the map shades like one standard deviation
MAP_MARGIN = 5  # inches around all that the map has to show


def pitch_charts(pitches: pl.DataFrame) -> list[Chart]:
    """Chart one pitcher's movement and locations, from an even sample of his pitches."""
    typed = pitches.drop_nulls("pitch_type")
    sample = typed.gather_every(1 + typed.height // MOST_DOTS)
    axes = {"movement": MOVEMENT, "locations": ["plate_x", "plate_z"]}
    dots = {name: sample[*both, "pitch_type"].drop_nulls().rows() for name, both in axes.items()}
    return [Chart(name, {"pitches": rows}) for name, rows in dots.items() if rows]


def trend_charts(sessions: pl.DataFrame) -> list[Chart]:
    """Chart one pitcher's stuff and speed over his sessions, with a line for each pitch type."""
    rows = sessions.filter(
        pl.col("pitch_type") != terms.ALL, pl.col("n_thrown") >= FEWEST_IN_A_SESSION
    ).drop_nulls(list(TRENDS))
    days = rows["game_date"].unique().sort()
    if len(days) < 2:
        return []
    first, length = days[0], (days[-1] - days[0]).days
    ticks = sorted({first + timedelta(round(length * part / 3)) for part in range(4)})
    across = [(100 * (day - first).days / length, f"{day:%b} {day.day}") for day in ticks]
    charts = []
    for name, caption in TRENDS.items():
        values = rows[name].to_list()
        step = TICK * math.ceil((max(values) - min(values) + 1) / (4 * TICK))
        low, high = step * math.floor(min(values) / step), step * (max(values) // step + 1)
        lines: dict[str, list[tuple[float, float]]] = {}
        for code, day, value in rows.select("pitch_type", "game_date", name).iter_rows():
            point = (100 * (day - first).days / length, 40 * (high - value) / (high - low))
            lines.setdefault(code, []).append(point)
        up = [(40 * (high - at) / (high - low), at) for at in range(low, int(high) + 1, step)]
        charts.append(
            Chart("trend", {"caption": caption, "lines": lines, "across": across, "up": up})
        )
    return charts


def stuff_map(
    squares: pl.DataFrame, arsenal: pl.DataFrame, pitch_type: str, like: pl.DataFrame
) -> Chart:
    """Chart one pitch's stuff at each movement, among his other pitches and the real ones like it.

    The map is cropped to the squares that have a grade, and to this pitch before and after.
    """
    mine = arsenal.filter(pitch_type=pitch_type)
    before = mine.select(pl.col(f"{name}_before").cast(pl.Float64).alias(name) for name in MOVEMENT)
    points = pl.concat([squares.filter(~pl.col("unusual"))[MOVEMENT], mine[MOVEMENT], before])
    margins = pl.Series([-MAP_MARGIN, MAP_MARGIN])
    shown = squares.filter(
        pl.col(name).is_between(*(points[name].sort().drop_nulls()[[0, -1]] + margins))
        for name in MOVEMENT
    )
    others = arsenal.filter(
        ~pl.col("pitch_type").is_in([terms.ALL, pitch_type]), pl.col("usage") >= 0.01
    )
    inside = [pl.col(name).is_between(*shown[name].sort()[[0, -1]]) for name in MOVEMENT]
    steps = squares["arm_side_break"].unique().sort()
    values = {
        "cells": shown.to_dicts(),
        "step": steps[1] - steps[0],
        "spread": MAP_SPREAD,
        "mine": mine.row(0, named=True),
        "others": others.filter(inside).to_dicts(),
        "like": like.filter(inside)[MOVEMENT].rows(),
    }
    return Chart("stuff_map", values)
