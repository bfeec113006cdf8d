"""Read the files that `grade` and `whatif --file` are given, and choose their model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from deception_assets import catalog
from deception_assets.calibration.lab import lab_parameters
from deception_assets.calibration.shipped import shipped_model
from deception_assets.catalog.grades import grade_models, whiff_models
from deception_assets.errors import StaleError
from deception_assets.report.about import About
from deception_assets.report.document import counted
from deception_assets.season.models import load_model
from deception_assets.season.reader import Season
from deception_assets.store.declare import Artifact, Calibration
from deception_assets.store.folder import Store

MOST_NOTES = 8  # from reading the files, since a season may have hundreds
# What stuff is the better for, by the column that shows it.
OPTIONAL = {
    "release_spin_rate": "spin rate", "release_pos_z": "release point",
    "release_extension": "extension",
}  # fmt: skip


class Files(NamedTuple):
    rows: pl.DataFrame  # as `any_pitches.prepare` gives them
    model: Any
    calibration: Calibration
    notes: list[str]

    def about(self, rows: pl.DataFrame) -> About:
        """Label an answer that is about some of the rows."""
        days, devices = rows["game_date"].drop_nulls().sort(), sorted(rows["device"].unique())
        return About(
            "mlb",
            self.calibration.season,
            (days[0], days[-1]) if len(days) else None,
            model="",
            calibration=self.calibration,
            simulated=bool(rows["simulated"].any()),
            subject=f"{counted(rows.height)} from {' and '.join(devices)}",
            from_statcast="Savant" in devices,
            scale_season=self.model.parameters_.scale_season(days[-1].year) if len(days) else None,
        )


def read_files(files: Sequence[Any], season: int | None, whiff_grades: bool, retag: bool) -> Files:
    """Read files, folders or frames. The model is the shipped one, or a built MLB season's."""
    from deception_assets.grades.any_pitches import prepare
    from deception_assets.sources.files_to_grade import read_pitches

    notes: list[str] = []
    given = read_pitches(files, notes.append)
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES - 1 :] = [f"There are {len(notes) - MOST_NOTES + 1:,} more such notes."]
    model, calibration = _model(whiff_models if whiff_grades else grade_models, season)
    if model.record.simulated:
        calibration = replace(calibration, label=f"simulated {calibration.label}")
    return Files(prepare(given, lab_parameters("pitch_types"), retag), model, calibration, notes)


def what_was_lacking(rows: pl.DataFrame, retag: bool) -> Iterator[str]:
    """Say which measures and tags the rows lacked, and which tags their shapes contradict."""
    rows = rows.filter(pl.col("set_aside").is_null(), pl.col("release_speed").is_not_null())
    for (device,), its in rows.group_by("device", maintain_order=True):
        if lacked := [words for name, words in OPTIONAL.items() if not its[name].count()]:
            yield (
                f"The {device} pitches have no {' or '.join(lacked)}, so stuff assumes what is "
                "usual for such pitches."
            )
    if untagged := rows["tagged_type"].null_count() - rows["pitch_type"].null_count():
        yield (
            f"The model labelled {counted(untagged)} that nobody had tagged, by comparing each "
            "pitcher's own pitches."
        )
    if doubted := int(rows["contradicted"].sum()):
        outcome = "The model's labels are used." if retag else "--retag uses the model's labels."
        yield f"The shape contradicts the tag of {counted(doubted)}. {outcome}"


def _model(fit: Artifact, season: int | None) -> tuple[Any, Calibration]:
    if season is not None:
        built = Season.open(fit, season)
        model, calibration = built.model(fit), built.calibration(fit)
        assert calibration
        return model, calibration
    try:
        model = load_model(catalog.plan(Store(), "mlb"), fit.name, None)
    except StaleError as error:
        raise StaleError(f"{error} Give --season YEAR for a built season's model.") from None
    shipped = shipped_model(fit.name)
    assert shipped
    return model, shipped.calibration
