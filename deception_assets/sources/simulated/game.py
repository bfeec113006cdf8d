"""One game: innings, lineups, runners, runs and pitching changes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, cycle
from random import Random
from typing import Any, NamedTuple

from deception_assets.sources.simulated.at_bat import HITS, Result, Thrown, at_bat
from deception_assets.sources.simulated.teams import Pitcher, Team

OUTS = {"strikeout": 1, "field_out": 1, "sac_fly": 1, "sac_bunt": 1, "grounded_into_double_play": 2}


class Runner(NamedTuple):
    id: int
    charged_to: int


Bases = list[Runner | None]


@dataclass
class Box:
    """What the games so far have produced."""

    turns: list[dict[str, Any]] = field(default_factory=list)  # one for each plate appearance
    thrown: list[Thrown] = field(default_factory=list)
    earned_runs: Counter[int] = field(default_factory=Counter)


class Side:
    """A team during one game."""

    def __init__(self, team: Team, games_played: int, rng: Random) -> None:
        self.code, self.score, self._rng = team.code, 0, rng
        self.catcher = team.catchers[rng.random() < 0.35]
        self.lineup = cycle([*team.fielders, self.catcher])
        self._bullpen = rng.sample(team.relievers, len(team.relievers))
        self.pitcher: Pitcher = team.starters[games_played % len(team.starters)]
        self.pitches_left = rng.gauss(86, 10)
        self._starter_in = True

    def consider_a_change(self, new_inning: bool) -> None:
        tired = self.pitches_left <= (16 if new_inning and not self._starter_in else 0)
        if tired and self._bullpen:
            self.pitcher, self._starter_in = self._bullpen.pop(), False
            self.pitches_left = self._rng.uniform(20, 32)


def play(home: Side, away: Side, game: dict[str, Any], box: Box, rng: Random) -> None:
    """Add a game to `box`. `game` has the columns that all its rows share."""
    numbers = count(1)
    for inning in count(1):
        for half, batting, fielding in (("Top", away, home), ("Bot", home, away)):
            last_chance = inning >= 9 and batting is home
            if last_chance and home.score > away.score:
                return
            for turn in _half_inning(batting, fielding, box, rng):
                when = {"inning": inning, "inning_topbot": half, "at_bat_number": next(numbers)}
                box.turns.append(game | when | turn)
                if last_chance and home.score > away.score:
                    return
        if inning >= 9 and home.score != away.score:
            return


def _half_inning(batting: Side, fielding: Side, box: Box, rng: Random) -> Iterator[dict[str, Any]]:
    outs = 0
    bases: Bases = [None, None, None]
    for batters_up in count():
        fielding.consider_a_change(new_inning=not batters_up)
        pitcher, batter = fielding.pitcher, next(batting.lineup)
        thrown, result = at_bat(pitcher, batter, any(bases), rng)
        event, after, scored = _advance(result, bases, Runner(batter.id, pitcher.id), outs, rng)
        fielding.pitches_left -= len(thrown)
        batting.score += len(scored)
        box.thrown += thrown
        box.earned_runs.update(runner.charged_to for runner in scored)
        yield result._asdict() | {
            "events": event,
            "des": f"{batter.name}{' bunts' if result.bunt else ''}: {event.replace('_', ' ')}.",
            "pitches": len(thrown),
            "pitcher": pitcher.id,
            "batter": batter.id,
            "stand": batter.stands,
            "sz_bot": batter.sz_bot,
            "sz_top": batter.sz_top,
            "fielder_2": fielding.catcher.id,
            "outs_when_up": outs,
            "on_1b": bases[0] and bases[0].id,
            "on_2b": bases[1] and bases[1].id,
            "on_3b": bases[2] and bases[2].id,
            "bat_score": batting.score - len(scored),
            "fld_score": fielding.score,
            "runs": len(scored),
        }
        outs, bases = outs + OUTS.get(event, 0), after
        if outs == 3:
            return


def _advance(
    result: Result, bases: Bases, batter: Runner, outs: int, rng: Random
) -> tuple[str, Bases, list[Runner]]:
    """Return the event as it is scored, the bases after it, and the runners who came home."""
    event, (first, second, third) = result.events, bases
    moved: Bases = bases  # first base onward; anyone past third has scored
    if event in ("walk", "hit_by_pitch"):
        forced = bases.index(None) if None in bases else 3
        moved = [batter, *bases[:forced], *bases[forced + 1 :]]
    elif event in HITS:
        extra_base = [None] if rng.random() < 0.45 else []
        moved = [*[None] * HITS.index(event), batter, *extra_base, *bases]
    elif event == "field_out" and outs < 2 and any(bases):
        if result.bunt:
            event, moved = "sac_bunt", [None, *bases]
        elif result.bb_type == "ground_ball" and first and rng.random() < 0.4:
            event = "grounded_into_double_play"
            moved = [None, None, second, None if outs else third]
        elif result.bb_type == "ground_ball":
            moved = [None, *bases]
        elif result.bb_type == "fly_ball" and third:
            event, moved = "sac_fly", [first, second, None, third]
    return event, moved[:3], [runner for runner in moved[3:] if runner]
