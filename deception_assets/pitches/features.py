"""What the batter could know as each windup starts."""

import polars as pl

from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.sides import AWAY
from deception_assets.pitches.tendencies import DIETS, RATES, RECORD, in_zone, unseen_batter
from deception_assets.pitches.vocabulary import BALLS, CLASSES, FOULS, IN_PLAY, MISSES, NOT_CHOICES

# Levels are sorted as text, because the reference model drops the first.
PitchClass = pl.Enum(sorted(CLASSES))
EarlierPitch = pl.Enum(sorted([*CLASSES, "NONE"]))
Result = pl.Enum(["NONE", "ball", "called_strike", "foul", "in_play", "whiff"])
Zone = pl.Enum(["NONE", "in", "out"])
Count = pl.Enum([f"{balls}-{strikes}" for balls in range(4) for strikes in range(3)])
Bases = pl.Enum(["---", "--3", "-2-", "-23", "1--", "1-3", "12-", "123"])
Hand = pl.Enum(["L", "R"])

HITS = ("single", "double", "triple", "home_run")

FEATURES: dict[str, tuple[pl.DataType | type[pl.DataType], str]] = {
    "count": (Count, "Balls-strikes"),
    "balls": (pl.Int8, "Capped at 3"),
    "strikes": (pl.Int8, "Capped at 2"),
    "two_strikes": (pl.Boolean, "Two strikes"),
    "ahead_in_count": (pl.Boolean, "More strikes than balls"),
    "outs": (pl.Int8, "Outs"),
    "inning": (pl.Int8, "The inning"),
    "is_top": (pl.Boolean, "The top of the inning"),
    "base_state": (Bases, "The bases that are occupied"),
    "is_risp": (pl.Boolean, "A runner on second or third"),
    "score_diff": (pl.Int16, "The pitcher's side's lead"),
    "high_leverage": (pl.Boolean, "The 7th or later, within 3 runs"),
    "times_through_order": (pl.Int8, "1, 2, or 3 for the third time or later"),
    "stand": (Hand, "The batter's side"),
    "p_throws": (Hand, "The pitcher's hand"),
    "catcher": (pl.Int64, "MLB's id of the catcher; 0 if unknown"),
    "pitch_of_outing": (pl.Int16, "1 for his first pitch of the date"),
    "last_pitch_type": (EarlierPitch, "The class of his previous pitch in this game"),
    "pitch_two_back": (EarlierPitch, "The class of the one before that"),
    "pitch_three_back": (EarlierPitch, "And of the one before that"),
    "last_result": (Result, "What came of his previous pitch"),
    "last_in_zone": (Zone, "Whether it was in the zone"),
    "last_away": (pl.Float32, "Its feet from the plate's middle, away from its batter; else 0"),
    "last_height": (pl.Float32, "Its feet above the zone's usual middle; else 0"),
    **dict.fromkeys(RATES, (pl.Float32, "The batter's rate on earlier dates")),
    **dict.fromkeys(DIETS, (pl.Float32, "How much more of this family the batter has been thrown")),
    RECORD: (pl.Float32, "How much is known of the batter, from 0 to 1"),
}
# The answer and what followed it. Only later pitches may look at these.
OUTCOMES: dict[str, tuple[pl.DataType | type[pl.DataType], str]] = {
    "pitch_class": (PitchClass, "The class that was thrown"),
    "is_choice": (pl.Boolean, "False for a pitchout, an intentional ball or an unknown pitch"),
    "result": (Result, "What came of it; NONE if that is unknown"),
    "is_hit": (pl.Boolean, "It went for a hit"),
    "speed": (pl.Float32, "Its speed, in mph"),
    "horizontal_break": (pl.Float32, "Its sideways movement, in feet"),
    "vertical_break": (pl.Float32, "Its rise against a pitch with no spin, in feet"),
}
# Some sources lack these, and they are then null.
OPTIONAL = (
    "outs", "base_state", "is_risp", "score_diff", "high_leverage", "speed", "horizontal_break",
    "vertical_break",
)  # fmt: skip


def pitch_features(pitches: pl.LazyFrame, batters: pl.LazyFrame) -> pl.DataFrame:
    """One row per typed pitch of a whole outing, in the order given.

    `batters` has the tendencies by `batter` and, if they change, by `game_date`.
    """
    on = [name for name in ("game_date", "batter") if name in batters.collect_schema()]
    return (
        pitches.filter(pl.col("pitch_type").is_not_null() & ~pl.col("incomplete"))
        .with_columns(**situation_features(), **_outcomes())
        .with_columns(**_sequence())
        .join(batters, on=on, how="left", maintain_order="left")
        .with_columns(pl.col(name).fill_null(usual) for name, usual in unseen_batter().items())
        .select(
            "game_date",
            *PITCH_KEY,
            "game_type",
            pl.col("pitcher").alias("pitcher_id"),
            "batter",
            *(pl.col(name).cast(dtype) for name, (dtype, _) in (FEATURES | OUTCOMES).items()),
        )
        .collect(engine="in-memory")  # streaming is slower on windows, and panics in this join
    )


def high_leverage(lead: pl.Expr) -> pl.Expr:
    return pl.when(lead.is_not_null()).then((pl.col("inning") >= 7) & (lead.abs() <= 3))


def situation_features() -> dict[str, pl.Expr]:
    balls, strikes = pl.col("balls").clip(0, 3), pl.col("strikes").clip(0, 2)
    first, second, third = (pl.col(f"on_{base}b").is_not_null() for base in (1, 2, 3))
    lead, known = pl.col("fld_score") - pl.col("bat_score"), pl.when("runners_known")
    return {
        "count": _level(3 * balls + strikes, Count),
        "balls": balls,
        "strikes": strikes,
        "two_strikes": strikes == 2,
        "ahead_in_count": strikes > balls,
        "outs": pl.col("outs_when_up").clip(0, 2),
        "is_top": pl.col("inning_topbot") == "Top",
        "base_state": known.then(_level(4 * first + 2 * second + third, Bases)),
        "is_risp": known.then(second | third),
        "score_diff": lead,
        "high_leverage": high_leverage(lead),
        "catcher": pl.col("fielder_2").fill_null(0),
    }


def _level(number: pl.Expr, levels: pl.Enum) -> pl.Expr:
    return pl.lit(levels.categories.cast(levels)).gather(number)


def _outcomes() -> dict[str, pl.Expr]:
    description = pl.col("description")
    results = (
        dict.fromkeys(BALLS, "ball")
        | dict.fromkeys(MISSES, "whiff")
        | dict.fromkeys(FOULS, "foul")
        | dict.fromkeys(IN_PLAY, "in_play")
        | {"called_strike": "called_strike"}
    )
    return {
        "pitch_class": pl.col("pitch_type").cast(PitchClass, strict=False).fill_null("OTHER"),
        "is_choice": ~pl.col("pitch_type").is_in(NOT_CHOICES),
        "result": description.replace_strict(results, default="NONE", return_dtype=Result),
        "is_hit": pl.col("events").is_in(HITS).fill_null(False),
        "speed": pl.col("release_speed"),
        "horizontal_break": pl.col("pfx_x"),
        "vertical_break": pl.col("pfx_z"),
    }


def _sequence() -> dict[str, pl.Expr]:
    game = ["game_pk", "pitcher"]

    def earlier(value: pl.Expr, otherwise: str | float, back: int = 1) -> pl.Expr:
        return value.shift(back).over(game).fill_null(otherwise)

    thrown = pl.col("pitch_class").cast(pl.String).cast(EarlierPitch)
    zone = _level(2 - in_zone().cast(pl.Int8), Zone)
    away = AWAY * pl.col("plate_x")
    batters_faced = pl.col("at_bat_number").rle_id().over(game)
    return {
        "times_through_order": (batters_faced // 9 + 1).clip(1, 3),
        "pitch_of_outing": pl.col("pitcher").cum_count().over("game_date", "pitcher"),
        "last_pitch_type": earlier(thrown, "NONE"),
        "pitch_two_back": earlier(thrown, "NONE", 2),
        "pitch_three_back": earlier(thrown, "NONE", 3),
        "last_result": earlier(pl.col("result"), "NONE"),
        "last_in_zone": earlier(zone, "NONE"),
        "last_away": earlier(away, 0.0),
        "last_height": earlier(pl.col("plate_z") - 2.5, 0.0),
    }
