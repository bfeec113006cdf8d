"""The columns of the unpredictability tables."""

import polars as pl

from deception_assets.catalog.shared_columns import (
    GAME_DATE,
    GAME_TYPE,
    PITCH_KEY_COLUMNS,
    PITCHER_ID,
    PITCHER_NAME,
    number,
)
from deception_assets.pitches.features import PitchClass
from deception_assets.pitches.vocabulary import CLASSES
from deception_assets.store.columns import Column

STATUSES = (
    "evaluated", "incomplete", "debut_no_history", "insufficient_history",
    "insufficient_test_pitches", "single_pitch_type",
)  # fmt: skip
NATS = (0, 100)


def by_class(doc: str, prefix: str = "") -> list[Column]:
    return [Column(prefix + name, pl.Float32, doc.format(name), nullable=True) for name in CLASSES]


ROLE = Column("role", pl.String, "starter or reliever", among=("starter", "reliever"))
STATUS = Column("status", pl.String, "evaluated, or why not", among=STATUSES)
TEAM = Column("team", pl.String, "His team that day; for a season, the last one", nullable=True)
P_THROWS = Column("p_throws", pl.String, "The hand he throws with most")
N_TEST = Column("n_pitches_test", pl.Int32, "Pitches scored; 0 if he could not be scored")
N_NEW = Column("n_new_pitches", pl.Int32, "Pitches of a class that his history lacks")
N_CLASSES = Column("n_classes", pl.Int32, "Classes that the model chose among", nullable=True)
ARSENAL_SIZE = number("arsenal_size", "Classes that count toward Surprise+")
HISTORY_AGE = [
    number("history_age", "The history's mean age in days"),
    number("last_season_share", "The share of the history from the season before"),
]

OUTING = [
    GAME_DATE,
    GAME_TYPE,
    ROLE,
    STATUS,
    Column("n_history", pl.Int32, "Pitches in his history"),
    Column("n_history_aaa", pl.Int32, "Of an MLB outing's history, those thrown in Triple-A"),
    Column("n_pitches", pl.Int32, "Pitches thrown"),
    N_NEW,
    *HISTORY_AGE,
    Column("renamed", pl.String, "Labels that his history follows, as SL to ST", nullable=True),
]

# The original program's columns come first, in its order.
SCORES = [
    PITCHER_ID,
    PITCHER_NAME,
    Column("total_pitches", pl.Int32, "History plus test for an outing; all he threw for a season"),
    N_TEST,
    number("mean_surp_model", "The model's mean surprise, in nats", NATS),
    number("mean_surp_base", "The baseline's mean surprise, in nats", NATS),
    number("ppi", "1 − the ratio, clipped", (-1, 1)),
    number("unpredictability_ratio", "The model's surprise over the baseline's"),
    number("surp_excess", "The model's surprise minus the baseline's"),
    N_CLASSES,
    number("normed_surprise", "The model's surprise over ln(arsenal_size)"),
    number("deception_plus", "How little situation and sequence give him away; 100 ± 10"),
    number("surprise_plus", "How surprising his pitches were, for his arsenal's size; 100 ± 10"),
    ARSENAL_SIZE,
    Column("provisional", pl.Boolean, "The scale comes from this unfinished season"),
]

EXPECTED = [
    number("expected_surp_model", "The model's mean surprise if he threw as it says", NATS),
    number("expected_surp_base", "The baseline's, if he threw as the model says", NATS),
    number("batter_record", "How much was known of the batters, from 0 to 1", (0, 1)),
    number("bases_known", "The share of pitches whose runners were known", (0, 1)),
]
TO_DATE = [
    number(f"{score}_to_date", "His season's score as this date ended, on the seasons' scale")
    for score in ("deception_plus", "surprise_plus")
]

INTERVALS = [
    number(f"{score}_{end}", f"The {end} end of a 95% interval")
    for score in ("deception_plus", "surprise_plus")
    for end in ("low", "high")
]

CONTEXT = [
    *EXPECTED,
    number("expected_ratio", "expected_surp_model over expected_surp_base"),
    TEAM,
    P_THROWS,
    number(
        "deception_plus_reliability", "The real share of the spread at this sample size", (0, 1)
    ),
    number("surprise_plus_reliability", "The real share of the spread at this sample size", (0, 1)),
    Column("note", pl.String, "Why the plus scores are blank, if they are", nullable=True),
]

SEASON = [
    *SCORES,
    number(
        "estimated_ratio", "The ratio in usual circumstances, shrunk, which Deception+ rescales"
    ),
    number("estimated_surprise", "normed_surprise shrunk likewise, which Surprise+ rescales"),
    Column("season", pl.Int32, "The year"),
    ROLE,
    STATUS,
    Column("n_outings", pl.Int32, "Dates that he pitched on"),
    Column("n_evaluated", pl.Int32, "Those that were scored"),
    N_NEW,
    number("n_history", "His mean history, in pitches"),
    *HISTORY_AGE,
    *INTERVALS,
    *CONTEXT,
]

PITCH_SCORES = [
    *PITCH_KEY_COLUMNS,
    GAME_DATE,
    GAME_TYPE,
    PITCHER_ID,
    Column("pitch_class", PitchClass, "What he threw"),
    Column("expected_class", PitchClass, "What the model thought likeliest"),
    Column("surp_model", pl.Float64, "The model's surprise, in nats", between=NATS),
    Column("surp_base", pl.Float64, "The baseline's surprise", between=NATS),
    Column("surp_matched", pl.Float32, "The matched baseline's surprise"),
    Column("surp_adaptive", pl.Float32, "The adaptive baseline's surprise"),
    Column("surp_own", pl.Float32, "The surprise of his own logit, without the league layer"),
    Column("surp_prior", pl.Float32, "The surprise of his overall mix"),
    *(Column(column.name, pl.Float32, column.doc.replace("mean ", "")) for column in EXPECTED),
    *by_class("The model's probability of {}, after shrinkage", "p_"),
    *by_class("The baseline's probability of {}, after shrinkage", "base_"),
]

LAYER = [
    Column("fold", pl.Int8, "Scores pitchers whose id leaves this remainder; fitted on the others"),
    Column("stage", pl.String, "The matched baseline, or the layer", among=("baseline", "layer")),
    Column("layer", pl.Int8, "The layer of that stage's network, from 0"),
    Column("position", pl.Int16, "The input's place in the layer"),
    Column("input", pl.String, "A feature, a unit of the layer before, or the bias"),
    Column("weights", pl.List(pl.Float32), "The input's weight in each of the layer's units"),
]
LAYER_KEY = ["fold", "stage", "layer", "position"]
