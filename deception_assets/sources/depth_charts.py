"""Read a user's depth chart, or another system's projections, for clubs, roles and playing time."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from deception_assets.errors import InputError
from deception_assets.forecast import teams
from deception_assets.forecast.columns import DEPTH_CHART, ROLES, shaped
from deception_assets.pitches.names import nearest_names
from deception_assets.sources.cells import LINE, cast_columns, refuse
from deception_assets.sources.season_headers import with_usual_headers
from deception_assets.sources.season_ids import SEVERAL_CLUBS, ids_by_name, names_of, text_of

# Each number's header, and the most that a season can hold.
NUMBERS = {"ip": ("IP", 300), "gs": ("GS", 45), "sv": ("SV", 70)}
SAID = ("Team", "Role", *(header for header, _ in NUMBERS.values()))
WHO = ("MLBAMID", "PlayerId", "Name", "Last name")
ROLE_CODES = {"sp": "starter", "rp": "reliever", "cl": "closer", "cp": "closer", "su": "reliever"}
NO_CLUB = ("FA", "FREE AGENT")
# A table with this many pitchers' innings omits only those whom it expects not to pitch.
WHOLE_LEAGUE = 500
LISTED = 3  # names in a note

Note = Callable[[str], object]


def is_depth_chart(frame: pl.DataFrame) -> bool:
    headers = with_usual_headers(frame, Path()).columns
    return any(name in headers for name in WHO) and any(name in headers for name in SAID)


def parse_depth_chart(
    frame: pl.DataFrame, path: Path, season: int, pitchers: pl.DataFrame, on_note: Note
) -> pl.DataFrame:
    """Return the columns of `DEPTH_CHART` for `season`, for those who are among `pitchers`.

    `pitchers` has each `pitcher_id` and `pitcher_name` that can be forecast.
    """
    if not is_depth_chart(frame):
        raise InputError(
            f"{path} is not a depth chart. It needs a Name or MLBAMID column, and a value under "
            f"at least one of {', '.join(SAID)}."
        )
    frame = _of_season(with_usual_headers(frame, path), path, season)
    who = frame.select(
        LINE,
        name=names_of(frame, path),
        pitcher_id=cast_columns(frame, {"MLBAMID": pl.Int64}, path).to_series(),
    )
    who = _identified(who, text_of(frame, "PlayerId", path), path, pitchers, on_note)
    # Only their rows are checked, so a row of totals or a minor leaguer's club does no harm.
    frame = frame.filter(pl.col(LINE).is_in(who[LINE].implode()))
    rows = who.hstack(_numbers(frame, path)).with_columns(
        team=_clubs(frame, path), role=_roles(frame, path)
    )
    rows = rows.unique(DEPTH_CHART.names(), keep="first", maintain_order=True)
    if (again := ~rows["pitcher_id"].is_first_distinct()).any():
        names = rows["name"].fill_null(rows["pitcher_id"].cast(pl.String)).alias("pitcher")
        refuse(path, rows[LINE], names, again, "is on an earlier line too. Keep one line for each")
    chart = shaped(rows, DEPTH_CHART)
    if chart["ip"].count() >= WHOLE_LEAGUE:
        omitted = pitchers.select("pitcher_id").unique().join(chart, on="pitcher_id", how="anti")
        chart = pl.concat([chart, shaped(omitted.with_columns(ip=0), DEPTH_CHART)])
        on_note(
            f"{path} shares out the whole league's innings, so the {omitted.height:,} pitchers "
            "whom it omits get none."
        )
    return chart


def _of_season(frame: pl.DataFrame, path: Path, season: int) -> pl.DataFrame:
    if "Season" not in frame:
        return frame
    seasons = cast_columns(frame, {"Season": pl.Int32}, path).to_series().fill_null(season)
    if season not in seasons:
        problem = f"is not {season}, the season being forecast. Check --season and --rest"
        refuse(path, frame[LINE], seasons, seasons != season, problem)
    return frame.filter(seasons == season)


def _numbers(frame: pl.DataFrame, path: Path) -> pl.DataFrame:
    numbers = cast_columns(frame, {header: pl.Float64 for header, _ in NUMBERS.values()}, path)
    for header, most in NUMBERS.values():
        if (wrong := ~numbers[header].is_between(0, most)).any():
            refuse(path, frame[LINE], numbers[header], wrong, f"is not from 0 to {most}")
    for header in ("GS", "SV"):
        if (wrong := numbers[header] > 2 * numbers["IP"]).any():
            refuse(path, frame[LINE], numbers[header], wrong, "is too many for his IP")
    return numbers.rename({header: name for name, (header, _) in NUMBERS.items()})


def _clubs(frame: pl.DataFrame, path: Path) -> pl.Series:
    text = text_of(frame, "Team", path)
    given = pl.col("Team")
    free = pl.when(given.str.to_uppercase().is_in(NO_CLUB)).then(pl.lit(teams.FREE_AGENT))
    codes = text.to_frame().select(pl.coalesce(free, teams.savant_code(given))).to_series()
    if (wrong := codes.is_null() & ~text.str.contains(SEVERAL_CLUBS)).any():
        problem = "is not an MLB club's code. Use one such as SEA, or FA for a free agent"
        refuse(path, frame[LINE], text, wrong, problem)
    return codes


def _roles(frame: pl.DataFrame, path: Path) -> pl.Series:
    text = text_of(frame, "Role", path)
    roles = text.str.to_lowercase().replace(ROLE_CODES)
    if (wrong := ~roles.is_in(ROLES)).any():
        refuse(path, frame[LINE], text, wrong, f"is not one of {', '.join(ROLES)}")
    return roles


def _identified(
    rows: pl.DataFrame, other_ids: pl.Series, path: Path, pitchers: pl.DataFrame, on_note: Note
) -> pl.DataFrame:
    """Fill in ids from names, and leave out with a note whoever has no forecast to change."""
    known = pitchers["pitcher_id"].implode()
    savants = other_ids.cast(pl.Int64, strict=False)
    rows = rows.with_columns(
        pl.col("pitcher_id").fill_null(pl.when(savants.is_in(known)).then(savants))
    )
    nobody = pl.all_horizontal(pl.col("pitcher_id", "name").is_null())
    if (blank := rows.filter(nobody)).height:
        on_note(
            f"{path}: left out {blank.height:,} rows with no name or id (line {blank[LINE][0]})."
        )
    rows = rows.filter(~nobody)
    unnamed = rows.select(pl.when(pl.col("pitcher_id").is_null()).then("name")).to_series()
    by_name, shared = ids_by_name(unnamed, pitchers)
    if shared.any():
        problem = "is the name of several pitchers. Give his id in an MLBAMID column"
        refuse(path, rows[LINE], unnamed.alias("Name"), shared, problem)
    rows = rows.with_columns(pl.col("pitcher_id").fill_null(by_name))
    found = pl.col("pitcher_id").is_in(known).fill_null(False)
    strangers = rows.filter(~found).select(
        pl.coalesce("name", pl.col("pitcher_id").cast(pl.String))
    )
    if strangers.height:
        names = strangers.to_series().head(LISTED)
        listed = ", ".join(_with_hint(name, pitchers["pitcher_name"]) for name in names)
        count = f"{strangers.height:,} of its {rows.height:,} pitchers"
        why = f"{path}: {count} have no line in the last two seasons, so no forecast: {listed}"
        if strangers.height == rows.height:
            raise InputError(f"{why}. Nothing was stored.")
        on_note(f"{why}{' and more' if strangers.height > LISTED else ''}. They were left out.")
    elif rows.is_empty():
        raise InputError(f"{path} names no pitcher. Give it a Name or MLBAMID column.")
    return rows.filter(found)


def _with_hint(name: str, names: pl.Series) -> str:
    nearest = nearest_names(names, name, most=1)
    return f"{name} (the nearest name is {nearest[0]})" if nearest else name
