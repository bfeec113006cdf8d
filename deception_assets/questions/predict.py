"""The next pitch of a stored pitcher: what `deception predict` runs."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from deception_assets.catalog.features import batter_days
from deception_assets.catalog.matchups import plate_appearances
from deception_assets.catalog.unpredictability import HISTORY, history_of, league_model
from deception_assets.errors import InputError
from deception_assets.pitches import features
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.questions.answer import Answer
from deception_assets.report.advance_page import history_notes
from deception_assets.report.document import Document, Grid, Section
from deception_assets.report.fields import Field
from deception_assets.season.dates import Day, as_date
from deception_assets.season.players import find_batters, find_pitcher
from deception_assets.season.reader import Season

if TYPE_CHECKING:
    from deception_assets.unpredictability.predict import Predictor

EVERY_COUNT = "all"
SHOWN = {
    "pitch": Field("Pitch"),
    "probability": Field("Model", "The chance that it comes next.", 1, "percent"),
    "baseline": Field("Baseline", "From his mix, the count and the side alone.", 1, "percent"),
    "overall": Field("Overall", "Its share of his recent pitches.", 1, "percent"),
}


@dataclass(frozen=True, kw_only=True)
class NextPitch(Answer):
    pitcher_name: str
    batter_name: str | None
    situation: dict[str, Any]  # as it was given, with the batter's side
    chances: pl.DataFrame  # a row for each pitch, and for each count if all were asked for

    def table(self) -> pl.DataFrame:
        return self.chances

    def document(self) -> Document:
        if "count" in self.chances:
            section = self._every_count()
        else:
            named = self.chances.with_columns(pitch=pl.format("{} ({})", "pitch", "pitch_class"))
            section = Section(table=Grid.of(named, SHOWN))
        title = " to ".join(filter(None, [self.pitcher_name, self.batter_name]))
        lead = ", ".join(f"{name} {value}" for name, value in self.situation.items())
        return Document("Next pitch", title, self.about, self.notes, [section], lead)

    def _every_count(self) -> Section:
        by_use = self.chances.sort("overall", "pitch_class", descending=True, maintain_order=True)
        pitches = by_use.unique("pitch_class", maintain_order=True)
        overall = pitches.with_columns(count=pl.lit("overall"), probability="overall")
        rows = pl.concat([by_use.cast({"count": pl.String}), overall], how="vertical_relaxed")
        shares = {code: Field(code, digits=0, style="percent") for code in pitches["pitch_class"]}
        grid = rows.pivot("pitch_class", index="count", values="probability")
        key = ", ".join(f"{code} {name}" for code, name in pitches["pitch_class", "pitch"].rows())
        return Section(table=Grid.of(grid, {"count": Field("Count")} | shares), lines=[key])


def situation(
    count: str = "0-0",
    stand: str | None = None,
    outs: int | None = None,
    runners: str | None = None,
    inning: int | None = None,
    score_diff: int | None = None,
    last_pitch: str | None = None,
    last_result: str | None = None,
    two_back: str | None = None,
) -> dict[str, Any]:
    """Turn a situation as people say it into features. What is None is averaged over."""
    if runners is not None and not re.fullmatch(r"[123,\- ]*|none|empty|0", runners.lower()):
        raise InputError(f"runners must be bases such as 1,3, or none; not {runners!r}.")
    codes = {name: code for code, name in PITCH_NAMES.items()}
    classes = features.PitchClass.categories.to_list()
    said = {
        "count": (count.lower(), [*features.Count.categories, EVERY_COUNT]),
        "stand": (stand and stand.upper(), ["L", "R"]),
        "outs": (outs, range(3)),
        "inning": (inning, range(1, 31)),
        "score_diff": (score_diff, range(-40, 41)),
        "last_pitch_type": (
            last_pitch and codes.get(last_pitch.lower(), last_pitch.upper()),
            classes,
        ),
        "pitch_two_back": (two_back and codes.get(two_back.lower(), two_back.upper()), classes),
        "last_result": (
            last_result and last_result.lower(),
            features.Result.categories[1:].to_list(),
        ),
    }
    for name, (value, allowed) in said.items():
        if value is not None and value not in allowed:
            choices = f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else allowed
            raise InputError(f"{name} can't be {value!r}. It takes {choices}.")
    given = {name: value for name, (value, _) in said.items() if value is not None}
    if not _counts(given):
        raise InputError(
            f"That can't happen: a last_result of {last_result} never leads to a {count} count."
        )
    if runners is not None:
        given["base_state"] = "".join(base if base in runners else "-" for base in "123")
    return given


def _counts(said: dict[str, Any]) -> list[str]:
    """Return the counts asked for that can follow the last result. 0-0 can follow any."""

    def possible(count: str) -> bool:
        balls, strikes = map(int, count.split("-"))
        follows = {None: True, "ball": balls > 0, "in_play": False}
        return count == "0-0" or follows.get(said.get("last_result"), strikes > 0)

    counts = features.Count.categories if said["count"] == EVERY_COUNT else [said["count"]]
    return list(filter(possible, counts))


def predict(
    pitcher: str | int,
    season: int | None = None,
    level: str = "mlb",
    before: Day | None = None,
    batter: str | int | None = None,
    **given: Any,
) -> NextPitch:
    """Give the chance of each next pitch, from his last pitches before a date or of the season."""
    from deception_assets.matchups.scouting import situations

    said = situation(**given)
    known = Season.as_of(before, league_model, season, level)
    him = find_pitcher(known, pitcher)
    predictor = fit_predictor(known, pitcher_history(known, him["pitcher_id"]), before)
    tendencies, name = {}, None
    if batter is not None:
        hand = predictor.history["p_throws"][-1]
        turns = known.history(plate_appearances)
        found = find_batters(known, turns, [batter], hand, said.get("stand"))
        (tendencies,) = situations(known.history(batter_days), found)
        name, said = found["batter_name"].item(), said | {"stand": found["stand"].item()}
    chances = predictor.predict(said | tendencies, _counts(said))
    return NextPitch(
        about=known.about(league_model),
        remarks=hindsight_remarks(known)
        + history_notes(predictor.history.height, predictor.n_triple_a),
        pitcher_name=him["pitcher_name"],
        batter_name=name,
        situation=said,
        chances=chances if said["count"] == EVERY_COUNT else chances.drop("count"),
    )


def pitcher_history(season: Season, pitcher_id: int) -> pl.LazyFrame:
    """Return the features of all his pitches that a prediction may learn from."""
    stored = {name: season.input(given) for name, given in HISTORY.items()}
    his: dict[str, Any] = {
        name: None if rows is None else rows.filter(pitcher_id=pitcher_id)
        for name, rows in stored.items()
    }
    return history_of(season.plan.settings.model, **his)


def fit_predictor(season: Season, history: pl.LazyFrame, before: Day | None) -> "Predictor":
    from deception_assets.unpredictability.predict import Predictor

    return Predictor.fit(history, season.model(league_model), season.plan.settings, as_date(before))


def hindsight_remarks(season: Season) -> list[str]:
    """Say if the league's model has seen the game itself."""
    fitted = season.calibration(league_model)
    if not (fitted and season.span.last and fitted.through > season.span.last):
        return []
    return [
        f"The league-wide models learnt from games through {fitted.through}, some of them after "
        "this one."
    ]
