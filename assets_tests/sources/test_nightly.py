from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import dagster as dg
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.sources.helpers import DAYS, FIRST, fetch, on, relabelled, statuses, stored
from assets_tests.sources.mlb import listing
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import DeceptionError
from deception_assets.graph.defs import build_defs
from deception_assets.sources.downloads import nightly_seasons

WINTER = date(2025, 1, 10)


def test_it_fetches_ten_days_and_nothing_from_as_of_on(mlb, pitches):
    mlb.rows = pitches.filter(pl.col("game_date").is_in([DAYS[n] for n in (0, 1, 10, 11)]))
    fetch(as_of=DAYS[11])
    assert mlb.days_asked() == [DAYS[0], DAYS[1], DAYS[10]]
    mlb.rows = relabelled(mlb.rows)
    assert fetch(as_of=DAYS[11]) == [str(DAYS[1]), str(DAYS[10])]


def test_a_failed_refetch_stays_wanted_after_the_window(mlb):
    mlb.rows = on(mlb.rows, FIRST)
    fetch(as_of=DAYS[10])
    mlb.rows, mlb.faults[FIRST] = relabelled(mlb.rows), [lambda _: (500, b"")] * 14
    for night in DAYS[10:12]:
        with pytest.raises(DeceptionError, match=str(FIRST)):
            fetch(as_of=night)
    assert fetch(as_of=DAYS[12]) == [str(FIRST)]
    mlb.days_asked()
    assert fetch(as_of=DAYS[13]) == mlb.days_asked() == []


def test_a_suspended_game_is_fetched_when_it_ends_weeks_later(mlb, raw):
    whole, resumed = on(mlb.rows, FIRST), FIRST + timedelta(40)
    game = whole["game_pk"].max()
    mlb.rows = whole.filter((pl.col("game_pk") != game) | (pl.col("inning") <= 6))
    mlb.listings = [listing(game, FIRST, listed=resumed)]
    fetch(as_of=resumed - timedelta(1))
    mlb.rows, mlb.searches = whole, []
    assert fetch(as_of=resumed + timedelta(30)) == [str(FIRST)]
    assert mlb.days_asked() == [FIRST]
    assert_frame_equal(stored(), whole)
    assert statuses(raw) == ["verified"]


def test_it_catches_up_across_the_years_end_and_then_rests(mlb, raw):
    fetch(as_of=DAYS[1])
    mlb.rows = relabelled(mlb.rows)
    assert nightly_seasons(raw.store, "mlb", raw_pitches, WINTER) == [2024]
    fetch(as_of=WINTER)
    assert_frame_equal(stored(), mlb.rows)
    assert nightly_seasons(raw.store, "mlb", raw_pitches, WINTER) == []


@pytest.mark.parametrize("day", ["2024-12-20", "2024-03-20"])
def test_the_command_does_nothing_out_of_season(mlb, cli, day):
    status, output = cli("nightly", "--as-of", day)
    assert (status, mlb.days_asked()) == (0, [])
    assert "nothing to do" in output


def test_the_command_downloads_then_builds(mlb, cli, monkeypatch):
    built = []
    monkeypatch.setattr(
        "deception_assets.graph.building.build_season", lambda *call: built.append(call[2:4])
    )
    assert cli("nightly", "--as-of", DAYS[1]).status == 0
    assert_frame_equal(stored(), on(mlb.rows, FIRST))
    assert built == [("mlb", 2024)]


def test_the_command_refuses_a_future_date(cli):
    assert cli("nightly", "--as-of", date.today() + timedelta(2)).status == 2


def test_the_schedule_starts_stopped_and_requests_the_season(mlb):
    defs = build_defs(["mlb"])
    schedule = defs.resolve_schedule_def("mlb_nightly")
    assert schedule.default_status == dg.DefaultScheduleStatus.STOPPED

    def requests(*day):
        noon = datetime(*day, 12, tzinfo=ZoneInfo("America/New_York"))
        context = dg.build_schedule_context(
            scheduled_execution_time=noon, repository_def=defs.get_repository_def()
        )
        return schedule.evaluate_tick(context).run_requests

    (request,) = requests(2024, 4, 2)
    assert request.partition_key == "2024"
    assert request.run_config["resources"]["downloads"]["config"] == {"as_of": "2024-04-02"}
    assert not requests(2024, 12, 25)
