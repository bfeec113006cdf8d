"""`deception ui` with its daemon, asked what the UI's pages and buttons ask."""

import shutil
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from assets_tests.operating.processes import start, wait_for
from assets_tests.sources.conftest import mlb, pitches  # noqa: F401
from assets_tests.sources.helpers import DAYS, fetch, stored
from deception_assets import catalog
from deception_assets.cli.services import free_port
from deception_assets.graph.instance import open_instance
from deception_assets.store.folder import Store

pytestmark = pytest.mark.slow
LAUNCH = """mutation($given: ExecutionParams!) { launchPipelineExecution(executionParams: $given) {
    ... on LaunchRunSuccess { run { id } } } }"""
REEXECUTE = """mutation($given: ReexecutionParams!) {
    launchPipelineReexecution(reexecutionParams: $given) {
        ... on LaunchRunSuccess { run { id } } } }"""
BACKFILL = """mutation($given: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $given) { __typename } }"""
RUNS = "{ runsOrError { ... on Runs { results { id jobName status tags { key value } } } } }"
LOG = """query($given: ID!) { logsForRun(runId: $given) { ... on EventConnection { events {
    ... on ExecutionStepFailureEvent { error { message } } } } } }"""
ASSET = """query($given: AssetKeyInput!) { assetNodeOrError(assetKey: $given) { ... on AssetNode {
    assetPartitionStatuses { ... on TimePartitionStatuses { ranges { status startKey endKey } } }
    assetChecksOrError { ... on AssetChecks { checks {
        name jobNames executionForLatestMaterialization { status }
        partitionStatuses { ... on AssetCheckTimePartitionStatuses {
            ranges { status startKey endKey } } } } } } } } }"""
LAUNCHPAD = """query($given: PipelineSelector!) { pipelineOrError(params: $given) {
    ... on Pipeline { presets { runConfigYaml } } } }"""
SWITCH_ON = """mutation($given: ScheduleSelector!) {
    startSchedule(scheduleSelector: $given) { __typename } }"""
WHERE = {
    "repositoryLocationName": "deception_assets.definitions",
    "repositoryName": "__repository__",
}


def handle(name, level="mlb"):
    return {"path": [level, name]}


def selector(job, **more):
    return WHERE | {"pipelineName": job} | more


def spans(statuses):
    return {(r["startKey"], r["endKey"]): r["status"] for r in statuses["ranges"]}


class Browser:
    def __init__(self, port):
        self.address = f"http://127.0.0.1:{port}/graphql"

    def ask(self, query, given=None):
        body = {"query": query, "variables": {"given": given}}
        reply = httpx.post(self.address, json=body, timeout=120, trust_env=False).json()
        assert "errors" not in reply, reply
        return next(iter(reply["data"].values()))

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.ask("{ assetNodes { id } }")

    def finished(self, **like):
        """Wait for the newest run with these values to end, and return it."""

        def ended():
            runs = (run for run in self.ask(RUNS)["results"] if like.items() <= run.items())
            run = next(runs, None)
            return run and run["status"] in ("SUCCESS", "FAILURE") and run

        return wait_for(ended, pause=2)

    def launch(self, job, season=None, tables=(), checks_of=(), level="mlb"):
        """As Materialize and Execute all do, it names each of the tables' checks in that job."""
        checks = [
            {"assetKey": handle(name, level), "name": check["name"]}
            for name in checks_of or tables
            for check in self.ask(ASSET, handle(name, level))["assetChecksOrError"]["checks"]
            if job in check["jobNames"]
        ]
        assets = [handle(name, level) for name in tables]
        tags = [{"key": "dagster/partition", "value": str(season)}] if season else []
        given = {
            "selector": selector(job, assetSelection=assets, assetCheckSelection=checks),
            "executionMetadata": {"tags": tags},
            "runConfigData": "{}",
        }
        return self.ask(LAUNCH, given)["run"]["id"]

    def status(self, run_id):
        return self.finished(id=run_id)["status"]

    def colours(self, name):
        return spans(self.ask(ASSET, handle(name))["assetPartitionStatuses"])

    def checks(self, name, level="mlb"):
        """By check, its headline and its status in each span of seasons."""
        return {
            check["name"]: (
                (check["executionForLatestMaterialization"] or {}).get("status"),
                spans(check["partitionStatuses"]),
            )
            for check in self.ask(ASSET, handle(name, level))["assetChecksOrError"]["checks"]
        }


@contextmanager
def serving(root):
    port = free_port(0, "")
    with (root.parent / "ui.log").open("w") as log:
        server = start(root, "ui", "--port", port, stdout=log)
        try:
            wait_for((browser := Browser(port)).is_up, pause=2)
            yield browser
        finally:
            server.terminate()
            server.wait(60)


def test_checks_run_alone_and_stand_after_a_season_without_data_or_overlapping_runs(tiny):
    passing = ("SUCCEEDED", {("2024", "2025"): "SUCCEEDED"})
    with serving(tiny.root) as ui:
        assert ui.status(ui.launch("__ASSET_JOB", checks_of=["clubs"])) == "SUCCESS"
        assert ui.checks("clubs") == {"fresh": passing, "schema": passing}
        # Dagster runs checks in another way once it has seen their table built.
        assert ui.status(ui.launch("mlb_score_stored", 2025, ["clubs"])) == "SUCCESS"
        assert ui.status(ui.launch("__ASSET_JOB", checks_of=["clubs"])) == "SUCCESS"
        assert ui.checks("clubs") == {"fresh": passing, "schema": passing}

        every = [table.name for table in catalog.usual("mlb")]
        assert ui.status(ui.launch("mlb_season", 2023, every)) == "SUCCESS"
        assert ui.checks("clubs") == {"fresh": passing, "schema": passing}
        assert ui.status(ui.launch("__ASSET_JOB", 2023, ["clubs"])) == "SUCCESS"
        assert set(ui.checks("clubs")["fresh"][1].values()) == {"SUCCEEDED"}

        # MLB's run builds the Triple-A table that it reads, while Triple-A's own run does too.
        for table in ("aaa/pitch_features", "mlb/outings"):
            shutil.rmtree(tiny.root / table / "2025")
        runs = [
            ui.launch("__ASSET_JOB", 2025, ["pitch_features"], level="aaa"),
            ui.launch("mlb_score_stored", 2025, ["outings"]),
        ]
        assert [ui.status(run) for run in runs] == ["SUCCESS"] * 2
        assert ui.checks("pitch_features", "aaa")["schema"] == (
            "SUCCEEDED",
            {("2025", "2025"): "SUCCEEDED"},
        )

        (preset,) = ui.ask(LAUNCHPAD, selector("study"))["presets"]
        assert preset["runConfigYaml"].index("fit_on") < preset["runConfigYaml"].index("test_on")


def test_a_refused_download_stays_in_sight_until_it_is_retried(mlb):  # noqa: F811
    first, second, third = map(str, DAYS[:3])
    fetch(days=DAYS[:1])
    tables = ["batter_names", "season_pitches"]
    with serving(Store().root) as ui:
        assert ui.status(ui.launch("mlb_score_stored", 2024, tables)) == "SUCCESS"
        mlb.days_asked()
        mlb.faults[DAYS[1]] = [lambda _: (403, b"")] * 9
        refused = ui.launch("mlb_season", 2024, tables)
        assert ui.status(refused) == "FAILURE"
        assert ui.finished(jobName="mlb_refresh")["status"] == "SUCCESS"
        assert mlb.days_asked() == [DAYS[1]]
        assert ui.colours("season_pitches") == {("2024", "2024"): "MATERIALIZED"}
        assert ui.checks("season_pitches")["dates_downloaded"][0] == "FAILED"
        red = {(first, first): "MATERIALIZED", (second, third): "FAILED"}
        assert ui.colours("raw_pitches") == red
        events = ui.ask(LOG, ui.finished(jobName="mlb_dates_not_whole")["id"])["events"]
        (failure,) = filter(None, events)
        assert "open raw_pitches and press Materialize" in failure["error"]["message"]

        mlb.faults.clear()
        ui.ask(BACKFILL, {"assetSelection": [handle("raw_pitches")], "partitionNames": [second]})
        assert ui.finished(jobName="__ASSET_JOB")["status"] == "SUCCESS"
        again = ui.ask(REEXECUTE, {"parentRunId": refused, "strategy": "FROM_FAILURE"})
        assert ui.status(again["run"]["id"]) == "SUCCESS"
        assert ui.colours("raw_pitches") == {(first, third): "MATERIALIZED"}
        assert ui.checks("season_pitches")["dates_downloaded"][0] == "SUCCEEDED"


def test_the_daemon_s_nightly_tick_finishes_a_season_that_was_left_open(mlb):  # noqa: F811
    fetch(as_of=DAYS[1])
    with serving((store := Store()).root) as ui:
        ui.ask(SWITCH_ON, WHERE | {"scheduleName": "mlb_nightly"})
    with open_instance(store) as instance:  # as if the UI had since been off for two days
        (state,) = (s for s in instance.all_instigator_state() if s.name == "mlb_nightly")
        then = time.time() - 2 * 24 * 3600
        data = state.instigator_data._replace(start_timestamp=then, last_iteration_timestamp=then)
        instance.update_instigator_state(state.with_data(data))
    with serving(store.root) as ui:
        run = ui.finished(jobName="mlb_season")
        assert run["status"] == "SUCCESS"
        assert {"key": "dagster/schedule_name", "value": "mlb_nightly"} in run["tags"]
        assert ui.colours("report") == {("2024", "2024"): "MATERIALIZED"}
    assert stored().equals(mlb.rows)
