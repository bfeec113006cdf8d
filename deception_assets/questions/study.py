"""Train on one window of pitches and test on another: what `deception study` runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import polars as pl

from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.errors import DatesFailed, InputError
from deception_assets.levels import Level, check_level, check_season
from deception_assets.pitches.clean import clean_pitches
from deception_assets.pitches.names import roster
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import POSTSEASON
from deception_assets.questions.answer import Answer
from deception_assets.report.about import About
from deception_assets.report.document import Document, Grid, Section
from deception_assets.report.export import Targets, check_targets, write_table
from deception_assets.season.dates import as_date
from deception_assets.settings import Settings, StudyDesign, checked, load_settings
from deception_assets.sources.fetching import Stored, download
from deception_assets.store.declare import Request
from deception_assets.store.folder import Store
from deception_assets.study_options import BLANK_DATE, LISTS

GAME_TYPES = {"R": ("R",), "P": POSTSEASON, "W": ("W",), "S": ("S",)}
OF_THE_RUN = ("offline", "out_ppi", "out_model")  # options that change no result
SHOWN = (
    "pitcher_name", "n_pitches_test", "deception_plus", "surprise_plus", "unpredictability_ratio",
)  # fmt: skip
TOP = 25


@dataclass(frozen=True, kw_only=True)
class Study(Answer):
    pitchers: pl.DataFrame  # least predictable first
    models: pl.DataFrame  # each pitcher's weights

    def table(self) -> pl.DataFrame:
        return self.pitchers

    def document(self) -> Document:
        scored = self.pitchers.filter(status="evaluated")
        lines = [f"Scored {scored.height} pitchers."]
        section = Section(table=Grid.of(scored.head(TOP), SHOWN), lines=lines)
        return Document("Study", "The hardest to guess", self.about, self.notes, [section])

    def save_models(self, out: Targets) -> None:
        """Write each pitcher's weights as .csv or .parquet."""
        for path in check_targets(out):
            write_table(self.about.label(self.models.lazy()), path)


@dataclass(frozen=True)
class Window:
    name: str
    level: Level
    game_type: str
    start: date
    end: date

    def by_season(self) -> dict[int, list[date]]:
        days = [self.start + timedelta(n) for n in range((self.end - self.start).days + 1)]
        return {y: [d for d in days if d.year == y] for y in range(days[0].year, days[-1].year + 1)}

    def read(self, store: Store) -> pl.DataFrame:
        wanted = pl.col("game_type").is_in(GAME_TYPES[self.game_type])
        wanted &= pl.col("game_date").is_between(self.start, self.end)
        seasons = (store.read(self.level, raw_pitches, str(year)) for year in self.by_season())
        rows = pl.concat(clean_pitches(season.filter(wanted)) for season in seasons)
        if rows.is_empty():
            raise InputError(
                f"The {self.name} window has no pitches: none of game type {self.game_type} is "
                f"stored for {self.level} from {self.start} to {self.end}."
            )
        return rows


@dataclass(frozen=True)
class StudyPlan:
    windows: list[Window]  # training, then test unless the split is random
    design: StudyDesign
    settings: Settings


def split_options(options: dict[str, Any]) -> tuple[StudyDesign, dict[str, Any]]:
    """Return the design that is among a study's options, and the other options."""
    own = {k: v for k, v in options.items() if k in StudyDesign.model_fields}
    return checked(StudyDesign, "study", own), {k: v for k, v in options.items() if k not in own}


def plan_study(store: Store, **options: Any) -> StudyPlan:
    """Check a study's options. One that is None takes its default, or the folder's setting."""
    given = {k: v for k, v in options.items() if v is not None and k not in OF_THE_RUN}
    for name in (name for name in LISTS if isinstance(given.get(name), str)):
        given[name] = given[name].replace(",", " ").split()
    design, rest = split_options(given)
    rest = dict.fromkeys(["train_level", "test_level"], rest.pop("level", "mlb")) | rest
    windows = [_window("train", rest)]
    if design.split_method == "temporal":
        windows.append(_window("test", rest))
    settings = {k: v for k, v in rest.items() if not k.startswith("test_")}
    return StudyPlan(windows, design, load_settings(store.root, **settings))


def _window(name: str, options: dict[str, Any]) -> Window:
    """Take one window's options out of `options`."""

    def day(end: str) -> date:
        given = options.pop(f"{name}_{end}", None)
        try:
            return as_date(given or "")
        except InputError:
            found = "but it is not given" if given in (None, BLANK_DATE) else f"not {given}"
            raise InputError(f"{name}_{end} must be a date as YYYY-MM-DD, {found}.") from None

    start, end = day("start"), day("end")
    level = check_level(options.pop(f"{name}_level"))
    game_type = options.pop(f"{name}_game_type", "R").upper()
    if game_type not in GAME_TYPES:
        raise InputError(
            f"{name}_game_type must be one of {', '.join(GAME_TYPES)}, not {game_type}."
        )
    if start > end:
        raise InputError(f"{name}_start, {start}, is after {name}_end, {end}.")
    for year in (start.year, end.year):
        check_season(level, year)
    return Window(name, level, game_type, start, end)


def fetch_windows(
    store: Store, plan: StudyPlan, on_stored: Callable[[Stored], object] = lambda _: None
) -> list[str]:
    """Download the windows' dates that aren't stored, and return warnings of those not whole."""
    warnings = []
    for window in plan.windows:
        for season, days in window.by_season().items():
            request = Request(
                store, window.level, season, days=days, spring=window.game_type == "S"
            )
            for error in download(request, (raw_pitches, players), on_stored):
                if not (isinstance(error, DatesFailed) and error.only_partial):
                    raise error
                warnings += [
                    f"{day}: {why}. The study goes on without them."
                    for day, why in error.causes.items()
                ]
    return list(dict.fromkeys(warnings))


def study_of_dates(store: Store, plan: StudyPlan, remarks: Sequence[str] = ()) -> Study:
    """Run a study on stored dates. `remarks` are what their download warned of."""
    frames = [window.read(store) for window in plan.windows]
    people = pl.concat(store.read(window.level, players, "") for window in plan.windows)
    named = people.drop_nulls("name").unique("player_id", keep="last")
    return _study(frames, named, plan, store.simulated, remarks)


def study_of_frames(train: Any, test: Any, **options: Any) -> Study:
    """Run a study on two frames of pitches, or on random halves of the first."""
    from deception_assets.sources.pitch_rows import pitches_from_frame

    design, settings = split_options(options)
    if (test is None) != (design.split_method == "random"):
        raise InputError('Give either a test frame or split_method="random".')
    given = (pitches_from_frame(frame) for frame in (train, test) if frame is not None)
    frames = [clean_pitches(rows.unique(PITCH_KEY).lazy()) for rows in given]
    return _study(frames, None, StudyPlan([], design, checked(Settings, "study", settings)))


def _study(
    frames: list[pl.DataFrame],
    people: pl.LazyFrame | None,
    plan: StudyPlan,
    simulated: bool = False,
    remarks: Sequence[str] = (),
) -> Study:
    from deception_assets.unpredictability.design import unnested_keys
    from deception_assets.unpredictability.study import run_study

    settings, names = plan.settings, roster(pl.concat(frames).lazy(), people)
    pitchers, models = run_study(frames[0], frames[-1], names, plan.design, settings)
    windows = [f"{rows['game_date'][0]} to {rows['game_date'][-1]}" for rows in frames]
    subject = f"Trained on {windows[0]}, tested on {windows[1] if windows[1:] else 'half of it'}"
    level = plan.windows[-1].level if plan.windows else "mlb"
    year = frames[-1]["game_date"][-1].year
    return Study(
        about=About(level, year, None, settings.model, None, simulated, subject=subject),
        remarks=[
            *(
                f"The baseline key {key} is not a factor of the model, so the model may lose to "
                "it. Add it to feature_names, or take it out of baseline_keys."
                for key in unnested_keys(settings.feature_names, settings.baseline_keys)
            ),
            *remarks,
            *pitchers.filter(status="evaluated")["note"].drop_nulls().unique().sort(),
        ],
        pitchers=pitchers,
        models=models,
    )
