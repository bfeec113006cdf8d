"""The study job: any window against any other, from run config."""

from pathlib import Path
from typing import Any

import dagster as dg

from deception_assets.graph.downloads import working
from deception_assets.graph.metadata import preview
from deception_assets.graph.status import Statuses
from deception_assets.questions.study import Study, fetch_windows, plan_study, study_of_dates
from deception_assets.report.export import TABLES, check_targets
from deception_assets.study_options import BLANK_DATE, DATES, OPTIONS, REQUIRED


def _field(name: str) -> dg.Field:
    kind, help = OPTIONS[name]
    kind = [str] if kind == list[str] else kind
    return dg.Field(dg.Noneable(kind), description=help, is_required=name in REQUIRED)


@dg.op(config_schema={name: _field(name) for name in OPTIONS})
def run_study(context: dg.OpExecutionContext) -> Study:
    """Fetch the dates that are missing, fit a model for each pitcher, and write the table."""
    config: dict[str, Any] = context.op_config
    with working(context.log) as store:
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
            warnings = fetch_windows(store, plan, lambda new: ui[new[0]].stored(*new[1:]))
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
    config={"ops": {"run_study": {"config": dict.fromkeys(DATES, BLANK_DATE)}}},
)
def study() -> None:
    run_study()
