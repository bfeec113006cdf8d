"""Choose between a stored season and the shipped models, and say why."""

from dataclasses import replace
from datetime import date
from functools import cache

import polars as pl

from deception_assets.calibration.seasons import (
    FEWEST_DATES,
    FULL_SEASON_DATES,
    choose_calibration,
    has_ended,
    is_full,
)
from deception_assets.calibration.shipped import shipped_model
from deception_assets.store.declare import Artifact, Calibration, Fit, Shipped
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan, differing

LEAGUE_GAMES = 5  # on one date; fewer are one club's or one pitcher's
LEAGUE_LINES = 100  # a table with fewer is somebody's selection of pitchers


class CalibrationPolicy:
    """Decides, for one level's plan, whether each model is shipped or fitted, and on what."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        for name in ("stored", "_regular_dates", "_lacks", "objection"):
            setattr(self, name, cache(getattr(self, name)))

    def stored(self, season: int) -> Calibration:
        """Return the stored pitches that the season's models are fitted on, unless they ship."""
        plan = self.plan
        named = plan.settings.calibration_season.get(plan.level)
        years = {named or season, season, *(y for y in plan.built(plan.raw) if y < season)}
        regular_dates = {day: full for y in years for day, full in self._regular_dates(y).items()}
        ended = {year for year in years if year >= season and self._has_ended(year)}
        chosen = choose_calibration(season, regular_dates, named, ended)
        return replace(chosen, label=f"stored {plan.level.upper()} {chosen.season}")

    def fitted_on(self, node: Node) -> Calibration:
        """Return what a model is fitted on when it is built from stored data."""
        if _fit(node).lines:
            label = f"stored {self.plan.level.upper()} {node.season}"
            return Calibration(node.season, date(node.season, 12, 31), False, label)
        if _fit(node).walk_forward:
            return replace(self._earlier(node.season), why_not_shipped=self.why_not_shipped(node))
        return replace(self.stored(node.season), why_not_shipped=self.why_not_shipped(node))

    def shipped(self, node: Node) -> Shipped | None:
        """Return the shipped model that stands in for this fit, if one should and can."""
        usable = self._wants_shipped(node) and not self.objection(node)
        return self.candidate(node) if usable else None

    def why_not_shipped(self, node: Node) -> str | None:
        """Explain why a fit that should use the shipped model is built from stored data."""
        return self.objection(node) if self._wants_shipped(node) else None

    def objection(self, node: Node) -> str | None:
        """Say why the shipped model can't be used, if it can't."""
        assert isinstance(node.table, Artifact)
        name, model = node.table.name, self.candidate(node)
        if model is None:
            return f"no {name} ships for {node.season}"
        if model.record.code_version == self.plan.version(node.table).code_version:
            return None
        if keys := differing(model.record.settings, self.plan.settings_behind(node.table)):
            return f"the shipped {name} was fitted with other settings ({', '.join(keys)})"
        return f"the math behind {name} has changed since the shipped one was fitted"

    def candidate(self, node: Node) -> Shipped | None:
        """Return the shipped model for this fit, whether or not it can be used."""
        # A forecast must not come from a model that has seen the season that it forecasts.
        return shipped_model(node.table.name, node.season if _fit(node).lines else None)

    def _wants_shipped(self, node: Node) -> bool:
        plan, lines = self.plan, _fit(node).lines
        if lines and plan.level != "mlb":
            return False
        walks_forward, model = _fit(node).walk_forward, self.candidate(node)
        if walks_forward and model and model.calibration.season >= node.season:
            return False
        if plan.settings.calibrate_on != "auto":
            return plan.settings.calibrate_on == "shipped"
        if plan.store.simulated:
            return False
        if walks_forward:  # the shipped one has learnt from several seasons, but all in MLB
            return plan.level == "mlb" or not self._follows_a_whole_season(node.season)
        if lines:
            earlier = (Node(t, year) for t in lines for year in plan.built(t) if year < node.season)
            tables = ((each.season, plan.manifest(each)) for each in earlier)
            leagues = {year for year, found in tables if found and found.rows >= LEAGUE_LINES}
            # This season may be unfinished, so only the earlier ones are sure to make a pair.
            return not any(year - 1 in leagues for year in leagues)
        # The shipped scales are MLB's, so Triple-A has its own as soon as it can.
        own_scale = plan.level != "mlb" and _fit(node).sets_scale
        if own_scale and self._league_dates(node.season) >= FEWEST_DATES:
            return False
        if plan.level in plan.settings.calibration_season:
            return False
        stored = self.stored(node.season)
        return not stored.full or any(
            self._lacks(stored.season, column) and not self._lacks(node.season, column)
            for column in _fit(node).needs
        )

    def _earlier(self, season: int) -> Calibration:
        """Describe the stored seasons before this one, of which there may be none."""
        plan = self.plan
        years = [y for y in plan.built(plan.raw) if y < season and self._regular_dates(y)]
        if not years:
            return Calibration(season - 1, date(season - 1, 12, 31), False, "no earlier season")
        label = f"stored {plan.level.upper()} {years[-1]}"
        return Calibration(years[-1], max(self._regular_dates(years[-1])), False, label)

    def _follows_a_whole_season(self, season: int) -> bool:
        return sum(self._regular_dates(season - 1).values()) >= FULL_SEASON_DATES

    def _lacks(self, season: int, column: str) -> bool:
        """Tell whether the column is blank on the season's busiest date, as in a trimmed file."""
        plan = self.plan
        dates = plan.stored(Node(plan.raw, season))
        day = max(dates, key=lambda day: dates[day].rows, default=None)
        if day is None or plan.store.damage(plan.level, plan.raw, day):
            return False
        rows = plan.store.scan(plan.level, plan.raw, {day: dates[day]})
        return not rows.select(pl.col(column).count()).collect().item()

    def _league_dates(self, season: int) -> int:
        """Count the dates with a league's games. A scale needs many pitchers, not whole games."""
        dates = self.plan.stored(Node(self.plan.raw, season)).values()
        regular = (manifest.notes["game_types"].get("R", {}) for manifest in dates)
        return sum(len(coverage.get("games", ())) >= LEAGUE_GAMES for coverage in regular)

    def _has_ended(self, season: int) -> bool:
        dates = self.plan.stored(Node(self.plan.raw, season)).values()
        return has_ended(manifest.notes["game_types"] for manifest in dates if manifest.rows)

    def _regular_dates(self, season: int) -> dict[date, bool]:
        plan, node = self.plan, Node(self.plan.raw, season)
        # A damaged date counts, so that it stops the builds and doesn't change their calibration.
        return {date.fromisoformat(day): True for day in plan.unreadable(node)} | {
            date.fromisoformat(day): is_full(manifest.notes["game_types"]["R"])
            for day, manifest in plan.stored(node).items()
            if "R" in manifest.notes["game_types"] and manifest.rows
        }


def _fit(node: Node) -> Fit:
    assert node.table.fit
    return node.table.fit
