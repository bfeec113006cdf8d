"""A season's pitches and pitchers, which every metric starts from."""

import polars as pl

from deception_assets.catalog.raw import players, raw_pitches, venues
from deception_assets.catalog.raw_columns import SAVANT_DOCS
from deception_assets.catalog.shared_columns import PITCHER_ID, PITCHER_NAME
from deception_assets.levels import Level
from deception_assets.pitches import clean, names
from deception_assets.pitches.schema import PITCH_KEY, PITCH_ORDER, REQUIRED
from deception_assets.pitches.venues import with_venues
from deception_assets.pitches.vocabulary import AUTOMATIC, COMPETITIVE
from deception_assets.sources.backlog import failed_dates
from deception_assets.sources.raw_dates import RawDates
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, Check, artifact, optional
from deception_assets.store.folder import Store


def _missing_dates(_: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    failed = failed_dates(store, level, season)
    missing = sorted(failed.keys() - store.partitions(level, raw_pitches, str(season)))
    return pl.DataFrame({"game_date": missing, "why": [failed[day] for day in missing]})


def _missing_games(_: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    partial = [
        (day, game_type, " ".join(map(str, coverage.missing)) or "unknown")
        for day, types in RawDates(store, level, raw_pitches).season(season).items()
        for game_type, coverage in types.items()
        if coverage.status == "partial"
    ]
    return pl.DataFrame(partial, ["game_date", "game_type", "missing_games"], orient="row")


def _repeated_pitches(rows: pl.LazyFrame, *_: object) -> pl.DataFrame:
    # Keys are unique within a date, so only a game with two dates can repeat one.
    split = rows.select("game_pk", "game_date").unique().filter(pl.col("game_pk").is_duplicated())
    suspects = rows.select(PITCH_ORDER).join(split, on="game_pk", how="semi")
    return suspects.filter(pl.struct(PITCH_KEY).is_duplicated()).sort(PITCH_ORDER).collect()


def _untyped_dates(rows: pl.LazyFrame, *_: object) -> pl.DataFrame:
    thrown = pl.col("game_type").is_in(COMPETITIVE) & ~pl.col("description").is_in(AUTOMATIC)
    untyped = pl.col("pitch_type").is_null().mean()
    shares = rows.filter(thrown).group_by("game_date").agg(pitches=pl.len(), untyped=untyped)
    return shares.filter(pl.col("untyped") >= 0.1).sort("game_date").collect()


DOWNLOADED = Check(
    "dates_downloaded",
    "Every date that a download asked for is stored.",
    _missing_dates,
    "The download of {game_date} failed ({count} in all), so the scores leave those dates out. "
    "`deception season {season} --level {level}` or an import adds them.",
)
AS_SCHEDULED = Check(
    "games_as_scheduled",
    "Each stored date has all of its final games, whole.",
    _missing_games,
    "Games are missing or cut short on {game_date}, so the scores leave those pitches out. Unless "
    "Savant lacks them too, `deception season {season} --level {level}` or an import adds them.",
)
UNIQUE = Check(
    "unique_pitches",
    "No pitch is stored under two dates.",
    _repeated_pitches,
    "Pitches of game {game_pk} are stored under more than one date ({game_date}), so they count "
    "twice. Run `deception season {season} --level {level} --refetch` to file them under one.",
)
TYPED = Check(
    "typed_pitches",
    "Under 10% of each date's pitches lack a type.",
    _untyped_dates,
    "At least 10% of the pitches have no type on {game_date}, so they can't be scored. If Savant "
    "has typed them by now, run `deception season {season} --level {level} --refetch`.",
)


@artifact(
    group="pitches",
    inputs={"raw": raw_pitches, "scheduled": optional(venues)},
    columns=[
        *(
            Column(name, dtype, SAVANT_DOCS[name], nullable=name not in REQUIRED)
            for name, dtype in clean.KEPT.items()
        ),
        Column("is_bunt", pl.Boolean, "A bunt put in play"),
        Column("runners_known", pl.Boolean, "If false, a blank `on_1b` and so on means unknown"),
        Column("incomplete", pl.Boolean, "The outing lacks pitches, as in a filtered export"),
        Column("venue_id", pl.Int32, "By the schedule, or else the club and date; MLB only", True),
    ],
    key=PITCH_ORDER,
    by_date=True,
    checks=[DOWNLOADED, AS_SCHEDULED, UNIQUE, TYPED],
)
def season_pitches(
    context: BuildContext, raw: pl.LazyFrame, scheduled: pl.LazyFrame | None
) -> pl.DataFrame:
    """The season's rows in pitch order, cut to the columns that the metrics read.

    Materializing it first downloads the dates that are missing.
    """
    rows = clean.clean_pitches(raw.filter(pl.col("game_date") >= context.since))
    return with_venues(rows.lazy(), scheduled).collect()


@artifact(
    group="pitches",
    inputs={"pitches": season_pitches, "people": optional(players)},
    columns=[
        PITCHER_ID,
        PITCHER_NAME,
        Column("team", pl.String, "The last team he pitched for", nullable=True),
        Column("p_throws", pl.String, "The hand he throws with most"),
    ],
    key=["pitcher_id"],
    for_span="whole",
)
def roster(
    context: BuildContext, pitches: pl.LazyFrame, people: pl.LazyFrame | None
) -> pl.DataFrame:
    """Everyone who pitched in the season, with his name, team and hand."""
    return names.roster(pitches, people)
