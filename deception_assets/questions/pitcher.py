"""One pitcher's season, stored or else downloaded and scored: what `deception pitcher` runs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from deception_assets import catalog
from deception_assets.catalog import report
from deception_assets.catalog.forecast import season_lines
from deception_assets.catalog.grades import arsenals, pitch_grades
from deception_assets.catalog.lines import imported_lines, line_status, official_lines
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.errors import DeceptionError, InputError, StaleError
from deception_assets.forecast.columns import CONTACT, PITCH_RATES, TABLE, shaped
from deception_assets.forecast.pitch_lines import pitch_totals
from deception_assets.forecast.progress import progress_on
from deception_assets.levels import FIRST_SEASON, Level, check_level, check_season
from deception_assets.pitches.names import candidates
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.questions.analysis import Analysis
from deception_assets.questions.answer import Answer
from deception_assets.questions.board import BoardRows, board
from deception_assets.questions.selection import Filters
from deception_assets.report.charts import pitch_charts
from deception_assets.report.document import Document
from deception_assets.report.pages import card_file
from deception_assets.season.players import check_name
from deception_assets.season.reader import Season
from deception_assets.sources.backlog import today
from deception_assets.store.declare import Artifact, Table
from deception_assets.store.lineage import Node
from deception_assets.store.site import RECORD

if TYPE_CHECKING:
    from deception_assets.sources.one_pitcher import Namesake

LINES_BACK = 2  # seasons before this one that a forecast reads
FULL_HISTORY = 500  # with fewer MLB pitches than this before the season, Triple-A fills in
STORED = "This is from the stored season, so nothing was downloaded."


@dataclass(frozen=True, kw_only=True)
class Pitcher(Answer):
    pitcher_id: int
    summary: pl.DataFrame  # his row of the leaderboard
    season: Season  # the data folder's, or that of `downloaded`
    downloaded: Analysis | None = None
    card: Path | None = None  # where his card was written, if it was

    @cached_property
    def analysis(self) -> Analysis:
        """Every other table, of his pitches alone."""
        if self.downloaded:
            return self.downloaded
        his = self.season.history(raw_pitches).filter(pitcher=self.pitcher_id)
        return Analysis(his, level=self.season.level, calibrate_on="shipped")

    def table(self) -> pl.DataFrame:
        return self.summary

    def document(self) -> Document:
        tables = self._tables(roster, arsenals, pitch_grades)
        who, pitches = pl.collect_all([tables[roster.name], tables[pitch_grades.name]])
        scores, arsenal = (
            _his_rows(self.season, each, self.pitcher_id).section()
            for each in ("leaderboard", "arsenals")
        )
        sections = [
            replace(scores, title="His season", lines=scores.lines[1:]),
            replace(arsenal, title="His pitches", lines=(), charts=pitch_charts(pitches)),
        ]
        name = who["pitcher_name"][0]
        return Document("Pitcher", name, self.about, self.notes, sections, is_board=True)

    def place_in(self, folder: Path) -> Path:
        """Choose his card's path. It never replaces a site's page, or a card of another season."""
        path, league = (
            folder / card_file(self.pitcher_id),
            f"{self.about.level}-{self.about.season}",
        )
        another = path.exists() and f'data-alone="{league}"'.encode() not in path.read_bytes()
        if another or (folder / RECORD).exists():
            return path.with_stem(f"{self.pitcher_id}-{league}")
        return path

    def page(self) -> str:
        """Return his card."""
        from deception_assets.report.site import one_card

        tables = self._tables(*report.ON_A_CARD, players)
        return one_card(tables, self.about, self.pitcher_id, list(self.remarks))

    def _tables(self, *wanted: Table) -> dict[str, pl.LazyFrame]:
        """Return his rows of those of the tables that the season has."""
        season = self.season
        for table in wanted:
            if self.downloaded and isinstance(table, Artifact) and season.level in table.levels:
                season = self.downloaded.build(table.name, season.year)
        found = {table.name: season.read(table) for table in wanted if season.has(table)}
        for name, rows in found.items():
            for column in {"pitcher_id", "pitcher"} & {*rows.collect_schema()}:
                found[name] = rows.filter(pl.col(column) == self.pitcher_id)
        return found


def refuse_namesakes(found: Sequence["Namesake"]) -> int:
    listed = "; ".join(namesake.description for namesake in found)
    raise InputError(f"More than one pitcher has that name: {listed}. Give the id.")


def pitcher(
    name: str | int, season: int, level: str, choose: Callable[[Sequence["Namesake"]], int]
) -> Pitcher:
    """Read his season from the data folder if that has all of it, and otherwise download it."""
    at, asked = check_level(level), check_name(name)
    check_season(at, season)
    with suppress(DeceptionError):  # a download needs nothing of the folder, even a damaged one
        if found := _stored(asked, Season.open(report.leaderboard, season, at)):
            return found
    return _downloaded(asked, season, at, choose)


def _stored(asked: str, season: Season) -> Pitcher | None:
    """Return him from a league's season that is fresh and up to date, if it has all his games."""
    needed = (roster, pitch_grades, *(t for t in report.ON_A_CARD if season.has(t)))
    if not all(map(season.is_fresh, needed)) or not (days := season.dates([REGULAR])):
        return None
    # A line that was counted from pitches has no ERA, and can't show that games are missing.
    lines = season.read(season_lines).filter("league_wide", pl.col("line_source") != "pitches")
    line = candidates(lines.collect(), asked)
    is_current = progress_on(days[-1], season.level) == 1 or days[-1] >= today() - timedelta(1)
    if line.height != 1 or not is_current:
        return None
    him = line["pitcher_id"][0]
    his = season.read(season_pitches).filter(pitcher=him, game_type=REGULAR).collect()
    if his["incomplete"].any() or his["game_pk"].n_unique() != line["games"][0]:
        return None
    rows = _his_rows(season, "leaderboard", him)
    return Pitcher(
        about=rows.about, remarks=[STORED], pitcher_id=him, summary=rows.rows, season=season
    )


def _his_rows(season: Season, name: str, him: int) -> BoardRows:
    his = Filters(name=str(him), min_pitches=0)
    return board(name, season.year, season.level, filters=his, store=season.plan.store)


def _downloaded(
    asked: str, season: int, level: Level, choose: Callable[[Sequence["Namesake"]], int]
) -> Pitcher:
    """Download his season and the one before, and score him with the shipped models."""
    from deception_assets.sources import one_pitcher, savant

    analysis, remarks = Analysis(level=level, calibrate_on="shipped"), list[str]()
    _check_shipped_models(analysis, season)

    lines = {season: one_pitcher.league_lines(level, season, remarks, not asked.isdecimal())}
    found = one_pitcher.find_pitchers(asked, season, lines[season])
    him = found[0].pitcher_id if len(found) == 1 else choose(found)
    now = savant.pitcher_season(level, him, season)
    if now.is_empty():
        raise InputError(f"Savant has no {level} pitches of {season} for {found[0].description}.")
    remarks += _missing_games(now, lines[season], him)

    before = one_pitcher.history(level, him, season - 1, remarks)
    analysis.add(level, pl.concat([before, now]))
    if level == "mlb" and before.height < FULL_HISTORY:
        minors = pl.concat(
            one_pitcher.history("aaa", him, y, remarks) for y in (season - 1, season)
        )
        if minors.height:
            analysis.add("aaa", minors)
    years = range(max(season - LINES_BACK, FIRST_SEASON[level]), season)
    lines |= {year: one_pitcher.league_lines(level, year, remarks) for year in years}
    met = {*now["batter"].drop_nulls(), *now["fielder_2"].drop_nulls()}  # the card names them
    _store_lines(analysis, him, one_pitcher.people({him, *met}, remarks), lines)

    built = analysis.build("leaderboard", season)
    rows = _his_rows(built, "leaderboard", him)
    return Pitcher(
        about=rows.about,
        remarks=remarks,
        pitcher_id=him,
        summary=rows.rows,
        season=built,
        downloaded=analysis,
    )


def _check_shipped_models(analysis: Analysis, season: int) -> None:
    """One pitcher is too little to fit anything on, so refuse before any request is made."""
    policy = catalog.plan(analysis.store, analysis.level).policy
    for node in (Node(fit, season) for fit in catalog.fits()):
        if policy.candidate(node) and (why := policy.objection(node)):
            raise StaleError(
                f"One pitcher can only be scored with the shipped models, and {why}. Run "
                "`deception models recheck`, or export them again."
            )


def _missing_games(pitches: pl.DataFrame, lines: pl.DataFrame | None, him: int) -> list[str]:
    """Compare the games that Savant gave with those of his official line."""
    given = pitches.filter(game_type=REGULAR)["game_pk"].n_unique()
    played = 0 if lines is None else lines.filter(pitcher_id=him)["games"].sum()
    if given >= played:
        return []
    return [
        f"Savant gave {given} of his {played} games, so his scores leave out the rest. "
        "Ask again later."
    ]


def _store_lines(
    analysis: Analysis, him: int, who: pl.DataFrame | None, lines: dict[int, pl.DataFrame | None]
) -> None:
    """Store the league's lines, which set the level of FIP and of his forecast."""
    from deception_assets.sources.season_lines import is_over

    store, level = analysis.store, analysis.level
    birthday = None if who is None else who.filter(player_id=him)["birth_date"].first()
    for year, league in lines.items():
        if who is not None and who.height:
            store.put(level, players, str(year), who)
        if league is None or him not in league["pitcher_id"]:
            continue
        born = pl.when(pitcher_id=him).then(birthday)
        status = pl.DataFrame({"season": year, "final": is_over(year)})
        store.put(level, official_lines, str(year), league.with_columns(birth_date=born))
        store.put(level, line_status, str(year), status)
        # Beside a league's lines his pitches count as part of a season, so their measures go in as
        # an imported table would.
        if store.partitions(level, raw_pitches, str(year)):
            totals = pitch_totals(analysis.build(season_pitches.name, year).read(season_pitches))
            measures = totals.select("pitcher_id", *CONTACT, *PITCH_RATES, "fastball_speed")
            store.put(level, imported_lines, str(year), shaped(measures, TABLE))
