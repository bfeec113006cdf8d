"""Plate appearances, the model of a match-up, and every start as it would have been forecast."""

from typing import TYPE_CHECKING, Any

import polars as pl

from deception_assets.calibration.seasons import WALK_FORWARD_SEASONS
from deception_assets.catalog.features import to_build
from deception_assets.catalog.lines import official_lines
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.shared_columns import (
    GAME_DATE,
    GAME_TYPE,
    PITCH_KEY_COLUMNS,
    PITCHER_ID,
)
from deception_assets.matchups import record
from deception_assets.matchups.terms import TOTALS
from deception_assets.store.columns import Column
from deception_assets.store.declare import (
    BuildContext,
    Check,
    Fit,
    Input,
    artifact,
    earlier,
    previous,
)

if TYPE_CHECKING:
    from deception_assets.matchups.history import History

GROUP = "matchups"
Rows = pl.LazyFrame

GAME_PK, AT_BAT_NUMBER, _ = PITCH_KEY_COLUMNS
SETTING = [
    Column("team", pl.String, "The pitcher's club", nullable=True),
    Column("opponent", pl.String, "The batters' club", nullable=True),
    Column("at_home", pl.Boolean, "The pitcher's club is at home"),
    Column("park", pl.String, "The venue's id, or outside MLB the home club", nullable=True),
    Column("p_throws", pl.String, "The hand that he throws with", nullable=True),
]
LINEUP = Column("lineup", pl.List(pl.Int64), "The batters' ids, in order")
COUNTS = {
    "batters": "1, or 0 if the batter's turn was cut short",
    "faced": "Batters that he had faced earlier in the game",
    "pitches": "Pitches thrown",
    "misses": "Swings that missed",
    "swings": "Swings",
    "called_strikes": "Called strikes",
    "balls": "Balls",
    "fastballs": "Four-seamers and sinkers with a speed",
    "strikeouts": "1 for a strikeout",
    "walks": "1 for a walk",
    "hit_batters": "1 for a hit batter",
    "home_runs": "1 for a home run",
    "ground_balls": "1 for a ground ball",
    "outs": "Outs on the play",
}


def forecast_columns(nullable: bool = False) -> list[Column]:
    return [
        *(
            Column(
                f"{name}_forecast",
                pl.Float64,
                f"Expected {name.replace('_', ' ')}",
                nullable,
                (0, 40),
            )
            for name in TOTALS
        ),
        Column(
            "strikeout_chances", pl.List(pl.Float64), "The chance of 0, 1, 2 and so on", nullable
        ),
    ]


@artifact(
    group=GROUP,
    inputs={"pitches": season_pitches},
    columns=[
        GAME_DATE,
        GAME_PK,
        AT_BAT_NUMBER,
        PITCHER_ID,
        Column("batter_id", pl.Int64, "MLB's id of the batter"),
        GAME_TYPE,
        *SETTING,
        Column("stand", pl.String, "The batter's side", nullable=True),
        Column("started", pl.Boolean, "The pitcher threw his side's first pitch"),
        Column("incomplete", pl.Boolean, "His outing lacks pitches"),
        Column("events", pl.String, "How it ended", nullable=True),
        *(Column(name, pl.Int16, doc) for name, doc in COUNTS.items()),
        Column("runs", pl.Int16, "Charged to him; blank without scores", nullable=True),
        Column("woba", pl.Float32, "The result's worth"),
        Column("xwoba", pl.Float32, "The same, with contact judged by its speed and angle"),
        Column("total_fastball_speed", pl.Float32, "The sum of those fastballs' speeds"),
    ],
    key=["game_date", "game_pk", "at_bat_number", "pitcher_id"],
    by_date=True,
)
def plate_appearances(context: BuildContext, pitches: Rows) -> pl.DataFrame:
    """Each batter's turn against each pitcher, in the regular season and the postseason."""
    from deception_assets.matchups import appearances

    return appearances.plate_appearances(to_build(context, pitches))


@artifact(
    group=GROUP,
    inputs={"seasons": earlier(plate_appearances), "lines": earlier(official_lines)},
    columns=[
        Column("part", pl.String, "Of the model"),
        Column("name", pl.String, "A feature, or one of the part's arrays"),
        Column("values", pl.List(pl.Float64), "Its weight, or the array's values"),
    ],
    key=["part", "name"],
    fit=Fit("match-ups", "matchups.model:MatchupModel", walk_forward=True),
)
def matchup_model(
    context: BuildContext, seasons: dict[int, Rows], lines: dict[int, Rows]
) -> pl.DataFrame:
    """The model of a plate appearance and of a start, fitted on earlier seasons alone."""
    from deception_assets.matchups.history import History
    from deception_assets.matchups.model import MatchupModel

    years = [year for year in sorted(seasons) if year > max(seasons) - WALK_FORWARD_SEASONS]
    histories = [History.of(year, [seasons.get(year - 1), seasons[year]], lines) for year in years]
    return MatchupModel.fit(histories).to_table()


# What a forecast reads, besides its model.
RECORDS: dict[str, Any] = {
    "appearances": Input(plate_appearances),
    "last_season": previous(plate_appearances),
    "lines": earlier(official_lines),
}


def matchup_history(season: int, inputs: dict[str, Any]) -> "History":
    """Collect the inputs of `RECORDS`, for forecasts of games in `season`."""
    from deception_assets.matchups.history import History

    return History.of(season, [inputs["last_season"], inputs["appearances"]], inputs["lines"])


ON_TARGET = Check(
    "forecasts_on_target",
    "Over the season, each forecast total is within chance, or a tenth, of what happened.",
    lambda rows, *_: record.biases(rows),
    "The forecasts of {total} are off by a share of {bias}. The league may have changed since the "
    'model was fitted: store last season, and set calibrate_on = "stored".',
)


@artifact(
    group=GROUP,
    inputs={"model": matchup_model, **RECORDS},
    columns=[
        GAME_DATE,
        GAME_PK,
        PITCHER_ID,
        GAME_TYPE,
        *SETTING,
        LINEUP,
        *forecast_columns(),
        *(
            Column(name, pl.Int16, "What happened; blank if pitches are missing", True)
            for name in TOTALS
        ),
    ],
    key=["game_date", "game_pk", "pitcher_id"],
    by_date=True,
    checks=[ON_TARGET],
)
def start_forecasts(context: BuildContext, model: Rows, **records: Any) -> pl.DataFrame:
    """Every start as it would have been forecast once its lineup was posted, and what happened."""
    from deception_assets.matchups.appearances import starts
    from deception_assets.matchups.model import MatchupModel

    asked = starts(to_build(context, records["appearances"]).collect())
    history = matchup_history(context.season, records)
    forecasts = MatchupModel.from_table(model.collect()).predict_starts(history, asked)
    return asked.with_columns(pl.when(~pl.col("incomplete")).then(pl.col(TOTALS))).hstack(forecasts)
