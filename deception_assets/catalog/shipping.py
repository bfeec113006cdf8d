"""Export the models that ship, and carry them over an edit that changed none of their results.

Every module of the catalog is loaded by `status`, so this one imports its math lazily.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import polars as pl

from deception_assets import catalog
from deception_assets.calibration import shipped
from deception_assets.calibration.records import record_of
from deception_assets.catalog.grades import grade_models, grade_scales, whiff_models
from deception_assets.errors import InputError, StaleError
from deception_assets.grades.terms import SEASON_PART
from deception_assets.numerics.model import save_table
from deception_assets.store.declare import Artifact, Shipped, Table
from deception_assets.store.files import replace_file
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.manifest import digest
from deception_assets.store.staleness import Plan

if TYPE_CHECKING:
    from deception_assets.catalog.trial import Trial

NAMED = 4  # columns that a refusal names before it counts the rest
REMEDY = (
    "If the results were meant to change, export those models again from real data, with "
    "`deception models export --model NAME`. If an earlier edit changed the simulator or a table "
    "that applies a model, set this edit aside, run `deception models recheck`, and try again."
)


def export(store: Store, season: int | None, out: Path | None, names: Sequence[str]) -> list[Path]:
    """Write the named models, or all of them, and return their files.

    The forecast is written for every built season, so that none need see its own future.
    """
    plan, folder = catalog.plan(store, "mlb"), out or shipped.FOLDER
    known = {fit.name: fit for fit in catalog.fits()}
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no model {unknown[0]!r}. The models are {', '.join(known)}.")
    if store.simulated and out is None:
        raise InputError("Models of simulated data are never shipped. Give --out to write them.")
    if out and (strangers := [p.name for p in out.glob("*") if _model_of(p) not in known]):
        raise InputError(f"{out} holds other files, such as {strangers[0]}. Choose another.")
    fits = [fit for name, fit in known.items() if name in names or not names]
    nodes = [node for fit in fits for node in _exportable(plan, fit, season)]
    tables = [(record_of(plan, node), _parameters(plan, node)) for node in nodes]
    if not tables:
        raise StaleError("No forecast was fitted on two stored seasons. Build them first.")

    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{record.name}-{record.through.year}.parquet" for record, _ in tables]
    for path, (record, table) in zip(paths, tables, strict=True):
        save_table(table, record, path)
    for path in list(folder.iterdir()):
        replaced = _model_of(path) in names or not names
        if replaced and path.with_suffix(".parquet") not in paths:
            path.unlink()
    shipped.shipped_models.cache_clear()
    if out is None:
        from deception_assets.catalog.trial import Trial

        with TemporaryDirectory() as scratch:
            trial = Trial(Path(scratch))
            for fit in filter(_files, fits):
                _record_check(trial, fit)
    return sorted(paths)


def _parameters(plan: Plan, node: Node) -> pl.DataFrame:
    """Read a model. A grade model also takes the scales of the later seasons that it has graded."""
    table = plan.read(node).collect()
    if node.table not in (grade_models, whiff_models):
        return table
    for year in (year for year in plan.built(plan.raw) if year > node.season):
        if plan.policy.fitted_on(Node(node.table, year)).season == node.season:
            scales = plan.read(Node(grade_scales, year)).filter(part=f"{SEASON_PART}{year}")
            table = pl.concat([table, scales.collect()])
    return table.sort("part")


def _exportable(plan: Plan, fit: Artifact, season: int | None) -> list[Node]:
    """Return the seasons of a model that are to ship. Refuse one that learnt from too little."""
    if _of_lines(fit):
        fitted = (Node(fit, year) for year in plan.built(fit) if not plan.shipped(Node(fit, year)))
        return [node for node in fitted if record_of(plan, node).since.year < node.season]
    built = [year for other in catalog.fits() if not _of_lines(other) for year in plan.built(other)]
    if (season := season or max(built, default=None)) is None:
        raise StaleError("No MLB season is built. Run `deception season YEAR` first.")
    node = Node(fit, season)
    learnt = plan.policy.fitted_on(node)
    full = learnt.full
    if fit.fit and fit.fit.walk_forward:
        full = plan.policy.stored(season).full and learnt.season in plan.built(plan.raw)
    if plan.shipped(node) or not full:
        raise InputError(
            f"{node} was not fitted on a full stored season, so it can't be shipped. Store "
            'one, set calibrate_on = "stored", and build it.'
        )
    return [node]


def recheck() -> dict[str, str]:
    """Recheck each shipped model, and say what became of it. Raise if any was refused."""
    from deception_assets.catalog.trial import Trial

    outcomes, refused = {}, False
    with TemporaryDirectory() as scratch:
        trial = Trial(Path(scratch))
        for fit in catalog.fits():
            try:
                outcomes[fit.name] = _recheck(trial, fit)
            except StaleError as refusal:
                outcomes[fit.name], refused = f"refused, because {refusal}", True
    if refused:
        lines = "".join(f"  {name}: {outcome}.\n" for name, outcome in outcomes.items())
        raise StaleError(f"Not every shipped model could be carried over.\n{lines}{REMEDY}")
    return outcomes


def _recheck(trial: "Trial", fit: Artifact) -> str:
    from deception_assets.calibration.checks import Check, moved

    if not (files := _files(fit)):
        raise StaleError("it has never been exported")
    for damage in filter(None, (file.damage() for file in files)):
        raise StaleError(damage)
    check = Check.read(shipped.check_path(fit.name))
    if check and check.models != _hash(files):
        check = None
    version, settings = trial.plan.version(fit).code_version, trial.plan.settings_behind(fit)
    if all(file.record.code_version == version for file in files):
        if check and (check.code, check.simulator) == (trial.code(fit), trial.simulator):
            return "current"
        # The model is known to be right, so whatever it gives now is the thing to hold it to.
        _record_check(trial, fit)
        return "current, and its results were recorded anew"

    if check is None:
        raise StaleError("there is no record of what it gave before")
    for key, value in files[0].record.settings.items():
        if settings.get(key, value) != value:
            raise StaleError(f"it was fitted with another {key} than today's default")
    columns = moved(check.fitted, trial.fitted(fit)) or moved(check.shipped, trial.shipped(fit))
    if columns and check.simulator != trial.simulator:
        raise StaleError("the simulator has changed too, so its results can't be compared")
    if columns:
        more = f" and {len(columns) - NAMED} more" if len(columns) > NAMED else ""
        raise StaleError(f"its results moved in {', '.join(columns[:NAMED])}{more}")
    for file in files:
        record = file.record.model_copy(update={"code_version": version, "settings": settings})
        replace_file(file.path.with_suffix(".json"), record.as_json())
    # The figures stay as they were, so that small changes can't add up unnoticed.
    hashes = {"code": trial.code(fit), "simulator": trial.simulator}
    check.model_copy(update=hashes).write(shipped.check_path(fit.name))
    shipped.shipped_models.cache_clear()
    return "carried over"


def _record_check(trial: "Trial", fit: Artifact) -> None:
    from deception_assets.calibration.checks import Check

    Check(
        models=_hash(_files(fit)),
        code=trial.code(fit),
        simulator=trial.simulator,
        fitted=trial.fitted(fit),
        shipped=trial.shipped(fit),
    ).write(shipped.check_path(fit.name))


def _files(fit: Artifact) -> list[Shipped]:
    return [each for each in shipped.shipped_models(shipped.FOLDER) if each.record.name == fit.name]


def _hash(files: Sequence[Shipped]) -> str:
    return digest([file.record.sha256 for file in files])


def _of_lines(table: Table) -> bool:
    return bool(table.fit and table.fit.lines)


def _model_of(path: Path) -> str | None:
    """Return the name of the model that a file of an export belongs to."""
    found = re.fullmatch(r"(\w+)(-\d{4}\.(parquet|json)|\.check\.json)", path.name)
    return found[1] if found else None
