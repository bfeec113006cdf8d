"""The board of clubs."""

import polars as pl

from deception_assets.catalog.grades import outing_grades
from deception_assets.catalog.matchups import GROUP, Rows, plate_appearances
from deception_assets.catalog.shared_columns import number
from deception_assets.matchups import clubs as totals
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact

RATES = {
    "k_pct": "strikeouts a plate appearance",
    "bb_pct": "walks a plate appearance",
    "contact": "contact a swing",
}


@artifact(
    group=GROUP,
    inputs={"appearances": plate_appearances, "grades": outing_grades},
    columns=[
        Column("team", pl.String, "The club's code"),
        Column("club_name", pl.String, "The same, as a board names it"),
        Column("n_pitches", pl.Int32, "Its staff's graded pitches", nullable=True),
        *(number(name, "The mean over those pitches") for name in totals.GRADES),
        number("rotation_plus", "The run_value_plus of its starts"),
        number("bullpen_plus", "The run_value_plus of its relief"),
        *(
            number(f"{name}_vs_{side}", f"Its batters' {words}, against {side}-handers", (0, 1))
            for side in totals.HANDS
            for name, words in RATES.items()
        ),
    ],
    key=["team"],
    for_span="rebuilt",
)
def clubs(context: BuildContext, appearances: Rows, grades: Rows) -> pl.DataFrame:
    """Each staff's grades, and each lineup's strikeouts, walks and contact against either hand."""
    return totals.clubs(appearances, grades)
