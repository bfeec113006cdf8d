"""What the Dagster UI is told: green means built, whole and fresh."""

import shutil
from datetime import date
from string import Formatter

import dagster as dg
import polars as pl
import pytest

from assets_tests.operating.ui import Ui, key
from assets_tests.sources.conftest import mlb, pitches  # noqa: F401
from assets_tests.sources.helpers import DAYS, on, without_last_game
from deception_assets import catalog
from deception_assets.catalog.lines import official_lines
from deception_assets.catalog.simulated import store_league
from deception_assets.graph.builder import Builder
from deception_assets.graph.checks import as_text
from deception_assets.graph.defs import build_defs
from deception_assets.graph.metadata import describe
from deception_assets.graph.status import QUIET
from deception_assets.sources.simulated import simulate
from deception_assets.store.columns import SchemaError
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

FIRST, SECOND, THIRD, OFF_DAY = map(str, DAYS[:4])
ALWAYS = 50


@pytest.fixture
def ui():
    with dg.DagsterInstance.ephemeral() as instance:
        yield Ui(instance)


def test_a_date_that_lacks_a_game_is_red_until_savant_plainly_lacks_it(mlb, ui):  # noqa: F811
    mlb.faults[DAYS[1]] = [without_last_game] * ALWAYS
    assert not ui.backfill(FIRST, OFF_DAY).success
    assert ui.colours("raw_pitches") == dict.fromkeys([FIRST, THIRD, OFF_DAY], "green") | {
        SECOND: "red"
    }
    assert ui.backfill(SECOND, SECOND).success
    assert ui.colours("raw_pitches")[SECOND] == "green"


def test_a_recent_date_stays_red_until_it_is_whole(mlb, ui):  # noqa: F811
    mlb.faults[DAYS[0]] = [without_last_game] * ALWAYS
    for _ in range(2):
        ui.backfill(FIRST, FIRST, as_of=THIRD)
        assert ui.colours("raw_pitches") == {FIRST: "red"}
    mlb.faults.clear()
    ui.backfill(FIRST, FIRST, as_of=THIRD)
    assert ui.colours("raw_pitches") == {FIRST: "green"}


def test_the_season_job_turns_just_the_failed_dates_red(mlb, ui):  # noqa: F811
    for day in (DAYS[0], DAYS[2]):
        mlb.faults[day] = [lambda _: (524, b"")] * ALWAYS
    assert not ui.run(2024, "season_pitches").success
    assert ui.colours("raw_pitches") == {FIRST: "red", SECOND: "green", THIRD: "red"}
    mlb.faults.clear()
    assert ui.run(2024, "season_pitches").success
    assert set(ui.colours("raw_pitches").values()) == {"green"}


def test_after_a_refusal_savant_is_left_alone_and_a_rebuild_names_the_missing_dates(mlb, ui):  # noqa: F811
    ui.backfill(FIRST, FIRST)
    mlb.days_asked()
    mlb.faults[DAYS[1]] = [lambda _: (403, b"")] * ALWAYS
    assert not ui.run(2024, "batter_names", "season_pitches", "season_lines").success
    assert len(mlb.searches) == 1
    assert ui.note("season_lines") == "Not built, because raw_pitches failed."
    assert ui.run(2024, "season_pitches", job="mlb_refresh").success
    assert len(mlb.searches) == 1
    check = ui.results("season_pitches", "dates_downloaded")["2024"]
    assert not check.passed
    assert f"{SECOND} and {THIRD} failed (2 in all)" in check.metadata["warning"].value
    mlb.faults.clear()
    ui.run(2024, "season_pitches")
    assert ui.results("season_pitches", "dates_downloaded")["2024"].passed


def test_a_date_that_lacks_a_game_is_scored_and_a_check_names_the_game(mlb, ui):  # noqa: F811
    mlb.faults[DAYS[1]] = [without_last_game] * ALWAYS
    lost = on(mlb.rows, DAYS[1])["game_pk"].max()
    assert not ui.run(2024, "season_pitches").success
    assert ui.colours("raw_pitches") == {FIRST: "green", SECOND: "red", THIRD: "green"}
    assert ui.run(2024, "season_pitches", job="mlb_refresh").success
    built = catalog.plan(Store(), "mlb").read(Node(catalog.find("season_pitches"), 2024)).collect()
    assert set(built["game_pk"]) == set(mlb.rows["game_pk"]) - {lost}
    (row,) = ui.results("season_pitches", "games_as_scheduled")["2024"].metadata["rows"].records
    assert (row.data["game_date"], row.data["missing_games"]) == (SECOND, str(lost))
    assert ui.results("season_pitches", "dates_downloaded")["2024"].passed


def test_a_date_that_fails_in_a_study_is_red(mlb, ui, cli):  # noqa: F811
    for day in (DAYS[0], DAYS[2]):
        mlb.faults[day] = [lambda _: (524, b"")] * ALWAYS
    config = {"train_start": FIRST, "train_end": SECOND, "split_method": "random"}
    result = ui.defs.resolve_job_def("study").execute_in_process(
        {"ops": {"run_study": {"config": config}}} | QUIET, ui.instance, raise_on_error=False
    )
    assert not result.success
    assert ui.colours("raw_pitches") == {FIRST: "red", SECOND: "green"}
    window = ("--train_start", THIRD, "--train_end", THIRD, "--split_method", "random")
    assert cli("study", *window).status == 1
    ui.tick()
    assert ui.colours("raw_pitches")[THIRD] == "red"
    runs = len(ui.instance.get_runs())
    ui.tick()
    assert len(ui.instance.get_runs()) == runs


def test_an_overlapping_run_hides_no_check_s_result(tiny, ui, monkeypatch):
    def overlap(*_):
        monkeypatch.setattr(Builder, "download", download)
        ui.run(2025, "clubs")

    download = Builder.download
    for _ in range(2):
        monkeypatch.setattr(Builder, "download", overlap)
        first = ui.run(2025, "clubs")
        (last,) = ui.instance.fetch_materializations(key("clubs"), 1).records
        assert first.success and last.run_id == first.run_id
        assert ui.results("clubs")["2025"].target_materialization_data.storage_id == last.storage_id


def test_a_blank_leaderboard_names_the_shipped_model_that_it_lacks(mlb, pitches, ui):  # noqa: F811
    mlb.rows = pitches
    ui.backfill(FIRST, str(DAYS[9]))
    (Store().root / "deception.toml").write_text("decay = 7.5")
    assert ui.run(2024, "leaderboard", offline=True).success
    said = ui.results("leaderboard", "has_scores")["2024"].metadata["warning"].value
    assert said.startswith("Every pitcher lacks Deception+ (too few pitchers to set a scale).")
    assert said.endswith("was fitted with other settings (decay).")


def test_offline_a_date_that_was_never_downloaded_is_missing(mlb, ui):  # noqa: F811
    ui.backfill(FIRST, FIRST)
    assert ui.backfill(FIRST, THIRD, offline=True).success
    assert ui.colours("raw_pitches") == {FIRST: "green"}


def test_scoring_what_is_stored_needs_no_config_and_downloads_nothing(mlb, ui):  # noqa: F811
    ui.backfill(FIRST, FIRST)
    mlb.days_asked()
    job = ui.defs.resolve_job_def("mlb_score_stored")
    selected = [dg.AssetKey(["mlb", "season_pitches"])]
    job.execute_in_process(instance=ui.instance, partition_key="2024", asset_selection=selected)
    assert not mlb.days_asked()
    assert ui.colours("season_pitches") == {"2024": "green"}


def test_a_table_without_data_is_skipped_with_the_reason_and_the_rest_is_built(tiny, ui):
    tiny.put("mlb", official_lines, "2019", tiny.read("mlb", official_lines, "2024").collect())
    result = ui.run(2019, "season_pitches", "roster", "season_lines")
    assert result.success, result.get_step_failure_events()
    assert ui.colours("season_lines") == ui.colours("official_lines") == {"2019": "green"}
    assert ui.results("season_lines")["2019"].description is None
    assert "nothing to check" in ui.results("roster")["2019"].description
    for name in ("season_pitches", "roster"):
        assert not ui.colours(name)
        assert "is not stored for 2019" in ui.note(name)


@pytest.mark.parametrize("fault", [SchemaError("Its key repeats."), ZeroDivisionError()])
def test_a_table_that_fails_stops_only_those_that_read_it(tiny, ui, monkeypatch, fault):
    def conform(label, rows, *_):
        if "splits" in label:
            raise fault
        return rows

    monkeypatch.setattr("deception_assets.store.build.conform", conform)
    for name in ("splits", "catchers", "tells"):
        shutil.rmtree(tiny.root / "mlb" / name / "2025")
    assert not ui.run(2025, "splits", "catchers", "tells").success
    assert ui.colours("splits") == ui.colours("catchers") == {"2025": "red"}
    assert ui.note("catchers") == "Not built, because splits failed."
    assert not (tiny.root / "mlb/catchers/2025").exists()
    assert ui.colours("tells") == {"2025": "green"}
    assert (tiny.root / "mlb/tells/2025").exists()
    if isinstance(fault, SchemaError):
        check = ui.results("splits", "schema")["2025"]
        assert (check.passed, check.blocking, check.description) == (False, True, str(fault))


def test_the_latest_season_in_winter_is_one_message_and_nothing_red(mlb, ui):  # noqa: F811
    result = ui.run(date.today().year)
    said = [e.user_message for e in ui.instance.all_logs(result.run_id) if e.level >= 30]
    assert result.success, result.get_step_failure_events()
    assert len(said) == 1
    assert "No mlb pitches are stored" in said[0]
    assert not any(ui.colours(name) for name in catalog.tables())


def test_the_status_of_the_lines_is_shown_with_them(mlb, ui, tiny):  # noqa: F811
    tiny.put(
        "mlb", catalog.find("line_status"), "2024", pl.DataFrame({"season": 2024, "final": True})
    )
    ui.run(2024, "season_lines")
    assert ui.colours("line_status") == {"2024": "green"}


def test_a_source_s_season_that_was_only_reported_is_missing_again(tiny, ui):
    ui.run(2024, "season_lines", offline=True)
    reported = dg.AssetMaterialization(key("official_lines"), partition="2019")
    ui.instance.report_runless_asset_event(reported)
    assert ui.colours("official_lines") == {"2019": "green", "2024": "green"}
    ui.tick()
    assert ui.colours("official_lines") == {"2024": "green"}


def test_a_bad_as_of_is_a_message(ui):
    (event,) = ui.run(2024, "season_pitches", as_of="4/15/2024").get_step_failure_events()
    said = event.step_failure_data.user_failure_data.description
    assert said == "as_of must be a date as YYYY-MM-DD, not 4/15/2024."


@pytest.mark.parametrize("name", ["clubs", "raw_pitches"])
def test_a_launch_without_a_partition_asks_for_one(ui, name):
    job = ui.defs.resolve_implicit_global_asset_job_def()
    run = job.execute_in_process(
        QUIET, ui.instance, asset_selection=[key(name)], raise_on_error=False
    )
    (event,) = (event for event in run.all_events if event.is_resource_init_failure)
    assert "with a season or a date under Partition" in event.engine_event_data.error.message


def test_boards_are_ranked_and_named_and_the_report_says_where_it_is(built_folder):
    plan = catalog.plan(Store(built_folder), "mlb")

    def first(name):
        return next(iter(describe(plan, Node(catalog.find(name), 2025)).values()))

    rows = plan.read(Node(catalog.find("leaderboard"), 2025)).collect()
    best = rows.filter(pl.col("n_pitches_test") >= 200).top_k(1, by="run_value_plus")
    top = first("leaderboard").records[0].data
    assert top["Pitcher"] == best["pitcher_name"].item()
    assert float(top["Command+"]) == pytest.approx(best["command_plus"].item(), abs=0.05)
    scores = [float(record.data["Surprise+"]) for record in first("scored_appearances").records]
    assert len(scores) == 10
    assert scores == sorted(scores, reverse=True)
    assert first("report").value == (built_folder / "mlb/site/2025/index.html").as_uri()


def test_every_warning_fills_in_and_keeps_names_as_text(tiny):
    check = next(c for c in catalog.find("season_pitches").checks if c.name == "typed_pitches")
    said = check.explain(pl.DataFrame({"game_date": DAYS[:5]}), "aaa", 2024)
    assert f"on {FIRST}, {SECOND}, {THIRD} and 2 more, so" in said
    assert "`deception season 2024 --level aaa --refetch`" in said
    plan = catalog.plan(tiny, "mlb")
    for artifact in catalog.artifacts():
        for check in artifact.checks:
            odd = check.find(plan.scan(Node(artifact, 2024)), tiny, "mlb", 2024)
            fields = {name for _, name, *_ in Formatter().parse(check.warning) if name}
            assert fields <= {*odd.columns, "season", "level", "count"}, check.name
    assert not set(as_text("[a](b) <i> *c* _d_")) & set("[(<*_")


@pytest.mark.parametrize(
    ("setting", "child", "parent", "seasons"),
    [
        ("", "forecasts", "season_lines", {"2022", "2023", "2024", "2025"}),
        ("", "batter_tendencies", "batter_days", {"2024", "2025"}),
        ("", "roster", "season_pitches", {"2025"}),
        ("calibration_season = 2022", "grade_models", "season_pitches", {"2022"}),
    ],
)
def test_partition_lineage_holds_what_a_build_reads(tiny, setting, child, parent, seasons):
    store_league(tiny, simulate(2022, teams=2, dates=1))
    (tiny.root / "deception.toml").write_text(setting)
    graph = build_defs(["mlb"]).resolve_asset_graph()
    keys = (dg.AssetKey(["mlb", name]) for name in (parent, child))
    mapped = graph.get_parent_partition_keys_for_child("2025", *keys).partitions_subset
    read = catalog.plan(tiny, "mlb").parents(Node(catalog.find(child), 2025))
    assert {node.partition for node in read if node.table.name == parent} <= seasons
    assert seasons <= set(mapped.get_partition_keys())
    assert setting or "2020" not in mapped.get_partition_keys()


def test_a_study_s_launchpad_has_its_dates_and_a_relative_path_lasts(tiny, ui):
    job = ui.defs.resolve_job_def("study")
    assert sorted(job.run_config["ops"]["run_study"]["config"]) == ["fit_on", "test_on"]
    config = {"fit_on": ["2024-03-28", "2024-04-03"], "test_on": ["2025-03-28", "2025-04-01"]}
    config |= {"out_ppi": "my.csv", "model": "reference"}
    result = job.execute_in_process({"ops": {"run_study": {"config": config}}})
    written = pl.read_csv(tiny.root / "studies" / "my.csv")
    assert written.height == result.output_for_node("run_study").pitchers.height > 0


def test_a_study_warns_of_a_partial_date_and_goes_on(mlb, cli, tmp_path):  # noqa: F811
    mlb.faults[DAYS[0]] = [without_last_game] * ALWAYS
    window = ("--train_start", FIRST, "--train_end", THIRD, "--split_method", "random")
    status, output = cli("study", *window, "--model", "reference", "--out_ppi", tmp_path / "p.csv")
    assert status == 0, output
    assert f"{FIRST}: Savant lacks games" in output


def test_each_raw_column_has_its_own_description():
    docs = [column.doc for column in catalog.find("raw_pitches").columns]
    assert len(set(docs)) >= len(docs) - 6  # seven are no longer filled in
