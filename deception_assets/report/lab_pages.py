"""The pages of `grade` and `whatif`. Each is one file, with no script and no outside request."""

from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from deception_assets.grades import terms
from deception_assets.pitches.colors import COLORS
from deception_assets.report import arsenal_tables
from deception_assets.report.about import CREDIT
from deception_assets.report.fields import PITCH_WORDS, printable
from deception_assets.store.files import drafted

TEMPLATES = Path(__file__).parent / "templates" / "lab"
HIGH, LOW = (212, 96, 11), (42, 111, 187)
MOST_DOTS = 400  # on one pitcher's chart
MAP_SPREAD = 12  # points of stuff that the map shades like one standard deviation
MAP_MARGIN = 5  # inches around all that the map has to show


def write_grade_card(
    path: Path,
    arsenals: pl.DataFrame,
    pitches: pl.DataFrame,
    about: str,
    notes: list[str],
    from_savant: bool,
) -> None:
    """Write each pitcher's arsenal, movement and locations."""
    key = ("pitcher_name", "pitcher_id", "p_throws")
    dots = pitches.drop_nulls("pitch_type").partition_by(key, as_dict=True)
    arms: list[dict[str, Any]] = []
    for him, details, table in arsenal_tables.by_arm(arsenals):
        his = dots.get(tuple(him[name] for name in key), pitches.clear())
        his = his.gather_every(1 + his.height // MOST_DOTS)
        arms.append(
            {
                "name": him["pitcher_name"],
                "details": details,
                "table": table,
                "moves": his["arm_side_break", "vertical_break", "pitch_type"].drop_nulls().rows(),
                "places": his["plate_x", "plate_z", "pitch_type"].drop_nulls().rows(),
            }
        )
    _write(
        path,
        "grade.html",
        title=arms[0]["name"] if len(arms) == 1 else f"{len(arms)} pitchers",
        lead=", ".join(Path(name).name for name in pitches["file"].unique(maintain_order=True)[:5]),
        about=about,
        notes=notes,
        arms=arms,
        glossary=arsenal_tables.glossary([arm["table"] for arm in arms]),
        credit=CREDIT if from_savant and "simulated" not in pitches else "",
    )


def write_whatif_page(
    path: Path,
    pitcher_name: str,
    pitch_type: str,
    change: str,
    arsenal: pl.DataFrame,
    like: pl.DataFrame,
    map: pl.DataFrame,
    simulated: bool,
    **heading: Any,
) -> None:
    """Write the arsenal before and after, the map of stuff, and the pitches most like it."""
    tables = [
        arsenal_tables.table(arsenal, arsenal_tables.WHATIF),
        arsenal_tables.table(like, arsenal_tables.LIKE),
    ]
    shown = arsenal.filter(pl.col("pitch_type") != terms.ALL, pl.col("usage") >= 0.01)
    mine = arsenal.filter(pitch_type=pitch_type).row(0, named=True)
    steps = map["arm_side_break"].unique().sort()
    moves = ["arm_side_break", "vertical_break"]
    was = arsenal.select(pl.col(f"{name}_before").cast(pl.Float64).alias(name) for name in moves)
    points = pl.concat([map.filter(~pl.col("unusual"))[moves], arsenal[moves], was])
    margins = pl.Series([-MAP_MARGIN, MAP_MARGIN])
    cells = map.filter(
        pl.col(name).is_between(*(points[name].sort().drop_nulls()[[0, -1]] + margins))
        for name in moves
    )
    _write(
        path,
        "whatif.html",
        title=pitcher_name,
        lead=change,
        tables=tables,
        pitch_name=PITCH_WORDS[pitch_type].lower(),
        mine=mine,
        others=shown.filter(pl.col("pitch_type") != pitch_type).drop_nulls("speed").to_dicts(),
        like=like["arm_side_break", "vertical_break"].rows(),
        cells=cells.to_dicts(),
        step=steps[1] - steps[0],
        spread=MAP_SPREAD,
        glossary=arsenal_tables.glossary(tables),
        credit="" if simulated else CREDIT,
        **heading,
    )


def _shade(z: float) -> str:
    """Give orange above average and blue below, never so dark that text on it is lost."""
    red, green, blue = HIGH if z > 0 else LOW
    return f"rgb({red} {green} {blue} / {min(abs(z) / 4, 0.65):.2f})"


def _write(path: Path, template: str, **values: Any) -> None:
    """Write all of the page or none of it."""
    pages = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
    )
    pages.globals |= {"shade": _shade, "color": lambda code: COLORS.get(code, COLORS["OTHER"])}
    pages.filters["printable"] = printable
    with drafted(path) as draft:
        draft.write_bytes(pages.get_template(template).render(values).encode())
