"""The advance report on a stored pitcher: what `deception advance` runs."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import polars as pl

from deception_assets import catalog
from deception_assets.advance import batters, pitcher
from deception_assets.advance.report import AdvanceReport
from deception_assets.api.guesses import fit_predictor, pitcher_history
from deception_assets.api.lineups import Batter, find_batters, lineup_table, split_lineup
from deception_assets.api.past import Past
from deception_assets.catalog.changes import changes
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.scouting import league_tells
from deception_assets.catalog.unpredictability import league_model
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_level
from deception_assets.pitches.names import TEAM
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import COMPETITIVE, PITCH_NAMES
from deception_assets.report.about import SIMULATED, About
from deception_assets.store.files import drafted
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

BOTH_SIDES = [
    Batter(None, "Left-handed batters", "L", None, {}),
    Batter(None, "Right-handed batters", "R", None, {}),
]
TELL_PITCHES = 2000  # last season's make up the number
IN_SAMPLE = "The league-wide models learnt from games through {}, some of them after this one."


def advance(
    pitcher: str | int,
    lineup: str | Sequence[str | int] | None = None,
    season: int | None = None,
    level: Level = "mlb",
    before: date | None = None,
    out: str | Path | None = None,
) -> AdvanceReport:
    """Scout a pitcher for a game on the date `before`, or else for his next one.

    `lineup` has batters' names or ids; without it, the report covers both sides. With `out`, the
    report is also written there as one page of HTML.
    """
    if out is not None:
        check_page(Path(out))
    past = Past.of(catalog.plan(Store(), check_level(level)), season, before)
    report = advance_report(
        past, pitcher, split_lineup(lineup) if isinstance(lineup, str) else lineup
    )
    if out is not None:
        write_page(report, Path(out))
    return report


def check_page(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"The report is a web page, so {path} must be a file that ends in .html.")


def write_page(report: AdvanceReport, path: Path) -> None:
    from deception_assets.advance.page import render

    with drafted(path) as draft:
        draft.write_bytes(render(report).encode())


def advance_report(
    past: Past, asked: str | int, names: Sequence[str | int] | None
) -> AdvanceReport:
    from deception_assets.advance import plans

    him = past.find_pitcher(asked)
    features = pitcher_history(past, him["pitcher_id"]).sort(PITCH_ORDER).collect()
    predictor = fit_predictor(past, features.lazy())
    hand, last_outing = predictor.history.select("p_throws", "game_date").row(-1)
    found = BOTH_SIDES if names is None else find_batters(past, names, hand)
    lineup = lineup_table(found)

    pitches = past.read(season_pitches).filter(pl.col("game_type").is_in(COMPETITIVE))
    his = pitches.filter(pitcher=him["pitcher_id"]).collect()
    latest = pitcher.latest_pitches(pl.concat([his.lazy(), *_in_triple_a(past, predictor.history)]))
    by_count = plans.chances_by_count(predictor, lineup, [batter.tendencies for batter in found])
    chances = plans.chances_by_situation(by_count).join(
        pitcher.locations(latest),
        on=[*pitcher.PITCH, "situation"],
        how="left",
        maintain_order="left",
    )
    arsenal = _arsenal(predictor.history, latest)
    families = arsenal.select(
        "pitch_class", family=pl.col("pitch_class").replace_strict(batters.FAMILY_OF, default=None)
    )
    matchups = families.join(batters.against_families(pitches, lineup, hand), on="family")
    plan, calibration = past.plan, past.plan.calibration(Node(league_model, past.season))
    about = About(
        plan.level, past.season, None, plan.settings.model, calibration, plan.store.simulated
    )
    warnings = [SIMULATED] * about.simulated
    if calibration and past.before and calibration.through >= past.before:
        warnings.append(IN_SAMPLE.format(calibration.through))
    if "triple_a" in predictor.history and (below := predictor.history["triple_a"].sum()):
        warnings.append(f"{below} of his last {predictor.history.height} pitches were in Triple-A.")
    return AdvanceReport(
        pitcher_id=him["pitcher_id"],
        pitcher_name=him["pitcher_name"],
        team=max(his.tail(1).select(TEAM).to_series(), default=None),
        p_throws=hand,
        league=about.league,
        game_date=past.before,
        last_outing=last_outing,
        warnings=warnings,
        credit=about.credit,
        arsenal=arsenal,
        batters=lineup.join(
            plans.put_away_pitches(chances, pitcher.put_away_rates(latest)), on="order"
        )
        .join(batters.meetings(his), on="batter_id", how="left")
        .sort("order"),
        chances=chances,
        by_count=by_count.drop("weight"),
        matchups=matchups.sort("order", "pitch_class"),
        tells=_tells(past, features),
        changes=_changes(past, predictor.history),
    )


def _in_triple_a(past: Past, history: pl.DataFrame) -> list[pl.LazyFrame]:
    """A call-up's pitches of the outings that his history borrows."""
    if "triple_a" not in history or not (below := past.triple_a):
        return []
    dates = history.filter("triple_a")["game_date"].implode()
    his = below.read(season_pitches).filter(pitcher=history["pitcher_id"][0])
    return [his.filter(pl.col("game_date").is_in(dates))]


def _arsenal(history: pl.DataFrame, latest: pl.DataFrame) -> pl.DataFrame:
    return (
        history.group_by(pl.col("pitch_class").cast(pl.String))
        .agg(usage=pl.len() / history.height)
        .join(pitcher.shapes(latest.tail(history.height)), on="pitch_class", how="left")
        .with_columns(pitch=pl.col("pitch_class").replace_strict(PITCH_NAMES))
        .sort("usage", "pitch_class", descending=True)
    )


def _changes(past: Past, history: pl.DataFrame) -> pl.DataFrame:
    """Those that stood after his last outing, at the level where he made it."""
    last = history.row(-1, named=True)
    level = past.triple_a if last.get("triple_a") else None
    boards = (level or past).read(changes)
    his = boards.filter(pitcher_id=last["pitcher_id"], game_date=last["game_date"])
    return his.sort("strength", descending=True).collect()


def _tells(past: Past, features: pl.DataFrame) -> pl.DataFrame:
    """The stored tells cover the whole season, so his are found again from earlier dates."""
    from deception_assets.unpredictability.scouting.tells import find_tells

    this_season = (features["game_date"].dt.year() == past.season).sum()
    recent = features.tail(max(int(this_season), TELL_PITCHES))
    return find_tells(recent.lazy(), past.fitted(league_tells))
