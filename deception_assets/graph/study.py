"""The study job: any window against any other, from run config."""

from pathlib import Path
from typing import Any

import dagster as dg

from deception_assets.errors import InputError
from deception_assets.graph.downloads import working
from deception_assets.graph.metadata import preview
from deception_assets.graph.status import Statuses
from deception_assets.questions.study import Study, fetch_windows, plan_study, study_of_dates
from deception_assets.report.export import TABLES, check_targets
from deception_assets.study_options import BLANK_DATE, OPTIONS

# The launchpad sorts keys, which would put each end before its start, so it shows these instead.
PAIRS = {"fit_on": "train", "test_on": "test"}


def _field(name: str) -> dg.Field:
    kind, help = OPTIONS[name]
    kind = [str] if kind == list[str] else kind
    return dg.Field(dg.Noneable(kind), description=help, is_required=False)


def _options(config: dict[str, Any]) -> dict[str, Any]:
    """Return the study's options, with each pair of dates as its start and its end."""
    options = dict(config)
    for name, window in PAIRS.items():
        if (days := options.pop(name, None)) is not None:
            is_needed = window == "train" or config.get("split_method") != "random"
            if len(days) != 2 or (is_needed and BLANK_DATE in days):
                raise InputError(f"Fill in {name} with two dates: its first, and then its last.")
            options = {f"{window}_start": days[0], f"{window}_end": days[1]} | options
    return options


@dg.op(
    config_schema={name: _field(name) for name in OPTIONS}
    | {
        name: dg.Field([str], description=f"{window}_start and {window}_end.", is_required=False)
        for name, window in PAIRS.items()
    }
)
def run_study(context: dg.OpExecutionContext) -> Study:
    """Fetch the dates that are missing, fit a model for each pitcher, and write the table."""
    with working(context.log) as store:
        config = _options(context.op_config)
        plan = plan_study(store, **config)
        # A relative path would otherwise land in Dagster's home, which may be deleted.
        studies = store.root / "studies"
        out = (
            studies
            / Path(config.get("out_ppi") or f"{context.run.run_id}/pitcher_ppi.csv").expanduser()
        )
        models = config.get("out_model") and studies / Path(config["out_model"]).expanduser()
        check_targets([out, models] if models else out, TABLES)
        warnings = []
        if not config.get("offline"):
            ui = {
                w.level: Statuses(context.instance, store, w.level, context.log_event)
                for w in plan.windows
            }
            try:
                warnings = fetch_windows(store, plan, lambda new: ui[new[0]].stored(*new[1:]))
            finally:
                for statuses in ui.values():
                    statuses.fail_dates()
        study = study_of_dates(store, plan, warnings).save(out)
        study.save_models(models)
    for note in study.notes:
        context.log.warning(note)
    paths = {name: dg.MetadataValue.path(p) for name, p in (("path", out), ("models", models)) if p}
    context.add_output_metadata(paths | {"preview": preview(study.pitchers)})
    context.log.info(
        f"Scored {study.pitchers.filter(status='evaluated').height} pitchers in {out}."
    )
    return study


@dg.job(
    description="Train on one window of dates and test on another.",
    executor_def=dg.in_process_executor,
    resource_defs={"io_manager": dg.mem_io_manager},
    config={"ops": {"run_study": {"config": {name: [BLANK_DATE] * 2 for name in PAIRS}}}},
)
def study() -> None:
    run_study()
