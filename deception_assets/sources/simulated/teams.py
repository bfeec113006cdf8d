"""The simulated players: their talent, their pitches and the habits planted in them."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

from deception_assets.levels import Level

STARTERS, RELIEVERS, CATCHERS, FIELDERS = 5, 8, 2, 8
FIRST_ID: dict[Level, int] = {"mlb": 9_000_000, "aaa": 9_500_000}
BATTER_IDS = 200_000
HABIT_RATE = 0.85


class Shape(NamedTuple):
    """A pitch type's league average. Movement is in feet, and `run` is to the arm side."""

    speed: float
    run: float
    rise: float
    spin: float
    height: float  # where it is aimed
    whiff: float  # added to the log odds of a miss


SHAPES = {
    "FF": Shape(94.2, 0.62, 1.32, 2300, 2.80, -0.15),
    "SI": Shape(93.3, 1.25, 0.62, 2170, 2.35, -0.75),
    "FC": Shape(89.5, -0.20, 0.68, 2390, 2.40, -0.15),
    "SL": Shape(85.6, -0.42, 0.15, 2430, 1.95, 0.25),
    "ST": Shape(82.0, -1.15, 0.10, 2580, 1.95, 0.15),
    "CU": Shape(79.4, -0.78, -0.82, 2560, 1.85, 0.15),
    "CH": Shape(85.5, 1.18, 0.46, 1790, 1.85, 0.20),
    "FS": Shape(86.5, 0.90, 0.25, 1330, 1.80, 0.25),
}


class Pitch(NamedTuple):
    """One pitcher's version of a pitch type. `stuff` follows from its speed and movement."""

    pitch_type: str
    speed: float
    run: float
    rise: float
    spin: float
    stuff: float


class Habit(NamedTuple):
    """What overrides a pitcher's mix, `HABIT_RATE` of the times that it applies.

    repeats_whiff: he repeats a pitch that the batter just swung at and missed.
    follows: within an at-bat, he throws `pitch` next after `after`.
    runners_on: he throws `pitch` whenever a runner is on base.
    """

    kind: Literal["none", "repeats_whiff", "follows", "runners_on"]
    pitch: str | None = None
    after: str | None = None


@dataclass(frozen=True, eq=False)
class Pitcher:
    id: int
    name: str
    born: date
    role: str
    throws: str
    arm_angle: float
    extension: float
    scatter: float  # of his locations, as a multiple of the league's
    arsenal: dict[str, Pitch]
    mix: dict[tuple[int, int, str], list[float]]  # cumulative weights by balls, strikes and side
    habit: Habit

    @property
    def stuff(self) -> float:
        return fmean(pitch.stuff for pitch in self.arsenal.values())


class Batter(NamedTuple):
    id: int
    name: str
    stands: str
    sz_bot: float
    sz_top: float
    swing: float  # added to the log odds of a swing
    whiff: float
    power: float  # added to exit speed


class Team(NamedTuple):
    code: str
    starters: list[Pitcher]
    relievers: list[Pitcher]
    catchers: list[Batter]
    fielders: list[Batter]


def make_team(number: int, season: int, seed: int, level: Level) -> Team:
    """Return the same players in every season, a little better or worse in each."""
    staff, bench = STARTERS + RELIEVERS, CATCHERS + FIELDERS
    pitchers = [
        _pitcher(number * staff + slot + 1, slot < STARTERS, season, seed, level)
        for slot in range(staff)
    ]
    batters = [_batter(number * bench + slot + 1, seed, level) for slot in range(bench)]
    return Team(
        f"SIM{number + 1:02}",
        pitchers[:STARTERS],
        pitchers[STARTERS:],
        batters[:CATCHERS],
        batters[CATCHERS:],
    )


def _pitcher(number: int, starts: bool, season: int, seed: int, level: Level) -> Pitcher:
    rng = Random(f"pitcher {seed} {level} {number}")
    form = Random(f"form {seed} {level} {number} {season}")
    types = [rng.choice(["FF", "FF", "SI"]), rng.choice(["SL", "ST"]), rng.choice(["CH", "FS"])]
    types += rng.sample(["CU", "FC"], rng.randint(starts, 1 + starts))
    arm = rng.gauss(0, 0.9) + form.gauss(0, 0.35) - 0.5 * (level == "aaa")
    arsenal = {name: _pitch(name, arm, rng) for name in types}
    throws = "L" if rng.random() < 0.28 else "R"
    habits = (
        Habit("repeats_whiff"),
        Habit("follows", pitch=types[1], after=types[0]),
        Habit("runners_on", pitch=types[2]),
    )
    return Pitcher(
        id=FIRST_ID[level] + number,
        name=f"Sim Pitcher {number:03}",
        born=date(1990, 1, 1) + timedelta(rng.randrange(4000)),
        role="starter" if starts else "reliever",
        throws=throws,
        arm_angle=rng.gauss(39, 11),
        extension=rng.gauss(6.4, 0.35),
        scatter=rng.gauss(1, 0.05) + form.gauss(0, 0.02),
        arsenal=arsenal,
        mix=_mix(types, throws, rng),
        habit=habits[number // 3 % 3] if number % 3 == 0 else Habit("none"),
    )


def _pitch(name: str, arm: float, rng: Random) -> Pitch:
    shape, speed, bite = SHAPES[name], arm + rng.gauss(0, 0.4), rng.gauss(0, 1)
    return Pitch(
        name,
        speed=shape.speed + 2.3 * speed,
        run=shape.run * (1 + 0.15 * bite),
        rise=shape.rise * (1 + 0.15 * bite),
        spin=shape.spin + 100 * bite + rng.gauss(0, 80),
        stuff=0.25 * speed + 0.2 * bite,
    )


def _mix(types: list[str], throws: str, rng: Random) -> dict[tuple[int, int, str], list[float]]:
    """Weight his mix toward fastballs when behind, and breaking balls to same-side batters."""
    usual = [rng.uniform(1.5, 3.5), *(rng.uniform(0.6, 1.6) for _ in types[1:])]
    by_count, by_side = rng.uniform(1.1, 1.6), rng.uniform(1.1, 1.8)

    def weights(balls: int, strikes: int, side: str) -> list[float]:
        same = by_side if side == throws else 1 / by_side
        return [usual[0] * by_count ** (balls - strikes), usual[1] * same, usual[2] / same]

    return {
        (balls, strikes, side): list(accumulate(weights(balls, strikes, side) + usual[3:]))
        for balls in range(4)
        for strikes in range(3)
        for side in "LR"
    }


def _batter(number: int, seed: int, level: Level) -> Batter:
    rng = Random(f"batter {seed} {level} {number}")
    height = rng.gauss(1, 0.03)
    return Batter(
        FIRST_ID[level] + BATTER_IDS + number,
        f"Sim Batter {number:03}",
        stands="L" if rng.random() < 0.42 else "R",
        sz_bot=round(1.6 * height, 2),
        sz_top=round(3.4 * height, 2),
        swing=rng.gauss(0, 0.25),
        whiff=rng.gauss(0, 0.3),
        power=rng.gauss(0, 2),
    )
