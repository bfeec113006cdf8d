"""The headers of season tables, as FanGraphs, Savant, Baseball Reference and MLB spell them."""

import logging
import re
from pathlib import Path

import polars as pl

from deception_assets.sources.cells import LINE, cast_or_blank
from deception_assets.sources.tables import REPEATED_NAME, columns_named

log = logging.getLogger(__name__)

# FanGraphs' header, then others for the same thing. Savant's may also start with "p_".
LABELS = {
    "MLBAMID": ("xMLBAMID", "key_mlbam", "mlbam", "mlbID", "pitcher_id"),
    "PlayerId": ("IDfg", "key_fangraphs"),
    "Name": ("PlayerName", "Player", "pitcher_name", "fullName", "last_name, first_name",
             "NameASCII", "Pitcher"),
    "First name": (), "Last name": (), "Season": ("Year", "yearID"), "Level": ("Lev",),
    "Team": ("Tm", "TeamNameAbb", "team_name", "Club"), "Role": (),
}  # fmt: skip
NUMBERS = {
    "G": ("games", "p_game", "gamesPitched", "gamesPlayed"),
    "GS": ("gamesStarted", "p_starting_p", "Starts"),
    "IP": ("inningsPitched", "Innings", "p_formatted_ip"), "Outs": ("IPouts",),
    "TBF": ("BF", "BFP", "battersFaced", "PA", "p_total_pa"),
    "ER": ("earnedRuns", "p_earned_run"), "H": ("hits", "hit", "p_total_hits"),
    "SO": ("K", "strikeouts", "strikeout"), "BB": ("walks", "walk", "baseOnBalls"),
    "HBP": ("hitBatsmen", "hit_batters", "hit_by_pitch"), "HR": ("homeRuns", "home_run"),
    "W": ("wins", "p_win"), "SV": ("saves", "p_save"), "HLD": ("holds", "p_hold"),
    "K/9": ("SO9",), "K%": ("SO%",), "Age": ("player_age",), "FBv": ("fastball_avg_speed",),
    "EV": ("exit_velocity_avg", "avg_exit_velocity", "avg_hit_speed"),
    "LA": ("launch_angle_avg", "avg_launch_angle", "avg_hit_angle"),
    **dict.fromkeys((
        "ERA", "WHIP", "FIP", "xFIP", "SIERA", "xERA", "BB%", "K-BB%", "BB/9", "HR/9", "H/9", "vFA",
        "vSI", "vFT", "FA%", "SI%", "FT%", "vFA (pi)", "vFA (sc)", "SwStr%", "Swing%", "Contact%",
        "Zone%", "Strikes", "Pitches",
    ), ()),
}  # fmt: skip
RUN_AVERAGES = ("ERA", "FIP", "xFIP", "SIERA", "xERA")
LOWEST_INDEX = 25  # a league's middle pitcher is near 100 in ERA-, and near 4 in ERA
ONLY_PITCHERS_HAVE = ("IP", "ERA", "TBF", "FIP", "xFIP", "SIERA", "xERA")
ALSO_BATTERS = ("pa",)


def plain(header: str) -> str:
    """Reduce a header to one spelling, whether it is K-BB%, k_bb_percent or R's K.BB.

    A last minus or plus stays, since FIP- is not FIP.
    """
    text = re.sub(r"percent|pct|\.(?=\.*$)", "%", re.sub(r"^p[_ ]", "", header.lower()))
    return re.sub(r"[\s_.,/()]|-(?=.)", "", text)


def is_season_table(frame: pl.DataFrame) -> bool:
    """Say whether the columns from `read_table` are those of players' seasons."""
    return is_of_pitchers(frame) or _has(frame, "EV")


def is_of_pitchers(frame: pl.DataFrame) -> bool:
    """Say whether the columns can only be pitchers'. Exit velocities alone could be batters'."""
    savants = any(name.startswith("p_") and name != "p_throws" for name in frame.columns)
    return _has(frame, *ONLY_PITCHERS_HAVE) or (savants and _has(frame, "G", "SO", "K%", "EV"))


def _has(frame: pl.DataFrame, *headers: str) -> bool:
    spellings = {plain(h) for usual in headers for h in (usual, *NUMBERS[usual])}
    return not (spellings - set(ALSO_BATTERS)).isdisjoint(map(plain, frame.columns))


def _is_an_index(column: pl.Series) -> bool:
    numbers = cast_or_blank(column.to_frame(), {column.name: pl.Float64})
    return bool(numbers.select(pl.first().median() > LOWEST_INDEX).item())


def with_usual_headers(frame: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Return `LINE` and each column that we read, under FanGraphs' header for it."""
    names = [name for name in frame.columns if not REPEATED_NAME.fullmatch(name)]
    # A header as its source spells it comes before one that only tidies to the same.
    by_spelling = {plain(name): name for name in reversed(names)} | {name: name for name in names}
    columns = [frame[LINE]]
    for usual, others in (LABELS | NUMBERS).items():
        spellings = (usual, *others)
        found = (by_spelling.get(s.lower()) or by_spelling.get(plain(s)) for s in spellings)
        for name in dict.fromkeys(filter(None, found)):
            alike = columns_named(frame, name, exact=spellings)
            if usual in RUN_AVERAGES:  # tools that tidy headers make FIP of FIP- too
                alike = [column for column in alike if not _is_an_index(column)] or alike
            column, *differing = alike
            if differing:
                log.warning(f"{path}: {usual} was not read, since two columns of that name differ.")
            elif column.count():
                columns.append(column.alias(usual))
                break
    return pl.DataFrame(columns)
