"""One plate appearance: the pitches chosen, where they go, and what the batter does."""

from math import exp
from random import Random
from typing import NamedTuple

from deception_assets.sources.simulated.teams import HABIT_RATE, SHAPES, Batter, Pitcher

HALF_PLATE = 0.83  # feet, with the ball's radius
BALL_RADIUS = 0.12
SWING_BY_STRIKES = (-0.75, 0.35, 0.85)
HITS = ("single", "double", "triple", "home_run")
WOBA = {
    "walk": 0.7, "hit_by_pitch": 0.7, "single": 0.9, "double": 1.25, "triple": 1.6,
    "home_run": 2.0,
}  # fmt: skip


class Thrown(NamedTuple):
    pitch_number: int
    balls: int
    strikes: int
    pitch_type: str
    plate_x: float
    plate_z: float
    description: str


class Result(NamedTuple):
    events: str
    bb_type: str | None = None
    launch_speed: float | None = None
    launch_angle: float | None = None
    estimated_woba_using_speedangle: float | None = None
    bunt: bool = False


def at_bat(
    pitcher: Pitcher, batter: Batter, runners_on: bool, rng: Random
) -> tuple[list[Thrown], Result]:
    thrown: list[Thrown] = []
    balls = strikes = 0
    middle = (batter.sz_top + batter.sz_bot) / 2
    half_height = batter.sz_top - middle + BALL_RADIUS
    away = 1 if batter.stands == "R" else -1
    while True:
        name = _choose(pitcher, (balls, strikes, batter.stands), thrown, runners_on, rng)
        shape, stuff = SHAPES[name], pitcher.arsenal[name].stuff
        spread = pitcher.scatter * (1 + 0.08 * (strikes - balls))
        x = round(rng.gauss(0.2 * away, 0.76 * spread), 2)
        z = round(rng.gauss(shape.height, 0.84 * spread), 2)
        outside = max(abs(x) - HALF_PLATE, abs(z - middle) - half_height)
        eager = SWING_BY_STRIKES[strikes] + batter.swing - 3 * (balls == 3 and not strikes)

        if x * away < -1.7 and rng.random() < 0.3:
            description = "hit_by_pitch"
        elif rng.random() > _chance(0.05 + eager - 2.6 * outside):
            description = "called_strike" if rng.random() < _chance(-16 * outside) else "ball"
        elif rng.random() < _chance(-1.05 + shape.whiff + stuff + batter.whiff + 2.1 * outside):
            description = "swinging_strike"
        else:
            description = "foul" if rng.random() < 0.51 else "hit_into_play"
        thrown.append(Thrown(len(thrown) + 1, balls, strikes, name, x, z, description))

        if description == "hit_into_play":
            return thrown, _batted(batter.power - 3 * stuff - 8 * outside, z - middle, rng)
        if description == "hit_by_pitch":
            return thrown, Result("hit_by_pitch")
        if description == "ball":
            balls += 1
        elif description != "foul" or strikes < 2:
            strikes += 1
        if balls == 4 or strikes == 3:
            return thrown, Result("walk" if balls == 4 else "strikeout")


def _choose(
    pitcher: Pitcher, spot: tuple[int, int, str], thrown: list[Thrown], on: bool, rng: Random
) -> str:
    habit, due = pitcher.habit, None
    match habit.kind:
        case "repeats_whiff" if thrown and thrown[-1].description == "swinging_strike":
            due = thrown[-1].pitch_type
        case "follows" if thrown and thrown[-1].pitch_type == habit.after:
            due = habit.pitch
        case "runners_on" if on:
            due = habit.pitch
    if due and rng.random() < HABIT_RATE:
        return due
    return rng.choices(list(pitcher.arsenal), cum_weights=pitcher.mix[spot])[0]


def _batted(extra_speed: float, height: float, rng: Random) -> Result:
    bunt = rng.random() < 0.01
    if bunt:
        speed, angle = rng.uniform(25, 45), rng.uniform(-50, -10)
    else:
        speed = max(30, 110 + extra_speed - rng.gammavariate(3, 7.5))
        angle = max(-85, min(85, rng.gauss(14 + 9 * height, 25)))
    homer = _chance((speed - 101.5) / 2.5) * exp(-(((angle - 29) / 10) ** 4))
    falls = 0.7 * exp(-(((angle - 13) / 11) ** 2)) + 0.3 * _chance((speed - 90) / 8) * (angle < 5)
    hit = (1 - homer) * min(0.95, falls + 0.07 * (angle < 45))
    long = _chance((speed - 97) / 8) * (0.75 if angle > 10 else 0.15)
    chances = [hit * (1 - long), hit * long * 0.92, hit * long * 0.08, homer]
    event = rng.choices([*HITS, "field_out"], [*chances, 1 - hit - homer])[0]
    expected = sum(chance * WOBA[name] for name, chance in zip(HITS, chances, strict=True))
    kind = ("ground_ball", "line_drive", "fly_ball", "popup")[sum(angle > a for a in (10, 25, 50))]
    return Result(event, kind, round(speed, 1), round(angle), round(expected, 3), bunt)


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
