"""The pitcher of a what-if, loaded once so that any number of changes can be tried on him."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from deception_assets.calibration.lab import lab_parameters
from deception_assets.catalog import grades as tables
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.errors import InputError
from deception_assets.grades import terms
from deception_assets.pitches.names import find_player
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.questions.files import read_files, what_was_lacking
from deception_assets.report.about import About
from deception_assets.season.players import check_name
from deception_assets.season.reader import Season

STUFF = terms.GRADES["stuff_runs"]
NOT_REGRADED = pl.col(
    "^((run_value|stuff|pitching)_(plus|percentile|20_80).*|stuff_runs_(plus_.*|percentile|20_80))$"
)
FARTHEST_LIKE = 3.0  # `likeness` distance; a pitch beyond it is not like his


@dataclass(frozen=True)
class Peers:
    """The pitchers among whom a pitch's like is looked for."""

    pitches: pl.LazyFrame  # in Savant's columns
    names: pl.DataFrame  # `pitcher_id` and `pitcher_name`
    model: Any
    arsenals: pl.DataFrame | None = None  # theirs, where a build has already worked them out

    @cached_property
    def shapes(self) -> pl.DataFrame:
        from deception_assets.grades import likeness

        real = likeness.shapes(self.pitches).filter(pl.col("n") >= likeness.FEWEST_PITCHES)
        return real.join(self.names, on="pitcher_id", maintain_order="left")

    def graded(self, shapes: pl.DataFrame) -> pl.DataFrame:
        """Add the stuff and the whiff rate to some rows of `shapes`."""
        from deception_assets.grades.any_pitches import summarise

        if (arsenals := self.arsenals) is None:
            theirs = self.pitches.filter(pl.col("pitcher").is_in(shapes["pitcher_id"].implode()))
            arsenals = summarise(self.model, self.model.predict(theirs.with_columns(plate_x=None)))
        key = ["pitcher_id", "pitch_type"]
        found = arsenals.select(*key, STUFF, "whiff_rate")
        return shapes.join(found, on=key, how="left", maintain_order="left")


@dataclass(frozen=True)
class Subject:
    """A pitcher, his pitches and their model. Whatever else is needed is worked out once."""

    name: str
    pitches: pl.DataFrame  # in Savant's columns
    model: Any
    about: About
    notes: Sequence[str]
    peers: Peers
    whiff_grades: bool

    def grade(self, pitches: pl.DataFrame) -> pl.DataFrame:
        """Return the arsenal of these pitches of his."""
        from deception_assets.grades.any_pitches import summarise

        return summarise(self.model, self.model.predict(pitches))

    @cached_property
    def arsenal(self) -> pl.DataFrame:
        """His arsenal as it is."""
        return self.grade(self.pitches)

    @cached_property
    def mover(self) -> Any:
        """His pitches as the model reads them, from which stuff alone is graded quickly."""
        from deception_assets.grades.moves import Mover

        return Mover(self.model, self.pitches)

    def grade_quickly(self, pitch_type: str, by: Mapping[str, float]) -> pl.DataFrame:
        """Return his arsenal with one type moved, regraded for Stuff runs+ alone on a sample.

        Command doesn't move. The other grades, and stuff's ranks and interval, are left blank.
        """
        moves = pl.DataFrame({"speed": 0.0, **by})
        gains = self.mover.gains(pitch_type, moves, others=True).drop("case")
        thrown = pl.when(pl.col("gain").is_not_null()).then("n_stuff_runs")

        def or_mean(name: str) -> pl.Expr:
            mean = (pl.col(name) * thrown).sum() / thrown.sum()
            return pl.when(pl.col("pitch_type") == terms.ALL).then(mean).otherwise(name)

        mine = pl.col("pitch_type") == pitch_type
        return (
            self.arsenal.drop("novelty")
            .join(gains, on="pitch_type", how="left")
            .with_columns(pl.when(False).then(NOT_REGRADED))
            .with_columns(
                pl.col(STUFF) + or_mean("gain"),
                *(
                    pl.when(mine).then(pl.col(name) + value).otherwise(name)
                    for name, value in by.items()
                    if name in self.arsenal
                ),
                novelty=or_mean("novelty"),
                unusual=(or_mean("novelty") > terms.UNUSUAL).fill_null(False),
            )
            .select(self.arsenal.columns)
        )

    @cached_property
    def shapes(self) -> pl.DataFrame:
        """The mean shape of each type that is graded for stuff, his usual one first."""
        from deception_assets.grades.inputs import SLOWEST_PITCHER
        from deception_assets.grades.whatif import shapes_and_slot

        graded = self.arsenal.drop_nulls(STUFF)
        his = shapes_and_slot(self.pitches).join(graded, on="pitch_type", how="semi")
        if his.is_empty():
            why = f"They lack speed, movement or a type, or average under {SLOWEST_PITCHER} mph"
            raise InputError(f"None of {self.name}'s pitches has a grade for stuff. {why}.")
        return his.sort("n", "pitch_type", descending=True)

    def likely_shape(self, pitch_type: str) -> tuple[Any, Any]:
        """Return the mean and covariance of the shape that his slot and other pitches suggest."""
        from deception_assets.grades import additions, new_pitches

        his = new_pitches.arsenal_of(self.shapes.filter(~additions.IS_STRAY))
        return new_pitches.likely_shape(lab_parameters("new_pitches"), his, pitch_type)

    def like(self, pitch: Mapping[str, Any], most: int) -> pl.DataFrame:
        """List others' pitches of the same kind, nearest first. `pitch` has a type and a shape."""
        from deception_assets.grades import likeness

        his = self.shapes.row(0, named=True)
        others = self.peers.shapes.filter(pl.col("pitcher_id") != his["pitcher_id"])
        delivery = {name: his[name] for name in (*likeness.SLOT, "extension")}
        gap = {"speed_gap": likeness.speed_gap(self.shapes, pitch)}
        nearest = likeness.nearest(others, delivery | dict(pitch) | gap, most)
        return nearest.filter(pl.col("distance") <= FARTHEST_LIKE)


def stored_subject(
    pitcher: str | int, season: int | None, level: str, whiff_grades: bool
) -> Subject:
    """Load a pitcher's regular season from a built one."""
    # The stored arsenals have whiff grades, and so go stale with settings that this doesn't need.
    fit = tables.whiff_models if whiff_grades else tables.grade_models
    built = Season.open(tables.ungraded_pitches, season, level)
    thrown = _regular_season(built)
    peers = _stored_peers(built, built.model(fit))
    him = find_player(peers.names, check_name(pitcher), f"pitcher of {built.year}'s regular season")
    pitches = thrown.filter(pitcher=him["pitcher_id"]).collect()
    return Subject(
        him["pitcher_name"], pitches, peers.model, built.about(fit), (), peers, whiff_grades
    )


def stored_peers(season: int | None, level: str) -> Peers:
    """Load the peers that every `stored_subject` of the season has, to be shared among them."""
    built = Season.open(tables.ungraded_pitches, season, level)
    return _stored_peers(built, built.model(tables.grade_models))


def stored_version(season: int | None, level: str) -> tuple[object, ...]:
    """Return what changes whenever `stored_subject` would load other pitches or another model."""
    built = Season.open(tables.ungraded_pitches, season, level)
    return built.version(tables.grade_models, season_pitches, roster, tables.ungraded_pitches)


def subject_in_files(
    pitcher: str | int, files: Sequence[Any], season: int | None, whiff_grades: bool, retag: bool
) -> Subject:
    """Load a pitcher from files. His peers are the others in them, or a built MLB `season`'s."""
    from deception_assets.grades.any_pitches import with_all_folds

    read = read_files(files, season, whiff_grades, retag)
    rows = read.rows.filter(pl.col("set_aside").is_null())
    everyone = rows.unique("pitcher", keep="first", maintain_order=True)
    him = find_player(everyone, check_name(pitcher), "pitcher in the files")
    pitches = rows.filter(pitcher=him["pitcher"])
    model = read.model if him["in_mlb"] else with_all_folds(read.model)
    if season is None:
        peers = Peers(rows.lazy(), everyone.select("pitcher_name", pitcher_id="pitcher"), model)
    else:
        peers = _stored_peers(Season.open(tables.ungraded_pitches, season), read.model)
    notes = [*read.notes, *what_was_lacking(pitches, retag)]
    return Subject(
        him["pitcher_name"], pitches, model, read.about(pitches), notes, peers, whiff_grades
    )


def _regular_season(built: Season) -> pl.LazyFrame:
    from deception_assets.grades.inputs import competitive_pitches

    return competitive_pitches(built.read(season_pitches)).filter(game_type=REGULAR)


def _stored_peers(built: Season, model: Any) -> Peers:
    thrown, everyone = _regular_season(built), built.read(roster)
    names = everyone.join(thrown, left_on="pitcher_id", right_on="pitcher", how="semi")
    graded = thrown.join(built.read(tables.ungraded_pitches), on=PITCH_ORDER, how="anti")
    arsenals = built.read(tables.arsenals).collect() if built.is_fresh(tables.arsenals) else None
    return Peers(graded, names.select("pitcher_id", "pitcher_name").collect(), model, arsenals)
