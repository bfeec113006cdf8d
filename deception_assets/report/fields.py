"""How each column is named, explained and rounded, in the terminal and on the site."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from deception_assets.pitches.vocabulary import PITCH_NAMES

# Control characters, and those that reorder or break a line.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


@dataclass(frozen=True)
class Field:
    label: str
    about: str = ""
    digits: int | None = None  # None for text
    style: Literal["plain", "percent", "signed"] = "plain"
    better: Literal[-1, 0, 1] = 0  # -1 if lower is better for the pitcher
    spread: float | None = None  # of a score whose average is 100; the site shades by it
    words: dict[Any, str] | None = None  # what to print for each code

    @property
    def decimals(self) -> int:
        """The places of the stored value that are shown, which for a percentage are two more."""
        return (self.digits or 0) + 2 * (self.style == "percent")

    def text(self, value: Any) -> str:
        if value is None:
            return ""
        if self.digits is None:
            return (self.words or {}).get(value, str(value))
        # As polars rounds for the site. Formatting alone would send some ties the other way.
        value = round(value * 10**self.decimals, 0) / 10**self.decimals
        sign = "+" if self.style == "signed" else ""
        return f"{value:{sign}z,.{self.digits}{'%' if self.style == 'percent' else 'f'}}"


def _score(label: str, about: str, spread: float = 10) -> Field:
    return Field(label, f"{about} 100 is average.", 1, better=1, spread=spread)


def _in_count(name: str) -> Field:
    return _score(f"{name} score", f"Its {name}+ among single pitches in the same count.", 15)


def _fixed(name: str) -> Field:
    about = f"{name} with 100 at the calibration season's average, to compare seasons."
    return Field(f"{name} fixed", about, 1, better=1, spread=10)


def _runs(label: str, about: str) -> Field:
    return Field(label, about, 2, better=-1)


def _share(label: str, about: str, better: Literal[-1, 0, 1] = 0) -> Field:
    return Field(label, about, 1, "percent", better)


def _total(label: str, what: str) -> Field:
    return Field(f"{label} forecast", f"The forecast of his {what}.", 0, better=1)


REASONS = {
    "evaluated": "scored",
    "incomplete": "pitches are missing from the data",
    "debut_no_history": "no earlier pitches to learn from",
    "insufficient_history": "under 100 earlier pitches",
    "insufficient_test_pitches": "under 5 pitches to score",
    "single_pitch_type": "only one pitch type",
}
PITCH_WORDS = {code: name.capitalize() for code, name in PITCH_NAMES.items()} | {"ALL": "All"}

FIELDS = {
    "pitcher_name": Field("Pitcher"),
    "team": Field("Team"),
    "p_throws": Field("Hand"),
    "role": Field("Role", words={"starter": "SP", "reliever": "RP"}),
    "game_date": Field("Date"),
    "opponent": Field("Against"),
    "status": Field("Why not", words=REASONS),
    "pitch_type": Field("Pitch", words=PITCH_WORDS),
    "total_pitches": Field("Pitches", digits=0),
    "n_pitches": Field("Pitches", digits=0),
    "n_thrown": Field("Thrown", "Stuff shows in a few pitches. Command takes hundreds.", 0),
    "n_untyped": Field("Untyped", "Pitches that Statcast gave no type.", 0),
    "n_pitches_test": Field("Scored", "Pitches that the model tried to guess.", 0),
    "n_new_pitches": Field(
        "New",
        "Pitches of a type missing from his last 500: a new pitch, or a label's first day.",
        0,
    ),
    "deception_plus": _score(
        "Deception+", "How little the situation and his earlier pitches give the next one away."
    ),
    "deception_plus_reliability": Field(
        "Trust", "How much of the doubt about him his sample settles, from 0 to 1.", 2
    ),
    "surprise_plus": _score(
        "Surprise+",
        "How often he threw what the model did not expect, for the size of his arsenal.",
    ),
    "deception_plus_to_date": Field("Deception+", "His season's score as that day ended.", 1),
    "surprise_plus_to_date": Field("Surprise+", "His season's score as that day ended.", 1),
    "surprise_plus_reliability": Field(
        "Trust", "The share of the spread in Surprise+ that is real at this sample size.", 2
    ),
    "unpredictability_ratio": Field(
        "Ratio",
        "The model's surprise over its baseline's, not shrunk. Lower is easier to guess.",
        3,
    ),
    "normed_surprise": Field(
        "Raw",
        "Surprise before scaling. At 1, the model did as well as a blind guess among his pitches. "
        "Above 1, he went against his habits.",
        3,
    ),
    "arsenal_size": Field("Types", "Pitch types he throws. Rare ones count in part.", 1),
    "run_value_plus": _score("Overall+", "Runs his pitches should save, by stuff and location."),
    "stuff_runs_plus": _score("Stuff runs+", "Runs saved by speed, movement and release alone."),
    "command_plus": _score("Command+", "Runs saved by where he throws, given the count."),
    "stuff_plus": _score("Whiff Stuff+", "Whiffs expected from speed, movement and release.", 8),
    "location_plus": _score("Whiff Location+", "Whiffs expected from location and count.", 3),
    "pitching_plus": _score("Whiff Pitching+", "Whiffs expected from stuff and location.", 5),
    "run_value_plus_in_count": _in_count("Overall"),
    "stuff_runs_plus_in_count": _score("Stuff score", "Stuff runs+ among single pitches.", 15),
    "command_plus_in_count": _in_count("Command"),
    "run_value_plus_fixed": _fixed("Overall+"),
    "stuff_runs_plus_fixed": _fixed("Stuff runs+"),
    "command_plus_fixed": _fixed("Command+"),
    "n_run_value": Field("Graded", "The pitches behind Overall+.", 0),
    "n_stuff_runs": Field("Stuff pitches", "The pitches behind Stuff runs+.", 0),
    "n_command": Field("Command pitches", "The pitches behind Command+.", 0),
    "novelty": Field(
        "Novelty", "How far from the pitches that the model learnt on. Over 3 is unusual.", 1
    ),
    "stuff_note": Field("Note"),
    "balls": Field("Balls", digits=0),
    "strikes": Field("Strikes", digits=0),
    "run_value_percentile": Field("Pctl", "Overall+ among pitches of its type.", 0, better=1),
    "stuff_runs_percentile": Field("Stuff pctl", "Stuff runs+ within its type.", 0, better=1),
    "command_percentile": Field("Command pctl", "Command+ within its type.", 0, better=1),
    "stuff_runs_college_percentile": Field(
        "College pctl", "Stuff runs+ among college pitchers, within its type.", 0, better=1
    ),
    "by_shape": Field("By shape", "What the model would call these pitches, from their movement."),
    "as_tagged": Field("Tagged as"),
    "n_sessions": Field("Days", digits=0),
    "fastball_speed": Field("Fastball", digits=1, better=1),
    "pitch_grades": Field("Stuff by pitch"),
    "stuff_vs_left": _score("vs left", "Stuff runs+ against left-handed batters."),
    "stuff_vs_right": _score("vs right", "Stuff runs+ against right-handed batters."),
    "likely_range": Field("Range", "Where four of five such new pitches end up."),
    "thrown_by": Field("Like that of"),
    "called_strike_rate": _share("Called%", "Called strikes, as a share of all pitches.", 1),
    "xwoba": Field("xwOBA", "Expected wOBA of the plate appearances that ended.", 3, better=-1),
    "runs_saved_per_100": Field(
        "Saved/100", "Runs saved in 100 pitches, with contact at its usual worth.", 1, "signed", 1
    ),
    "aaa_pitches": Field("AAA", "His graded Triple-A pitches since last season began.", 0),
    "aaa_run_value_plus": _score("AAA Overall+", "His Overall+ in Triple-A, on MLB's scale."),
    "aaa_stuff_runs_plus": _score("AAA Stuff", "His Stuff runs+ in Triple-A, on MLB's scale."),
    "aaa_command_plus": _score("AAA Command", "His Command+ in Triple-A, on MLB's scale."),
    "usage": _share("Usage", "The share of his pitches."),
    "whiff_rate": _share(
        "SwStr%", "Swinging strikes per pitch. Savant's Whiff% is per swing, and about double.", 1
    ),
    "whiff_forecast": _share("Next SwStr%", "The forecast of his SwStr% next season.", 1),
    "speed": Field("MPH", digits=1, better=1),
    "spin_rate": Field("Spin", digits=0),
    "vertical_break": Field("Rise", "Inches of upward break, gravity left out.", 1),
    "arm_side_break": Field("Arm side", "Inches of break toward his arm side.", 1),
    "arm_angle": Field("Arm", "His arm's angle above the horizontal, in degrees.", 0),
    "distance": Field("Apart", "1 is as far as 2 mph, 2.5 inches or 8 degrees of arm angle.", 1),
    "p_pitching": _share("xSwStr%", "The chance of a whiff per pitch, by Whiff Pitching+.", 1),
    "whiff": Field("Whiff", words={True: "yes", False: "no"}),
    "kind": Field("Kind"),
    "split": Field("Split"),
    "deception_plus_diff": Field(
        "Diff", "The split's Deception+ less his season's, shrunk.", 1, "signed"
    ),
    "catcher_name": Field("Catcher"),
    "n_pitchers": Field("Pitchers", digits=0),
    "effect": Field(
        "Effect",
        "Deception+ that he adds, against the same pitchers' other catchers, shrunk toward 0. "
        "Blank if he shared no pitcher with another.",
        1,
        "signed",
        1,
    ),
    "reliability": Field("Trust", "The share of his raw effect that is kept as real.", 2),
    "tell": Field("Tell"),
    "change": Field("Change", "Figures are those that a neutral park would have shown."),
    "strength": Field("Size", "The change against his day-to-day noise. 1 is the least listed.", 1),
    "last_outing": Field("Last outing"),
    "n": Field("Times", "How often the situation came up.", 0),
    "rate": Field("Threw", "How often he then threw that pitch.", 0, "percent"),
    "expected_rate": Field(
        "Usual",
        "How often the count, the batter's side and that day's mix call for it.",
        0,
        "percent",
    ),
    "league_rate": Field(
        "League", "How often the usual pitcher would throw it in his place.", 0, "percent"
    ),
    "q_value": Field("Fluke", "The share of tells this strong that are chance.", 1, "percent", -1),
    "ip": Field("IP", "Innings as a decimal: 5.3 is five and a third.", 1),
    "season_ip": Field("Season IP", "His innings in the season, as a decimal.", 1),
    "era": _runs("ERA", "Earned runs per nine innings."),
    "whip": Field("WHIP", "Walks and hits per inning.", 2, better=-1),
    "k_pct": _share("K%", "Strikeouts, as a share of batters faced.", 1),
    "bb_pct": _share("BB%", "Walks, as a share of batters faced.", -1),
    "k_bb_pct": _share("K-BB%", "Strikeouts less walks, as a share of batters faced.", 1),
    "avg_exit_velocity": Field(
        "Exit velo", "The mean speed of balls in play, in mph.", 1, better=-1
    ),
    "avg_launch_angle": Field(
        "Launch", "The mean launch angle in degrees. Lower means more grounders.", 1, better=-1
    ),
    "fip": _runs("FIP", "ERA estimated from strikeouts, walks, hit batters and home runs."),
    "xfip": _runs("xFIP", "FIP with the league's rate of home runs per fly ball."),
    "siera": _runs("SIERA", "ERA estimated from strikeouts, walks and ground balls."),
    "kwera": _runs("kwERA", "ERA estimated from strikeouts and walks."),
    "xera": _runs("xERA", "Baseball Savant's ERA from the quality of contact."),
    "fra": _runs("FRA", "Next season's ERA from K-BB%, exit velocity and launch angle."),
    "era_forecast": _runs("Forecast", "His ERA to come, with his current club and park."),
    "era_forecast_neutral": _runs("Neutral", "The ERA forecast with an average club and park."),
    "era_forecast_rmse": Field("Miss", "How far the forecast typically misses one like him.", 2),
    "k_pct_forecast": _share("K% forecast", "The forecast of his strikeouts per batter.", 1),
    "bb_pct_forecast": _share("BB% forecast", "The forecast of his walks per batter.", -1),
    "k_bb_pct_forecast": _share("K-BB% forecast", "The forecast of strikeouts less walks.", 1),
    "whip_forecast": Field(
        "WHIP forecast", "The forecast of walks and hits per inning.", 2, better=-1
    ),
    "ip_forecast": _total("IP", "innings, allowing for the chance that he is hurt or sent down"),
    "gs_forecast": _total("GS", "starts"),
    "so_forecast": _total("K", "strikeouts"),
    "w_forecast": _total("W", "wins"),
    "sv_forecast": _total("SV", "saves"),
    "dollars": Field("$", "His price in an auction. At 0 he goes undrafted.", 0, better=1),
    "draft_value": Field(
        "Value", "His standard scores in five categories, above the best undrafted.", 1, better=1
    ),
    "from_depth_chart": Field("Depth chart", "What your depth chart set or changed."),
    "age": Field("Age", "On June 30 of the season pitched.", 0),
    "ra9": _runs("RA9", "Runs per nine innings, earned or not."),
    "game_score": Field(
        "Score", "The Game Score that he should post. About 50 is average.", 0, better=1
    ),
    "innings_forecast": Field("Innings", "How long he should last, as a decimal.", 1, better=1),
    "strikeouts_forecast": Field("K", "The strikeouts to expect.", 1, better=1),
    "strikeout_range": Field("K range", "His strikeouts fall in it at least 4 times in 5."),
    "many_strikeouts": Field("6+ K", "The chance of six or more.", 0, "percent", 1),
    "walks_forecast": Field("BB", "The walks to expect.", 1, better=-1),
    "runs_forecast": Field("Runs", "The runs to expect, earned or not.", 1, better=-1),
    "k_chance": _share("K chance", "Of a strikeout, in one plate appearance.", 1),
    "bb_chance": _share("BB chance", "Of a walk.", -1),
    "hbp_chance": _share("HBP chance", "Of a hit batter.", -1),
    "hr_chance": _share("HR chance", "Of a home run.", -1),
    "woba_forecast": Field(
        "wOBA", "What the batter should make of it. About .315 is average.", 3, better=-1
    ),
    "club_name": Field("Club"),
    "rotation_plus": _score("Rotation", "The Overall+ of a club's starts."),
    "bullpen_plus": _score("Bullpen", "The Overall+ of a club's relief."),
    **{
        f"{name}_vs_{side}": _share(
            f"{label} v {side[0].upper()}", f"Its batters' {what}, against {side}-handers."
        )
        for side in ("left", "right")
        for name, label, what in (
            ("k_pct", "K%", "strikeouts a plate appearance"),
            ("bb_pct", "BB%", "walks a plate appearance"),
            ("contact", "Contact", "contact a swing"),
        )
    },
    "era_implied": _runs("Implied", "The next ERA that his ERA, innings and role alone suggest."),
    "luck": Field(
        "Luck",
        "How far the forecast is beyond both his ERA and the implied one. Negative is unlucky.",
        2,
        "signed",
        -1,
    ),
    "expected_change": Field(
        "Change", "The forecast less this season's ERA. Positive means worse.", 2, "signed", -1
    ),
}

# The figures that come with an interval, as NAME_low and NAME_high, and how often it should hold.
INTERVALS = {
    "woba_forecast": 0.8,
    **dict.fromkeys(["deception_plus", "surprise_plus", "effect"], 0.95),
    **dict.fromkeys(["run_value_plus", "stuff_runs_plus", "command_plus"], 0.8),
    **dict.fromkeys(["era_forecast", "k_pct_forecast", "bb_pct_forecast", "whip_forecast"], 0.8),
    **{f"{name}_forecast": 0.8 for name in ("ip", "gs", "so", "w", "sv")},
}


def _end(name: str, end: str) -> Field:
    field = FIELDS[name]
    about = f"The {INTERVALS[name]:.0%} interval of {field.label}." if end == "low" else ""
    return Field(f"{field.label} {end}", about, field.digits, field.style)


FIELDS |= {f"{name}_{end}": _end(name, end) for name in INTERVALS for end in ("low", "high")}
