"""The study job: any window against any other, from run config."""

from pathlib import Path
from typing import Any

import dagster as dg

from deception_assets.api.studies import fetch_windows, plan_study, run_stored_study
from deception_assets.graph.assets import working
from deception_assets.graph.metadata import preview
from deception_assets.graph.status import Statuses
from deception_assets.report.export import check_target, write_table
from deception_assets.study_options import BLANK_DATE, DATES, OPTIONS, REQUIRED


def _field(name: str) -> dg.Field:
    kind, help = OPTIONS[name]
    kind = [str] if kind == list[str] else kind
    return dg.Field(dg.Noneable(kind), description=help, is_required=name in REQUIRED)


@dg.op(config_schema={name: _field(name) for name in OPTIONS})
def run_study(context: dg.OpExecutionContext) -> tuple[str, list[str]]:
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
        for target in filter(None, [out, models]):
            check_target(target)
        warnings = plan.warnings()
        if not config.get("offline"):
            ui = {
                w.level: Statuses(context.instance, store, w.level, context.log_event)
                for w in plan.windows
            }
            warnings += fetch_windows(store, plan, lambda new: ui[new[0]].stored(*new[1:]))
        for warning in warnings:
            context.log.warning(warning)
        study = run_stored_study(store, plan)
        write_table(study.pitchers.lazy(), out, store.simulated)
        shown: dict[str, Any] = {
            "path": dg.MetadataValue.path(out),
            "preview": preview(study.pitchers),
        }
        if models:
            write_table(study.models.lazy(), models, store.simulated)
            shown["models"] = dg.MetadataValue.path(models)
        context.add_output_metadata(shown)
    scored = study.pitchers.filter(status="evaluated")
    notes = [*scored["note"].drop_nulls().unique(), *["The data is simulated."] * store.simulated]
    summary = " ".join([f"Scored {scored.height} pitchers and wrote {out}.", *notes])
    context.log.info(summary)
    return summary, warnings


@dg.job(
    description="Train on one window of dates and test on another.",
    executor_def=dg.in_process_executor,
    resource_defs={"io_manager": dg.mem_io_manager},
    config={"ops": {"run_study": {"config": dict.fromkeys(DATES, BLANK_DATE)}}},
)
def study() -> None:
    run_study()
