"""Season tables that users import, such as FanGraphs' leaderboard exports."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from deception_assets.errors import InputError
from deception_assets.forecast.columns import COUNTS, TABLE, shaped
from deception_assets.forecast.estimators import per
from deception_assets.levels import Level, check_season
from deception_assets.sources.cells import LINE, cast_columns, refuse
from deception_assets.sources.leaderboards import mlbam_ids
from deception_assets.store.declare import Source
from deception_assets.store.folder import Store

log = logging.getLogger(__name__)

IDS = ("mlbamid", "xmlbamid", "mlbam_id", "key_mlbam", "pitcher_id")
FANGRAPHS_IDS = ("playerid", "idfg")
NAMES = ("name", "playername", "player", "nameascii")
SEASONS = ("season", "year")
HEADERS = {
    "games": ("g",), "games_started": ("gs",), "earned_runs": ("er",),
    "batters_faced": ("tbf", "bf"),
    "strikeouts": ("so", "k"), "walks": ("bb",), "hit_batters": ("hbp",), "home_runs": ("hr",),
    "age": ("age",), "era": ("era",), "k_pct": ("k%",), "bb_pct": ("bb%",), "k_bb_pct": ("k-bb%",),
    "fip": ("fip",), "xfip": ("xfip",), "siera": ("siera",), "xera": ("xera",),
    "avg_exit_velocity": ("ev",), "avg_launch_angle": ("la",),
}  # fmt: skip
PER_NINE = {"strikeouts": "k/9", "walks": "bb/9", "home_runs": "hr/9"}
FASTBALLS = {"vfa": "fa%", "vsi": "si%", "vft": "ft%"}
ANY_FASTBALL = ("fbv", "vfa (pi)", "vfa (sc)")
BOUNDS = dict.fromkeys(COUNTS, (0, 2000)) | {
    "outs": (0, 1200), "age": (14, 65), "era": (0, 1000), "k_pct": (0, 1), "bb_pct": (0, 1),
    "k_bb_pct": (-1, 1), "fip": (-10, 1000), "xfip": (-10, 1000), "siera": (-50, 1000),
    "xera": (0, 1000), "avg_exit_velocity": (0, 125), "avg_launch_angle": (-90, 90),
    "fastball_speed": (30, 110),
}  # fmt: skip
# Half of the last digit that a rounded export shows.
ROUNDING = dict.fromkeys(("era", "fip", "xfip", "siera", "xera"), 0.005) | {
    "k_pct": 0.0005, "bb_pct": 0.0005, "k_bb_pct": 0.0005, "avg_exit_velocity": 0.05,
    "avg_launch_angle": 0.05, "fastball_speed": 0.1,
}  # fmt: skip


def is_season_table(frame: pl.DataFrame) -> bool:
    """Whether the columns from `read_table` are those of pitchers' seasons."""
    return bool({"ip", "era", "tbf", "fip", "xfip", "siera", "xera"} & set(frame.columns))


def parse_season_table(frame: pl.DataFrame, path: Path, season: int | None) -> pl.DataFrame:
    """`season` and the columns of `TABLE`, blank where the file has none."""
    ids = _ids(frame, path)
    frame = frame.filter(ids.is_not_null())  # such as a row of totals
    rows = _values(frame, path).with_columns(
        season=_seasons(frame, path, season),
        pitcher_id=ids.drop_nulls(),
        pitcher_name=_first(frame, NAMES, pl.String(), path),
        team=_first(frame, ["team"], pl.String(), path),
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


def _numbers(frame: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Every header that we read, blank where absent. Percentages become shares."""
    if "ip" in frame:
        thirds = pl.col("ip").cast(pl.String).str.replace(r"(?:^|\s+)([12])/3$", ".${1}")
        frame = frame.with_columns(thirds)
    headers = [
        *(h for names in HEADERS.values() for h in names), *PER_NINE.values(), *FASTBALLS,
        *FASTBALLS.values(), *ANY_FASTBALL, "ip",
    ]  # fmt: skip
    numbers = cast_columns(frame, dict.fromkeys(headers, pl.Float64()), path)
    shares = (pl.col(h) for h in headers if h.endswith("%"))
    return numbers.with_columns(
        pl.when(share.abs().max() > 1).then(share / 100).otherwise(share) for share in shares
    )


def _values(frame: pl.DataFrame, path: Path) -> pl.DataFrame:
    numbers = _numbers(frame, path)
    # 5.1 is five innings and one out. So is 5.33.
    innings = pl.col("ip").floor()
    tenths = ((pl.col("ip") - innings) * 10).round(2)
    extra = pl.when(tenths.is_in([1.0, 2.0])).then(tenths).otherwise(tenths * 0.3)
    if (wrong := numbers.select((extra - extra.round()).abs() > 0.11).to_series()).any():
        refuse(path, frame[LINE], numbers["ip"], wrong, "is not in thirds of an inning")

    outs = innings * 3 + extra.round()
    given = {column: pl.coalesce(headers) for column, headers in HEADERS.items()}
    for count, rate in PER_NINE.items():
        given[count] = given[count].fill_null((pl.col(rate) * outs / 27).round())
    rows = numbers.select(**given, outs=outs, fastball_speed=_fastball_speed())
    for column, (low, high) in BOUNDS.items():
        values = rows[column]
        wrong = ~values.is_between(low, high) | ((values != values.round()) & (column in COUNTS))
        if wrong.any():
            problem = "can't be a season's. Export single seasons, not totals or projections"
            refuse(path, frame[LINE], values, wrong, problem)
    return rows


def _fastball_speed() -> pl.Expr:
    """Four-seamers and sinkers together, by how often each is thrown."""
    kinds = [(pl.col(speed), pl.col(share).fill_null(1)) for speed, share in FASTBALLS.items()]
    total = pl.sum_horizontal(speed * share for speed, share in kinds)
    thrown = pl.sum_horizontal(speed.is_not_null() * share for speed, share in kinds)
    return pl.coalesce(per(total, thrown), *ANY_FASTBALL)


def _first(
    frame: pl.DataFrame, headers: Sequence[str], dtype: pl.DataType, path: Path
) -> pl.Series:
    found = cast_columns(frame, dict.fromkeys(headers, dtype), path)
    return found.select(pl.coalesce(headers)).to_series()


def _seasons(frame: pl.DataFrame, path: Path, asked: int | None) -> pl.Series | pl.Expr:
    if any(header in frame for header in SEASONS):
        seasons = _first(frame, SEASONS, pl.Int32(), path)
        if seasons.has_nulls():
            refuse(path, frame[LINE], seasons, seasons.is_null(), "is blank")
        if asked is not None and (seasons != asked).any():
            refuse(path, frame[LINE], seasons, seasons != asked, f"is not --season {asked}")
        return seasons
    # A whole date in the name is the day it was saved, and may follow the season.
    name = re.sub(r"\d{4}[-_.]\d\d[-_.]\d\d|\d\d?[-_.]\d\d?[-_.]\d{4}", "", path.name)
    years = set(re.findall(r"(?<!\d)20\d\d(?!\d)", name))
    if asked is None and (len(years) != 1 or re.search(r"20\d\d-\d\d(?!\d)", name)):
        raise InputError(
            f"{path} has no Season column and no single year in its name. "
            "Add the column, or import it with --season."
        )
    return pl.lit(asked or int(years.pop()))


def _ids(frame: pl.DataFrame, path: Path) -> pl.Series:
    ids = _first(frame, IDS, pl.Int64(), path)
    # FanGraphs' ids of minor leaguers start with letters, and the register lacks them.
    theirs = _first(frame, FANGRAPHS_IDS, pl.String(), path).cast(pl.Int64, strict=False)
    if not ids.count() and theirs.count():
        known = mlbam_ids(theirs.drop_nulls().to_list())
        ids = theirs.replace_strict(known, default=None, return_dtype=pl.Int64)
    if not ids.count():
        raise InputError(
            f"{path} has no row with an MLBAMID, and names can't tell pitchers apart. "
            "Export the table again with that column."
        )
    if ids.has_nulls():
        first = frame[LINE].filter(ids.is_null())[0]
        log.warning(f"{path}: left out {ids.null_count()} rows without an MLBAMID (line {first}).")
    return ids


def _one_line_each(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    """A traded pitcher's combined line stands for his teams' lines."""
    key = ["season", "pitcher_id"]
    combined = pl.col("team").str.contains(r"(?i)^(- - -|---|tot(al)?|\d ?(tms?|teams))$")
    rows = rows.filter(combined.fill_null(False) | ~combined.any().over(key))
    rows = rows.drop("team").unique(maintain_order=True)
    repeated = rows.filter(pl.struct(key).is_duplicated())
    if repeated.height:
        raise InputError(
            f"{path}: pitcher {repeated['pitcher_id'][0]} has several lines in one season. "
            "Export it with teams and seasons' parts combined, or with a Season column."
        )
    return rows
