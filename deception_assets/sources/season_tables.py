"""Season tables that users import, such as FanGraphs' leaderboard exports."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from deception_assets.errors import InputError
from deception_assets.forecast.columns import COUNTS, DECISIONS, TABLE, shaped
from deception_assets.forecast.estimators import per
from deception_assets.levels import Level, check_season
from deception_assets.sources.cells import LINE, cast_columns, refuse
from deception_assets.sources.projections import refuse_projection
from deception_assets.sources.season_headers import (
    LOWEST_INDEX,
    NUMBERS,
    RUN_AVERAGES,
    is_season_table,
    with_usual_headers,
)
from deception_assets.sources.season_ids import SEVERAL_CLUBS, ids_of, names_of, text_of
from deception_assets.store.declare import Source
from deception_assets.store.folder import Store

__all__ = ["is_season_table", "parse_season_table", "store_season_tables"]

log = logging.getLogger(__name__)

COPIED = {
    "games": "G", "games_started": "GS", "earned_runs": "ER", "batters_faced": "TBF",
    "strikeouts": "SO", "walks": "BB", "hit_batters": "HBP", "home_runs": "HR", "hits": "H",
    "age": "Age", "era": "ERA", "whip": "WHIP", "k_pct": "K%", "bb_pct": "BB%",
    "k_bb_pct": "K-BB%", "fip": "FIP", "xfip": "xFIP", "siera": "SIERA", "xera": "xERA",
    "avg_exit_velocity": "EV", "avg_launch_angle": "LA", "zone_rate": "Zone%",
    "wins": "W", "saves": "SV", "holds": "HLD",
}  # fmt: skip
PER_NINE = {"strikeouts": "K/9", "walks": "BB/9", "home_runs": "HR/9", "hits": "H/9"}
FASTBALLS = {"vFA": "FA%", "vSI": "SI%", "vFT": "FT%"}
ANY_FASTBALL = ("FBv", "vFA (pi)", "vFA (sc)")
WHOLE = (*COUNTS, "hits", *DECISIONS)
PITCH_RATES = ("whiff_rate", "strike_rate", "zone_rate")
BOUNDS = dict.fromkeys(WHOLE, (0, 2000)) | dict.fromkeys(PITCH_RATES, (0, 1)) | {
    "outs": (0, 1200), "age": (14, 65), "era": (0, 1000), "k_pct": (0, 1), "bb_pct": (0, 1),
    "k_bb_pct": (-1, 1), "fip": (-10, 1000), "xfip": (-10, 1000), "siera": (-50, 1000),
    "xera": (0, 1000), "avg_exit_velocity": (0, 125), "avg_launch_angle": (-90, 90),
    "fastball_speed": (30, 110), "whip": (0, 1000),
}  # fmt: skip
# Half of the last digit that a rounded export shows.
ROUNDING = dict.fromkeys(("era", "whip", "fip", "xfip", "siera", "xera"), 0.005) | {
    "k_pct": 0.0005, "bb_pct": 0.0005, "k_bb_pct": 0.0005, "avg_exit_velocity": 0.05,
    "avg_launch_angle": 0.05, "fastball_speed": 0.1, **dict.fromkeys(PITCH_RATES, 0.002),
}  # fmt: skip
NEVER_TINY, TINY = ("K%", "BB%", "Zone%", "SwStr%", "Swing%", "Contact%"), 0.01
LEVEL_NAMES: dict[Level, str] = {"mlb": r"mlb|maj.*", "aaa": r"aaa|triple.?a"}
ANY_LEVEL = r"mlb|maj.*|a{1,3}[-+]?|(triple|double|high|single|low).?a|r|rk|rookie|cpx|dsl"


def parse_season_table(
    frame: pl.DataFrame,
    path: Path,
    season: int | None,
    level: Level = "mlb",
    pitchers_of: Callable[[int], pl.DataFrame] | None = None,
) -> pl.DataFrame:
    """Return `season` and the columns of `TABLE`, blank where the file has none.

    `pitchers_of` gives a season's ids and names, for a table that lacks MLB's ids.
    """
    headers, frame = frame.columns, _of_level(with_usual_headers(frame, path), path, level)

    def known() -> pl.DataFrame | None:
        seasons = frame.select(season=_seasons(frame, path, season))["season"].unique()
        return pl.concat(map(pitchers_of, seasons)) if pitchers_of else None

    ids = ids_of(frame, path, known)
    frame = frame.filter(ids.is_not_null())  # such as a row of totals
    numbers = _numbers(frame, path)
    refuse_projection(path, headers, numbers)
    rows = _values(numbers, frame[LINE], path).with_columns(
        season=_seasons(frame, path, season),
        pitcher_id=ids.drop_nulls(),
        pitcher_name=names_of(frame, path),
        team=text_of(frame, "Team", path),
    )
    rows = _one_line_each(rows, path)
    return shaped(rows, pl.Schema({"season": pl.Int32(), **TABLE}))


def store_season_tables(
    store: Store, level: Level, source: Source, frames: Sequence[pl.DataFrame], replace: bool
) -> tuple[list[str], str]:
    """Add the parsed tables to those stored. Returns the seasons that changed, and a summary."""
    seasons = sorted({season for frame in frames for season in frame["season"]})
    for season in seasons:
        check_season(level, season)
    store.admit(simulated=False)
    changed, summary = [], []
    for season in seasons:
        with store.lock(level, source.name, str(season)):
            before = rows = store.read(level, source, str(season)).collect()
            conflicts: list[str] = []
            for frame in frames:
                new = frame.filter(pl.col("season") == season).drop("season")
                rows, found = _merge(rows, new, replace)
                conflicts += found
            if store.put(level, source, str(season), rows):
                changed.append(str(season))
        summary.append(
            f"{level} {season} season table: {_changes(before, rows, conflicts, replace)}"
        )
    return changed, "\n".join(summary)


def _merge(old: pl.DataFrame, new: pl.DataFrame, replace: bool) -> tuple[pl.DataFrame, list[str]]:
    both = old.join(new, on="pitcher_id", how="full", coalesce=True, suffix="_new")
    both = both.sort("pitcher_id")
    merged, conflicts = [], []
    names = [name for name in TABLE if name != "pitcher_id"]

    def differs(name: str) -> pl.Expr:
        was, now = pl.col(name), pl.col(f"{name}_new")
        if name in ("team", "pitcher_name"):  # each site has its own spellings
            return (was != now) & replace
        return (was - now).abs() > ROUNDING[name] * 1.01 if name in ROUNDING else was != now

    # Other innings make it another line, such as July's. Half of each would describe neither.
    other_line = differs("outs").fill_null(False)
    for name in names:
        was, now = pl.col(name), pl.col(f"{name}_new")
        filled = pl.when(differs(name) & replace).then(now).otherwise(pl.coalesce(was, now))
        merged.append(
            pl.when(other_line).then(now if replace else was).otherwise(filled).alias(name)
        )
        clashes = both.filter(differs(name)).select("pitcher_id", was, now)
        conflicts += [f"{name} of {i}: {a} stored, {b} in the file" for i, a, b in clashes.rows()]
    return both.select("pitcher_id", *merged), conflicts


def _changes(before: pl.DataFrame, after: pl.DataFrame, conflicts: list[str], replace: bool) -> str:
    kept = after.join(before, on="pitcher_id", how="semi")
    filled = max(sum(before.null_count().row(0)) - sum(kept.null_count().row(0)), 0)
    text = f"{after.height - before.height} pitchers added, {filled} blanks filled."
    if conflicts:
        outcome = "replaced" if replace else "left as stored; --replace overwrites them"
        text += f" {len(conflicts)} conflicts (such as {conflicts[0]}) were {outcome}."
    return text


def _of_level(frame: pl.DataFrame, path: Path, level: Level) -> pl.DataFrame:
    """Leave out the rows that a Level column puts at another level."""
    named = text_of(frame, "Level", path).str.to_lowercase()
    other = named.str.contains(f"^({ANY_LEVEL})$") & ~named.str.contains(
        f"^({LEVEL_NAMES[level]})$"
    )
    if not (other := other.fill_null(False)).any():
        return frame
    if other.all():
        refuse(path, frame[LINE], frame["Level"], other, f"is not {level}. Check --level")
    log.warning(f"{path}: left out {other.sum()} rows of levels other than {level}.")
    return frame.filter(~other)


def _numbers(frame: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Parse every numeric column that we read, blank where absent. Percentages become shares."""
    if "IP" in frame:
        innings = pl.col("IP").cast(pl.String).str.replace_many({"⅓": " 1/3", "⅔": " 2/3"})
        frame = frame.with_columns(innings.str.replace(r"(?:^|\s+)([12])/3$", ".${1}"))
    # The run average of a pitcher who got nobody out.
    endless = ("inf", "Inf", "INF", "Infinity", "∞", "-.--", "*.**")
    frame = frame.with_columns(
        pl.when(~pl.col(header).cast(pl.String).is_in(endless)).then(header)
        for header in (*RUN_AVERAGES, "WHIP", *PER_NINE.values())
        if header in frame
    )
    # These are whole and run to thousands, so 3,042 and 3.042 leave no doubt.
    frame = frame.with_columns(
        pl.col(header).cast(pl.String).str.replace(r"^([1-9])[.,](\d{3})$", "$1$2")
        for header in ("Strikes", "Pitches")
        if header in frame
    )
    numbers = cast_columns(frame, dict.fromkeys(NUMBERS, pl.Float64()), path)
    for header in RUN_AVERAGES:
        # Tools that tidy headers take the minus from ERA-, an index on which 100 is average.
        if numbers.select(pl.col(header).filter(pl.col("IP") >= 10).median() > LOWEST_INDEX).item():
            log.warning(f"{path}: {header} was not read, since its values look like {header}-.")
            numbers = numbers.with_columns(pl.lit(None, pl.Float64).alias(header))
    shares = (pl.col(h) for h in NUMBERS if h.endswith("%"))
    numbers = numbers.with_columns(
        pl.when(share.abs().max() > 1).then(share / 100).otherwise(share) for share in shares
    )
    _check_shares(frame, numbers, path)
    return numbers


def _check_shares(frame: pl.DataFrame, numbers: pl.DataFrame, path: Path) -> None:
    """Refuse a share that was typed as 0.24% for 24%, which no pitcher's season could have."""
    for header in (h for h in NEVER_TINY if h in frame):
        text, share = frame[header].cast(pl.String), numbers[header]
        wrong = text.str.contains("%") & share.is_between(0, TINY, closed="none")
        # A few pitchers do walk under one batter in a hundred, but never most of a table.
        if wrong.any() and (header != "BB%" or 2 * wrong.sum() > (share > 0).sum()):
            problem = "is under 1%. If it is a fraction, take out the % sign"
            refuse(path, frame[LINE], text, wrong, problem)


def _values(numbers: pl.DataFrame, lines: pl.Series, path: Path) -> pl.DataFrame:
    # 5.1 is five innings and one out. So is 5.33.
    innings = pl.col("IP").floor()
    tenths = ((pl.col("IP") - innings) * 10).round(2)
    extra = pl.when(tenths.is_in([1.0, 2.0])).then(tenths).otherwise(tenths * 0.3)
    if (wrong := numbers.select((extra - extra.round()).abs() > 0.11).to_series()).any():
        problem = "is not in thirds of an inning. Export real seasons, not projections"
        refuse(path, lines, numbers["IP"], wrong, problem)

    outs = pl.coalesce(innings * 3 + extra.round(), "Outs")
    given = {column: pl.col(header) for column, header in COPIED.items()}
    for count, rate in PER_NINE.items():
        given[count] = given[count].fill_null((pl.col(rate) * outs / 27).round())
    rows = numbers.select(
        **given,
        outs=outs,
        fastball_speed=_fastball_speed(),
        whiff_rate=pl.coalesce("SwStr%", pl.col("Swing%") * (1 - pl.col("Contact%"))),
        strike_rate=per(pl.col("Strikes"), pl.col("Pitches")),
    )
    for column, (low, high) in BOUNDS.items():
        values = rows[column]
        wrong = ~values.is_between(low, high) | ((values != values.round()) & (column in WHOLE))
        if wrong.any():
            problem = "can't be a season's. Export single seasons, not totals or projections"
            refuse(path, lines, values, wrong, problem)
    return rows


def _fastball_speed() -> pl.Expr:
    """Average the speeds of four-seamers and sinkers, by how often each is thrown."""
    kinds = [(pl.col(speed), pl.col(share).fill_null(1)) for speed, share in FASTBALLS.items()]
    total = pl.sum_horizontal(speed * share for speed, share in kinds)
    thrown = pl.sum_horizontal(speed.is_not_null() * share for speed, share in kinds)
    return pl.coalesce(per(total, thrown), *ANY_FASTBALL)


def _column(frame: pl.DataFrame, header: str, dtype: pl.DataType, path: Path) -> pl.Series:
    return cast_columns(frame, {header: dtype}, path).to_series()


def _seasons(frame: pl.DataFrame, path: Path, asked: int | None) -> pl.Series | pl.Expr:
    if "Season" in frame:
        seasons = _column(frame, "Season", pl.Int32(), path)
        if seasons.has_nulls():
            refuse(path, frame[LINE], seasons, seasons.is_null(), "is blank")
        if asked is not None and (seasons != asked).any():
            refuse(path, frame[LINE], seasons, seasons != asked, f"is not --season {asked}")
        return seasons
    # A sheet, or a file in an archive, may go by the year of the file that holds it.
    name = path.name
    if not re.search(r"20\d\d", name) and path.parent.is_file():
        name = path.parent.name
    # A whole date in the name is the day it was saved, and may follow the season.
    name = re.sub(r"\d{4}[-_.]\d\d[-_.]\d\d|\d\d?[-_.]\d\d?[-_.]\d{4}", "", name)
    years = set(re.findall(r"(?<!\d)20\d\d(?!\d)", name))
    if asked is None and (len(years) != 1 or re.search(r"20\d\d-\d\d(?!\d)", name)):
        raise InputError(
            f"{path} has no Season column and no single year in its name. "
            "Add the column, or import it with --season."
        )
    return pl.lit(asked or int(years.pop()))


def _one_line_each(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Keep one line for each pitcher and season: the combined one, if he was traded."""
    key = ["season", "pitcher_id"]
    combined = pl.col("team").str.contains(SEVERAL_CLUBS)
    rows = rows.filter(combined.fill_null(False) | ~combined.any().over(key))
    rows = rows.unique(pl.exclude("team"), keep="first", maintain_order=True)
    repeated = rows.filter(pl.struct(key).is_duplicated())
    if repeated.height:
        raise InputError(
            f"{path}: pitcher {repeated['pitcher_id'][0]} has several lines in one season. "
            "Export it with teams and seasons' parts combined, or with a Season column."
        )
    return rows
