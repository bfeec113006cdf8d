"""Score one pitcher with the shipped models, from nothing: what `deception pitcher` runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from deception_assets import catalog
from deception_assets.catalog import report
from deception_assets.catalog.grades import pitch_grades
from deception_assets.catalog.lines import imported_lines, line_status, official_lines
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.errors import InputError, StaleError
from deception_assets.forecast.columns import CONTACT, PITCH_RATES, TABLE, shaped
from deception_assets.forecast.pitch_lines import pitch_totals
from deception_assets.levels import FIRST_SEASON, check_level, check_season
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.questions.analysis import Analysis
from deception_assets.questions.answer import Answer
from deception_assets.report.charts import pitch_charts
from deception_assets.report.document import Document
from deception_assets.report.pages import card_file
from deception_assets.season.players import check_name
from deception_assets.store.lineage import Node
from deception_assets.store.site import RECORD

if TYPE_CHECKING:
    from deception_assets.sources.one_pitcher import Namesake

LINES_BACK = 2  # seasons before this one that a forecast reads
FULL_HISTORY = 500  # with fewer MLB pitches than this before the season, Triple-A fills in


@dataclass(frozen=True, kw_only=True)
class Pitcher(Answer):
    pitcher_id: int
    summary: pl.DataFrame  # his row of the leaderboard
    analysis: Analysis  # every other table
    card: Path | None = None  # where his card was written, if it was

    def table(self) -> pl.DataFrame:
        return self.summary

    def document(self) -> Document:
        year = self.about.season
        name = self.analysis.build(roster.name, year).read(roster).collect()["pitcher_name"][0]
        scores, arsenal = (
            self.analysis.show(board, year, min_pitches=0).section()
            for board in ("leaderboard", "arsenals")
        )
        pitches = self.analysis.build(pitch_grades.name, year).read(pitch_grades).collect()
        sections = [
            replace(scores, title="His season", lines=scores.lines[1:]),
            replace(arsenal, title="His pitches", lines=(), charts=pitch_charts(pitches)),
        ]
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

        for table in report.ON_A_CARD:
            if self.about.level in table.levels:
                season = self.analysis.build(table.name, self.about.season)
        wanted = (table for table in (*report.ON_A_CARD, players) if season.has(table))
        tables = {table.name: season.read(table) for table in wanted}
        return one_card(tables, self.about, self.pitcher_id, list(self.remarks))


def refuse_namesakes(found: Sequence["Namesake"]) -> int:
    listed = "; ".join(namesake.description for namesake in found)
    raise InputError(f"More than one pitcher has that name: {listed}. Give the id.")


def pitcher(
    name: str | int, season: int, level: str, choose: Callable[[Sequence["Namesake"]], int]
) -> Pitcher:
    """Download one pitcher's season and the one before, and score him with the shipped models."""
    from deception_assets.sources import one_pitcher, savant

    level, asked, remarks = check_level(level), check_name(name), list[str]()
    check_season(level, season)
    analysis = Analysis(level=level, calibrate_on="shipped")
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

    board = analysis.show("leaderboard", season, min_pitches=0)
    return Pitcher(
        about=board.about, remarks=remarks, pitcher_id=him, summary=board.rows, analysis=analysis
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
