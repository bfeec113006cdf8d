"""A staff's season in files: which of it is asked for, its table, and what has changed."""

from datetime import date
from typing import Any, NamedTuple

import polars as pl

from deception_assets.errors import InputError
from deception_assets.grades import terms
from deception_assets.pitches.measures import IS_FASTBALL
from deception_assets.pitches.names import MOST_NAMES, candidates, no_match
from deception_assets.pitches.spellings import as_codes
from deception_assets.season.dates import WHOLE, Span
from deception_assets.season.players import check_name

FEWEST_GAMES = 3  # that one club must play all of, to be taken for the user's own
CHANGES = pl.Schema(
    dict.fromkeys(("kind", "pitch_type", "change", "measure"), pl.String())
    | dict.fromkeys(("strength", "recent", "norm"), pl.Float64())
    | dict.fromkeys(("first_outing", "last_outing"), pl.Date())
)


class Choice(NamedTuple):
    """Which of the files' pitches are reported. His others still inform his types and averages."""

    team: str | None = None
    pitcher: str | int | None = None
    span: Span = WHOLE
    pitch_type: str | None = None
    min_pitches: int | None = None

    def of_pitchers(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Keep every row of the chosen club and pitcher."""
        if self.team is not None:
            teams = rows["team"].drop_nulls().value_counts().sort("count", "team", descending=True)
            its = pl.col("team").str.to_lowercase() == self.team.strip().lower()
            if teams.filter(its).is_empty():
                listed = ", ".join(teams["team"].head(MOST_NAMES))
                known = f"The busiest are {listed}" if listed else "They name none"
                raise InputError(f"The files have no club {self.team!r}. {known}.")
            rows = rows.filter(its)
        if self.pitcher is not None:
            asked, everyone = check_name(self.pitcher), rows.unique("arm")
            if (found := candidates(everyone, asked)).is_empty():
                raise InputError(no_match(everyone["pitcher_name"], asked))
            rows = rows.join(found, on="arm", how="semi", maintain_order="left")
        return rows

    def of_pitches(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Keep the chosen dates and pitch type, of the pitchers who have enough of them."""
        chosen = self.span.cut(rows.lazy()).collect()
        if self.pitch_type is not None:
            chosen = chosen.filter(pitch_type=pitch_code(self.pitch_type))
        if self.min_pitches is not None:
            thrown = pl.col("set_aside").is_null().sum().over("arm")
            chosen = chosen.filter(thrown >= self.min_pitches)
        if chosen.is_empty():
            days = rows["game_date"]
            raise InputError(
                "No pitch is left by --from, --to, --pitch-type and --min-pitches. Without them "
                f"there are {rows.height:,}, from {days.min()!s} to {days.max()!s}."
            )
        return chosen


def pitch_code(name: str) -> str:
    """Return the code of a graded pitch type, from a code or a name such as "slider"."""
    code = "FF" if name.lower() == "fastball" else as_codes(pl.Series("pitch_type", [name])).item()
    graded = [code for codes in terms.GROUPS.values() for code in codes]
    if code not in graded:
        raise InputError(f"{name!r} is not a graded pitch. Those are {', '.join(graded)}.")
    return code


def own_team(rows: pl.DataFrame) -> str | None:
    """Name the one club that pitched in every game, if there are enough games to tell."""
    games = rows.drop_nulls("team").select("team", game=pl.struct("game_date", "file")).unique()
    count = games["game"].n_unique()
    always = games.group_by("team").len().filter(len=count)["team"]
    is_plain = count >= FEWEST_GAMES and len(always) == 1 and games["team"].n_unique() > 1
    return always[0] if is_plain else None


def staff_table(arsenals: pl.DataFrame, sessions: pl.DataFrame) -> pl.DataFrame:
    """Give each arm's row for `ALL`, or for the one type chosen, with his dates and fastball."""
    days = sessions.group_by("arm").agg(
        n_sessions=pl.n_unique("game_date"),
        first_outing=pl.min("game_date"),
        last_outing=pl.max("game_date"),
    )
    speed = pl.col("speed").filter(IS_FASTBALL).first().over("arm")
    return (
        arsenals.with_columns(fastball_speed=speed)
        .unique("arm", keep="last", maintain_order=True)
        .join(days, on="arm", maintain_order="left")
    )


def staff_changes(
    model: Any, rows: pl.DataFrame, graded: pl.DataFrame, who: pl.DataFrame, choice: Choice
) -> pl.DataFrame:
    """List what stood after each arm's last chosen session, by the rules of MLB's board."""
    from deception_assets.changes.alarms import find_changes
    from deception_assets.changes.outings import outing_shapes
    from deception_assets.changes.windows import FEWEST_NORM_OUTINGS

    so_far = pl.col("game_date") <= (choice.span.last or date.max)
    rows = (
        rows.filter(pl.col("set_aside").is_null(), so_far)
        .join(who, on="arm", how="semi")
        .filter(pl.n_unique("game_date").over("arm") > FEWEST_NORM_OUTINGS)
        .sort("game_date", "at_bat_number", "row")
    )
    none = who.clear().hstack(pl.DataFrame(schema=CHANGES))
    if rows.is_empty():
        return none
    game = pl.struct("file", "game_id", "game_pk", "game_date").rank("dense")
    shapes = outing_shapes(
        rows.lazy().with_columns(pitcher="arm", game_pk=game, incomplete=False),
        graded.lazy().with_columns(pitcher_id="arm"),
        model.parameters_.parks,
    )
    if shapes.is_empty():
        return none
    # One staff is no league, and a dip in all of its speeds is what its coach wants to hear of.
    league = shapes.select(pl.col("game_date").unique(), league_speed=0.0)
    latest = shapes.group_by("pitcher_id").agg(pl.max("game_date"))
    found = (
        find_changes(shapes, league, latest["game_date"].sort()[0])
        .join(latest, on=["pitcher_id", "game_date"], how="semi")
        .rename({"pitcher_id": "arm", "game_date": "last_outing"})
        .select(pl.col("arm").cast(pl.Int64), *(pl.col(c).cast(t) for c, t in CHANGES.items()))
    )
    if choice.pitch_type:
        found = found.filter(pitch_type=pitch_code(choice.pitch_type))
    return who.join(found, on="arm").sort(-pl.col("strength"), "arm", "kind", "pitch_type")
