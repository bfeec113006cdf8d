"""Season tables that users import, such as FanGraphs' leaderboard exports."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from deception_assets.errors import InputError
from deception_assets.forecast.columns import COUNTS, TABLE, shaped
from deception_assets.levels import Level, check_season
from deception_assets.store.declare import Source
from deception_assets.store.folder import Store

log = logging.getLogger(__name__)

IDS = ("mlbamid", "xmlbamid", "mlbam_id", "key_mlbam", "pitcher_id")
FANGRAPHS_IDS = ("playerid", "idfg")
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
    """Whether the lower-cased columns are those of pitchers' seasons."""
    return bool({"ip", "era", "tbf", "fip", "xfip", "siera", "xera"} & set(frame.columns))


def parse_season_table(frame: pl.DataFrame, path: Path, season: int | None) -> pl.DataFrame:
    """`season` and the columns of `TABLE`, blank where the file has none."""
    text = frame.select(pl.all().cast(pl.String).str.strip_chars())
    try:
        rows = _values(text).with_columns(
            season=_seasons(text, path, season), pitcher_id=_ids(text)
        )
        if unknown := rows["pitcher_id"].null_count():
            log.warning("%s: left out %d rows that have no MLBAMID.", path, unknown)
        rows = _one_line_each(rows.drop_nulls("pitcher_id"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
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


def _values(text: pl.DataFrame) -> pl.DataFrame:
    name = next((c for c in ("name", "playername", "player", "nameascii") if c in text), None)
    rows = pl.DataFrame(
        {column: _numbers(text, *headers) for column, headers in HEADERS.items()}
    ).with_columns(
        pitcher_name=text[name] if name else pl.lit(None, pl.String),
        team=text["team"] if "team" in text else pl.lit(None, pl.String),
        outs=_outs(text),
        fastball_speed=_fastball_speed(text),
    )
    rows = rows.with_columns(
        pl.col(count).fill_null((_numbers(text, rate) * pl.col("outs") / 27).round())
        for count, rate in PER_NINE.items()
    )
    for column, (low, high) in BOUNDS.items():
        values = rows[column]
        wrong = ~values.is_between(low, high) | ((values != values.round()) & (column in COUNTS))
        if wrong.any():
            row = wrong.arg_true()[0]
            raise InputError(
                f"row {row + 1} has {column} = {values[row]:g}, which no season can. "
                "Export single seasons as played, not totals or projections."
            )
    return rows


def _numbers(text: pl.DataFrame, *headers: str) -> pl.Series:
    """The first of these columns that the table has. Percentages become shares."""
    header = next((h for h in headers if h in text), None)
    if header is None:
        return pl.repeat(None, text.height, dtype=pl.Float64, eager=True)
    cells = text[header]
    bare = cells.str.strip_suffix("%").str.strip_chars().str.replace(",", ".").str.replace("−", "-")
    values = bare.cast(pl.Float64, strict=False)
    blank = cells.str.to_lowercase().is_in(["", "-", "--", "-.--", "na", "n/a", "#n/a", "null"])
    if (wrong := values.is_null() & ~blank).any():
        row = wrong.arg_true()[0]
        raise InputError(f"row {row + 1} has {cells[row]!r} under {header.upper()}: not a number.")
    values = values.set(~values.is_finite().fill_null(True), None)
    if header.endswith("%"):
        signed = cells.str.ends_with("%").fill_null(False)
        in_points = signed | (values.filter(~signed).abs() > 1).any()
        return (values / 100).zip_with(in_points, values)
    return values


def _outs(text: pl.DataFrame) -> pl.Series:
    """5.1 is five innings and one out. So are 5.33 and 5 1/3."""
    if "ip" in text:
        text = text.with_columns(pl.col("ip").str.replace(r"(?:^|\s+)([12])/3$", ".${1}"))
    innings = _numbers(text, "ip")
    part = innings - innings.floor()
    in_thirds = ((part - 0.1).abs() < 1e-3) | ((part - 0.2).abs() < 1e-3)
    extra = (part * 10).zip_with(in_thirds.fill_null(False), part * 3)
    if (wrong := (extra - extra.round()).abs() > 0.11).any():
        row = wrong.arg_true()[0]
        raise InputError(f"row {row + 1} has IP = {innings[row]:g}, but innings come in thirds.")
    return innings.floor() * 3 + extra.round()


def _fastball_speed(text: pl.DataFrame) -> pl.Series:
    """Four-seamers and sinkers together, by how often each is thrown."""
    speeds = [_numbers(text, speed) for speed in FASTBALLS]
    shares = [_numbers(text, share).fill_null(1) for share in FASTBALLS.values()]
    kinds = list(zip(speeds, shares, strict=True))
    total = pl.sum_horizontal(speed * share for speed, share in kinds)
    thrown = pl.sum_horizontal(speed.is_not_null() * share for speed, share in kinds)
    mean = (total / thrown).fill_nan(None).fill_null(_numbers(text, *ANY_FASTBALL))
    return pl.select(mean).to_series()


def _seasons(text: pl.DataFrame, path: Path, asked: int | None) -> pl.Series | pl.Expr:
    if any(header in text for header in SEASONS):
        seasons = _numbers(text, *SEASONS)
        if seasons.has_nulls():
            raise InputError(f"row {seasons.is_null().arg_true()[0] + 1} has no season.")
        if asked is not None and (seasons != asked).any():
            raise InputError(f"its Season column disagrees with --season {asked}. Drop --season.")
        return seasons
    # A whole date in the name is the day it was saved, and may follow the season.
    name = re.sub(r"\d{4}[-_.]\d\d[-_.]\d\d|\d\d?[-_.]\d\d?[-_.]\d{4}", "", Path(path).name)
    years = set(re.findall(r"(?<!\d)20\d\d(?!\d)", name))
    if asked is None and (len(years) != 1 or re.search(r"20\d\d-\d\d(?!\d)", name)):
        raise InputError("it has no Season column and no single year in its name. Give --season.")
    return pl.lit(asked or int(years.pop()))


def _ids(text: pl.DataFrame) -> pl.Series:
    ids = _numbers(text, *IDS).cast(pl.Int64)
    fangraphs = next((header for header in FANGRAPHS_IDS if header in text), None)
    if not ids.count() and fangraphs:
        from deception_assets.sources.leaderboards import mlbam_ids

        keys = text[fangraphs].cast(pl.Int64, strict=False)
        known = mlbam_ids(keys.drop_nulls().to_list())
        ids = keys.replace_strict(known, default=None, return_dtype=pl.Int64)
    if not ids.count():
        raise InputError(
            "no row has an MLBAMID, and names can't tell pitchers apart. "
            "Export the table again with that column."
        )
    return ids


def _one_line_each(rows: pl.DataFrame) -> pl.DataFrame:
    """A traded pitcher's combined line stands for his teams' lines."""
    key = ["season", "pitcher_id"]
    combined = pl.col("team").str.contains(r"(?i)^(- - -|-+|tot(al)?|\d ?(tms?|teams))$")
    rows = rows.filter(combined.fill_null(False) | ~combined.any().over(key))
    rows = rows.drop("team").unique(maintain_order=True)
    repeated = rows.filter(pl.struct(key).is_duplicated())
    if repeated.height:
        raise InputError(
            f"pitcher {repeated['pitcher_id'][0]} has several lines in one season. "
            "Export it with teams and seasons' parts combined, or with a Season column."
        )
    return rows
