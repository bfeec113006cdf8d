"""The columns of the pitch-grade tables."""

import polars as pl

from deception_assets.catalog.features import BATTER
from deception_assets.catalog.score_columns import P_THROWS, TEAM
from deception_assets.catalog.shared_columns import (
    GAME_DATE,
    GAME_TYPE,
    PITCH_KEY_COLUMNS,
    PITCHER_ID,
    PITCHER_NAME,
    number,
)
from deception_assets.grades import sums, terms
from deception_assets.store.columns import Column

CHANCE = (0, 1)
PITCH_GROUP = Column(
    "pitch_group",
    pl.String,
    "fastball, breaking or offspeed; blank for other types",
    True,
    among=tuple(terms.GROUPS),
)
PROVISIONAL = Column("provisional", pl.Boolean, "The models come from this unfinished season")
MODEL = Column("model", pl.String, "Which grade's model", among=tuple(terms.GRADES))
SEASON = Column("season", pl.Int32, "The year")
INCOMPLETE = Column("incomplete", pl.Boolean, "The outing lacks pitches, as in a filtered export")
N_GRADED = Column("n_pitches", pl.Int32, "Pitches graded")

GRADES = {
    "run_value_plus": "Runs saved by stuff and location together; 100 ± 10 among pitchers",
    "stuff_runs_plus": "Runs saved by speed, movement and release; 100 ± 10 among pitchers",
    "command_plus": "Runs saved by location, given the count; 100 ± 10 among pitchers",
    "stuff_plus": "The chance of a whiff from speed, movement and release; 100 ± 15 a pitch",
    "location_plus": "The chance of a whiff from location, count and the batter's side",
    "pitching_plus": "The chance of a whiff from both",
}
PREDICTIONS = {
    "overall_runs_saved": "The runs a pitch behind run_value_plus",
    "stuff_runs_saved": "The runs a pitch behind stuff_runs_plus",
    "command_runs_saved": "The runs a pitch behind command_plus",
    **{f"p_{m}": f"The {m} model's chance of a whiff" for m in terms.WHIFF_MODELS},
    "expected_runs_saved": "What `runs_saved` should be, from stuff as it flew, location and count",
    "novelty": "How far from the pitches of its kind that the stuff model learnt on; "
    f"over {terms.UNUSUAL:g} is unusual",
}
SAMPLES = [
    Column(name, pl.Int32, f"Pitches behind {grade}")
    for name, grade in zip(terms.SAMPLES, terms.RUN_GRADES, strict=True)
]
INTERVALS = [
    number(
        f"{grade}_{end}", f"The {end} end of its 80% interval, for his other pitches this season"
    )
    for grade in terms.RUN_GRADES
    for end in ("low", "high")
]
SHAPE = {
    "speed": "Miles an hour at release",
    "arm_side_break": "Inches toward his arm side",
    "vertical_break": "Inches up, without gravity",
    "spin_rate": "Revolutions a minute",
}


def _singles(docs: dict[str, str]) -> list[Column]:
    return [Column(name, pl.Float32, doc, nullable=True) for name, doc in docs.items()]


MODELS = [
    Column(
        "part", pl.String, "Which part of the model, such as `parks` or `trees/0/fastball/stuff`"
    ),
    Column("parameters", pl.String, "Its fitted parameters, as JSON", nullable=True),
    Column("booster", pl.Binary, "Or its trees, in XGBoost's binary JSON", nullable=True),
]

PITCH_TYPE = Column("pitch_type", pl.String, "Savant's code, or ALL")
_PITCH = [
    *PITCH_KEY_COLUMNS,
    GAME_DATE,
    GAME_TYPE,
    PITCHER_ID,
    Column("pitch_type", pl.String, "Savant's code", nullable=True),
    Column("stand", pl.String, "The batter's side", nullable=True),
    Column("whiff", pl.Boolean, "A swinging strike, blocked or not", nullable=True),
    Column("called_strike", pl.Boolean, "Taken for a strike", nullable=True),
    *_singles(
        {
            "runs_saved": "The runs that its result saved, with contact at its expected value",
            "xwoba": "The plate appearance's xwOBA, on its last pitch; the wOBA if untracked",
        }
    ),
    Column("contact_tracked", pl.Boolean, "On a ball in play: it has an xwOBA", nullable=True),
    *_singles(SHAPE),
    INCOMPLETE,
]
PITCH_GRADES = [
    *_PITCH,
    PITCH_GROUP,
    *_singles(PREDICTIONS | GRADES),
    Column("reason", pl.String, "Why some grades are blank", nullable=True, among=terms.REASONS),
    Column("fastball_assumed", pl.Boolean, "He has thrown none to compare it with", nullable=True),
    *_singles({"stuff_doubt": "Points by which that, or its novelty, may put its stuff out"}),
    BATTER,
    Column("balls", pl.Int8, "Before the pitch", nullable=True),
    Column("strikes", pl.Int8, "Before the pitch", nullable=True),
    *_singles(
        {
            "plate_x": "Feet to the catcher's right, at the front of the plate",
            "plate_z": "Feet above the ground there",
        }
    ),
]
UNGRADED = [*_PITCH, Column("reason", pl.String, "Why it has no grade", among=terms.REASONS)]


def _totals(*names: str) -> list[Column]:
    return [
        Column("reason", pl.String, "Why some grades are blank", True, among=terms.REASONS),
        Column("n_thrown", pl.Int32, "Pitches stored, graded or not"),
        N_GRADED,
        *(Column(name, pl.Float64, "Its sum over the pitches") for name in names),
        *(Column(f"n_{name}", pl.Int32, f"Pitches behind {name}") for name in names),
    ]


GRADE_SUMS = [
    GAME_DATE,
    PITCHER_ID,
    Column("pitch_type", pl.String, "Savant's code", nullable=True),
    GAME_TYPE,
    INCOMPLETE,
    *_totals(*sums.MEANS, *sums.SHAPE),
]
_SPLIT = [
    Column(
        "kind",
        pl.String,
        "The batter's side, or the time through the order",
        among=[*terms.SPLITS],
    ),
    Column("split", pl.String, "Which side, or which time"),
]
SPLIT_SUMS = [
    Column("game_date", pl.Date, "The first date of the month"),
    PITCHER_ID,
    PITCH_TYPE,
    *_SPLIT,
    *_totals(*sums.MEANS),
    *(
        Column(n, pl.Int64, f"Summed for each graded pitch: {d}")
        for n, d in sums.DATE_TOTALS.items()
    ),
]

_SUMMARY = [
    N_GRADED,
    *(number(name, doc) for name, doc in GRADES.items()),
    Column("n_thrown", pl.Int32, "Pitches stored, graded or not"),
    *SAMPLES,
    *INTERVALS,
    *(
        number(f"{grade}_fixed", "With 100 at the calibration season's average, to compare seasons")
        for grade in terms.RUN_GRADES
    ),
    Column("unusual", pl.Boolean, "The stuff model learnt on no pitch like these"),
    Column("stuff_note", pl.String, "What stuff leaves out or assumes, if anything", nullable=True),
    number("whiff_rate", "Whiffs a pitch thrown", CHANCE),
    number("called_strike_rate", "Called strikes a pitch thrown", CHANCE),
    number("xwoba", "Of the plate appearances that ended; blank unless most contact was tracked"),
    number("runs_saved_per_100", "Runs saved in 100 pitches, with contact at its expected value"),
    *(number(name, doc) for name, doc in PREDICTIONS.items()),
    Column("note", pl.String, "Why grades are blank, if any are", nullable=True),
]
OUTINGS = [GAME_DATE, GAME_TYPE, PITCHER_ID, *_SUMMARY, INCOMPLETE]
SPLITS = [
    PITCHER_ID,
    PITCHER_NAME,
    PITCH_TYPE,
    *_SPLIT,
    *_SUMMARY,
    number("usage", "The share of his pitches in this split", CHANCE),
    TEAM,
    P_THROWS,
    SEASON,
    PROVISIONAL,
]
ARSENALS = [
    PITCHER_ID,
    PITCHER_NAME,
    PITCH_TYPE,
    *_SUMMARY,
    number("usage", "The share of his pitches", CHANCE),
    *(number(name, f"{doc}; blank for ALL") for name, doc in SHAPE.items()),
    Column("qualified", pl.Boolean, f"{terms.BOARD_PITCHES} or more graded: listed on boards"),
    Column("scale_season", pl.Int32, "Whose pitchers average 100, and are the peers", True),
    *(
        number(f"{model}_percentile", "Among that season's pitches of this type", (0, 100))
        for model in terms.GRADES
    ),
    *(
        Column(f"{model}_20_80", pl.Int8, "50 is their mean, and 10 their SD", True, (20, 80))
        for model in terms.GRADES
    ),
    TEAM,
    P_THROWS,
    SEASON,
    PROVISIONAL,
]
BEST_PITCHES = [
    Column("ranked_by", pl.String, "The grade", among=tuple(GRADES)),
    Column("rank", pl.Int16, "1 for the best of its pitch group"),
    PITCHER_NAME,
    *(
        number(f"{grade}_in_count", "Its rank in its count, on a normal curve of 100 ± 15")
        for grade in GRADES
    ),
    *PITCH_GRADES,
]
WHIFF_FORECASTS = [
    PITCHER_ID,
    PITCHER_NAME,
    N_GRADED,
    number("whiff_forecast", "Whiffs a pitch next season", CHANCE),
    number("whiff_rate", "Whiffs a pitch this season", CHANCE),
    *(number(name, PREDICTIONS[name], CHANCE) for name in ("p_stuff", "p_pitching")),
    Column("learnt_from", pl.String, "The pairs of periods that set the blend", nullable=True),
    Column("note", pl.String, "Why the forecast is blank, if it is", nullable=True),
    TEAM,
    SEASON,
    PROVISIONAL,
]

METRICS = {
    "log_loss": "nats a pitch",
    "constant_log_loss": "that of always predicting the group's whiff rate",
    "auc": "the area under the ROC curve",
    "predicted_rate": "the mean chance of a whiff",
    "observed_rate": "whiffs a pitch",
    "grade_mean": "of the plus grade, over pitches",
    "grade_sd": "likewise",
    "roc": "the true positive rate at false positive rate x",
    "calibration": "the whiff rate of a tenth of the pitches, whose mean prediction is x",
    "importance": "the share of movement in the predictions that shuffling `feature` causes",
    "stability": "r between last season's grade and this one's, over qualified arsenal rows",
}
DIAGNOSTICS = [
    Column("pitch_group", pl.String, "The group, or ALL for whole arsenals"),
    MODEL,
    Column("metric", pl.String, "What is measured", among=tuple(METRICS)),
    Column("point", pl.Int16, "Its place on a curve or in a ranking; else 0"),
    Column("feature", pl.String, "The input, for importance", nullable=True),
    number("x", "Along the curve, for roc and calibration"),
    Column("value", pl.Float64, "; ".join(f"{name}: {doc}" for name, doc in METRICS.items())),
    Column("n", pl.Int32, "Pitches behind it; pairs, for stability"),
]
