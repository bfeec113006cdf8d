"""The study job: any window against any other, from run config."""

from pathlib import Path

import dagster as dg
from pydantic import Field

from deception_assets.api.studies import fetch_windows, plan_study, run_stored_study
from deception_assets.graph.assets import working
from deception_assets.graph.metadata import preview, stored_event
from deception_assets.report.export import check_target, write_table


class StudyConfig(dg.Config):
    """The flags of `deception study`. One left out takes its default, or the folder's setting."""

    train_start: str = Field(description="YYYY-MM-DD")
    train_end: str
    train_level: str | None = Field(default=None, description="MLB or AAA")
    train_game_type: str | None = Field(default=None, description="R, P, W or S")
    test_start: str | None = None
    test_end: str | None = None
    test_level: str | None = None
    test_game_type: str | None = None
    split_method: str | None = Field(default=None, description="temporal or random")
    random_seed: int | None = None
    min_total_pitches: int | None = None
    min_test_pitches: int | None = None
    standardize: str | None = Field(default=None, description="test or train")
    model: str | None = Field(default=None, description="pooled or reference")
    feature_names: list[str] | None = None
    baseline_keys: list[str] | None = None
    baseline_type: str | None = None
    baseline_alpha: float | None = None
    decay: float | None = None
    prob_shrinkage: float | None = None
    offline: bool = False
    out_ppi: str | None = Field(
        default=None, description="By default, in the data folder's studies/"
    )
    out_model: str | None = None


@dg.op
def run_study(context: dg.OpExecutionContext, config: StudyConfig) -> str:
    """Fetch the dates that are missing, fit a model for each pitcher, and write the table."""
    with working() as store:
        plan = plan_study(store, **config.model_dump(exclude={"offline", "out_ppi", "out_model"}))
        for target in filter(None, [config.out_ppi, config.out_model]):
            check_target(Path(target))
        if not config.offline:
            fetch_windows(store, plan, lambda *new: context.log_event(stored_event(store, *new)))
        study = run_stored_study(store, plan)
        out = Path(
            config.out_ppi or store.root / "studies" / context.run.run_id / "pitcher_ppi.csv"
        )
        write_table(study.pitchers.lazy(), out, store.simulated)
        if config.out_model:
            write_table(study.models.lazy(), Path(config.out_model), store.simulated)
        context.add_output_metadata(
            {"path": dg.MetadataValue.path(out), "preview": preview(study.pitchers)}
        )
    scored = study.pitchers.filter(status="evaluated")
    notes = [*scored["note"].drop_nulls().unique(), *["The data is simulated."] * store.simulated]
    return " ".join([f"Scored {scored.height} pitchers and wrote {out}.", *notes])


@dg.job(
    description="Train on one window of dates and test on another.",
    executor_def=dg.in_process_executor,
    resource_defs={"io_manager": dg.mem_io_manager},
)
def study() -> None:
    run_study()
