from datetime import date, timedelta
from functools import partial

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import contents
from assets_tests.sources.helpers import (
    DAYS,
    FIRST,
    fetch,
    on,
    relabelled,
    statuses,
    stored,
    without_last_game,
)
from assets_tests.sources.mlb import AAA_SHIFT, as_csv, listing
from deception_assets import catalog
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.errors import DeceptionError, InputError
from deception_assets.pitches.clean import clean_pitches
from deception_assets.sources import http
from deception_assets.store.build import ensure
from deception_assets.store.declare import Request
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

ALWAYS = 50
BAD_REPLIES = {
    "524": lambda _: (524, b"error code: 524"),
    "429": lambda _: (429, b""),
    "html": lambda _: b"<!DOCTYPE html><html>Try later</html>",
    "error column": lambda _: b'"error"\n"Error: Query Timeout."\n',
    "no body": lambda _: b"",
    "header only": lambda rows: rows.clear(),
    "connection cut": lambda rows: (200, as_csv(rows)[:50_000], 10**6),
    "cut in a line": lambda rows: as_csv(rows)[:-40],
    "another date": lambda rows: rows.with_columns(game_date=date(2024, 5, 1)),
}
SHORT_REPLIES = {
    "game missing": without_last_game,
    "cut between lines": lambda rows: rows.sample(fraction=0.6, seed=0),
    "too early": lambda rows: rows.head(100),
}


def warnings(raw, name):
    check = next(check for check in season_pitches.checks if check.name == name)
    return check.find(clean_pitches(stored().lazy()).lazy(), raw.store, "mlb", 2024)


def test_a_season_is_stored_verified_and_asked_for_once(mlb, raw):
    assert fetch() == [str(day) for day in DAYS[:3]]
    assert_frame_equal(stored(), mlb.rows)
    assert statuses(raw) == ["verified"] * 3
    assert mlb.days_asked() == DAYS[:3]
    assert fetch() == mlb.days_asked() == []
    assert [agent.split("/")[0] for agent in mlb.agents] == ["Deception"]


def test_triple_a_has_no_other_level_in_it(mlb):
    fetch("aaa", days=[FIRST])
    assert set(stored("aaa")["game_pk"]) == set(on(mlb.rows, FIRST)["game_pk"] + AAA_SHIFT)
    assert stored().is_empty()


def test_another_levels_reply_is_refused(mlb):
    mlb.faults[FIRST] = [lambda _: on(mlb.rows, FIRST)]
    with pytest.raises(DeceptionError, match="not on the aaa schedule"):
        fetch("aaa", days=[FIRST])
    assert stored("aaa").is_empty()


@pytest.mark.parametrize("fault", BAD_REPLIES | SHORT_REPLIES)
def test_a_fault_is_retried(mlb, raw, fault):
    mlb.faults[FIRST] = [(BAD_REPLIES | SHORT_REPLIES)[fault]]
    fetch(days=[FIRST])
    assert_frame_equal(stored(), on(mlb.rows, FIRST))
    assert statuses(raw) == ["verified"]


@pytest.mark.parametrize("fault", ["524", "html", "header only"])
def test_a_lasting_fault_fails_its_date_alone(mlb, raw, fault):
    mlb.faults[FIRST] = [BAD_REPLIES[fault]] * ALWAYS
    with pytest.raises(DeceptionError, match=str(FIRST)):
        fetch(days=DAYS[:2])
    assert list(raw.season(2024)) == [DAYS[1]]
    assert len(mlb.days_asked()) <= 8
    mlb.faults.clear()
    assert fetch(days=DAYS[:2]) == [str(FIRST)]


def test_a_game_that_savant_lacks_fails_once_then_warns(mlb, raw):
    mlb.faults[FIRST] = [without_last_game] * ALWAYS
    lost = str(on(mlb.rows, FIRST)["game_pk"].max())
    with pytest.raises(DeceptionError, match=lost):
        fetch(days=[FIRST])
    assert warnings(raw, "games_as_scheduled").rows() == [(FIRST, "R", lost)]
    mlb.days_asked()
    assert raw.shortfall(FIRST)
    fetch(days=[FIRST])
    assert mlb.days_asked() == [FIRST]
    assert not raw.shortfall(FIRST)
    mlb.faults.clear()
    fetch(days=[FIRST])
    assert statuses(raw) == ["verified"]
    assert warnings(raw, "games_as_scheduled").is_empty()


@pytest.mark.parametrize(("game_type", "failures"), [("R", 1), ("W", 2)])
def test_an_empty_date_is_believed_only_if_others_like_it_have_pitches(
    mlb, raw, game_type, failures
):
    mlb.listings = [listing(1, DAYS[1] + timedelta(30), game_type=game_type)]
    mlb.rows = on(mlb.rows, FIRST)
    for _ in range(failures):
        with pytest.raises(DeceptionError, match="2024-04-28"):
            fetch()
    if failures == 1:
        fetch()
        assert warnings(raw, "games_as_scheduled")["missing_games"].to_list() == ["1"]


def test_triple_a_s_first_season_is_asked_for_once_though_most_parks_were_untracked(mlb):
    mlb.rows = mlb.rows.with_columns(pl.col("game_date").dt.replace(year=2022))
    days = [day.replace(year=2022) for day in DAYS[:3]]
    mlb.faults |= {days[0]: [lambda rows: rows.clear()], days[1]: [without_last_game]}
    fetch("aaa", 2022)
    assert mlb.days_asked() == days
    assert stored("aaa")["game_pk"].n_unique() == 3
    assert fetch("aaa", 2022) == mlb.days_asked() == []


def test_triple_a_s_championship_game_is_asked_for(mlb):
    mlb.rows = on(mlb.rows, FIRST).with_columns(game_type=pl.lit("C"))
    fetch("aaa")
    assert stored("aaa").height == mlb.rows.height


def test_a_reply_at_the_row_cap_is_not_stored(mlb):
    mlb.faults[FIRST] = [lambda rows: rows.sample(25_000, with_replacement=True, seed=0)]
    with pytest.raises(DeceptionError, match="25,000 rows"):
        fetch(days=[FIRST])
    assert stored().is_empty()


def test_a_reply_past_the_size_limit_is_not_stored(mlb, monkeypatch):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 10_000)
    with pytest.raises(DeceptionError, match="reply is over"):
        fetch(days=[FIRST])
    assert mlb.days_asked() == [FIRST]


def test_a_403_stops_everything(mlb):
    mlb.faults[FIRST] = [lambda _: (403, b"Forbidden")]
    with pytest.raises(DeceptionError, match=r"403.*2 more dates"):
        fetch()
    assert mlb.days_asked() == [FIRST]


def test_a_host_that_is_down_stops_everything(mlb, pitches):
    mlb.rows = pitches
    mlb.faults.update({day: [BAD_REPLIES["524"]] * ALWAYS for day in DAYS})
    with pytest.raises(DeceptionError, match="10 more dates"):
        fetch()


def test_no_network_is_told_at_the_first_date():
    with pytest.raises(DeceptionError, match=r"2024-03-15: Savant can't be reached.*stopped"):
        fetch()


def test_a_host_that_refuses_is_left_alone_for_a_minute(mlb, monkeypatch):
    monkeypatch.setenv("DECEPTION_WAIT_SCALE", "1")
    service = http.Service("Savant", "", "DECEPTION_SAVANT_URL", pause=0, timeout=5, waits=())
    mlb.faults[FIRST], asked, start = [lambda _: (403, b"")] * 3, [], http.time.monotonic()
    query = {"game_date_gt": FIRST, "game_date_lt": FIRST, "hfGT": "R"}
    for seconds in (0, 59, 61):
        monkeypatch.setattr(http.time, "monotonic", lambda now=start + seconds: now)
        with pytest.raises(http.Refused, match="403"):
            service.get("/search", query, bytes)
        asked.append(len(mlb.searches))
    assert asked == [1, 1, 2]


def test_waits_grow_and_honour_retry_after(mlb, monkeypatch):
    slept = []
    monkeypatch.setenv("DECEPTION_WAIT_SCALE", "1")
    monkeypatch.setattr(http.time, "sleep", slept.append)
    mlb.faults[FIRST] = [BAD_REPLIES[fault] for fault in ("524", "429", "html")]
    fetch(days=[FIRST])
    assert [wait for wait in slept if wait > 2] == [5, 30, 45]
    assert sum(1 < wait <= 2 for wait in slept) >= 3


def test_a_bad_wait_scale_is_named(mlb, monkeypatch):
    monkeypatch.setenv("DECEPTION_WAIT_SCALE", "fast")
    with pytest.raises(InputError, match="DECEPTION_WAIT_SCALE"):
        fetch()


def test_odd_columns_and_values_are_kept_by_name(mlb, raw):
    first = pl.int_range(pl.len()) == 0
    mlb.rows = on(mlb.rows, FIRST).with_columns(
        balls=pl.when(first).then(4).otherwise("balls"),
        pitch_type=pl.when(pl.col("inning") <= 2).then(pl.lit("190401_1")).otherwise("pitch_type"),
    )
    mlb.faults[FIRST] = [lambda rows: rows.insert_column(40, pl.lit(1).alias("brand_new"))]
    fetch()
    assert_frame_equal(stored(), mlb.rows)
    assert warnings(raw, "typed_pitches")["untyped"].to_list() == [(mlb.rows["inning"] <= 2).mean()]


def test_a_doubleheader_is_two_games(mlb):
    game = without_last_game(on(mlb.rows, FIRST))
    mlb.rows = pl.concat([game, game.with_columns(pl.col("game_pk") + 1)])
    fetch()
    assert_frame_equal(stored(), mlb.rows)


def test_postseason_comes_by_default_and_spring_on_request(mlb, raw):
    kinds = dict(zip(DAYS, "SRW", strict=False))
    mlb.rows = mlb.rows.with_columns(game_type=pl.col("game_date").replace_strict(kinds))
    fetch()
    assert set(stored()["game_type"]) == {"R", "W"}
    assert fetch(spring=True) == [str(FIRST)]
    assert statuses(raw, "S") == ["verified"]


def test_a_postponed_game_is_not_waited_for(mlb, raw):
    mlb.listings = [listing(1, FIRST, "D"), listing(2, DAYS[9], "D")]
    fetch()
    assert mlb.days_asked() == DAYS[:3]
    assert statuses(raw) == ["verified"] * 3


def test_a_refetch_changes_only_what_was_revised(mlb, raw):
    fetch()
    before = contents(raw.store.root)
    assert fetch(refetch=True) == []
    assert contents(raw.store.root) == before
    mlb.faults[FIRST] = [relabelled]
    assert fetch(refetch=True) == [str(FIRST)]
    assert_frame_equal(on(stored(), FIRST), relabelled(on(mlb.rows, FIRST)))


@pytest.mark.parametrize("api_status", [200, 406])
@pytest.mark.parametrize("fault", [without_last_game, lambda rows: rows.head(-1)])
def test_a_smaller_refetch_changes_nothing(mlb, raw, fault, api_status):
    fetch(days=[FIRST])
    before = contents(raw.store.root)
    mlb.faults[FIRST], mlb.api_status = [fault] * ALWAYS, api_status
    fetch(days=[FIRST], refetch=True)
    assert contents(raw.store.root) == before


def test_a_damaged_date_is_downloaded_again(mlb, raw):
    fetch()
    before = contents(raw.store.root)
    folders = [raw.store.folder("mlb", raw_pitches, str(day)) for day in DAYS]
    next(folders[0].glob("*.parquet")).write_bytes(b"rot")
    (folders[1] / "manifest.json").unlink()
    assert fetch() == [str(day) for day in DAYS[:2]]
    assert contents(raw.store.root) == before


def test_without_the_schedule_dates_are_unverified_until_it_is_back(mlb, raw):
    mlb.api_status, mlb.faults[FIRST] = 406, [without_last_game]
    fetch(days=DAYS[:4])
    assert statuses(raw) == ["unverified"] * 3
    mlb.api_status, mlb.searches = 200, []
    fetch()
    assert mlb.days_asked() == [FIRST]
    assert statuses(raw) == ["verified"] * 3
    assert_frame_equal(stored(), mlb.rows)


def test_a_game_that_moves_to_another_date_counts_once(mlb, raw):
    fetch()
    moved = pl.col("game_pk") == on(mlb.rows, FIRST)["game_pk"].max()
    mlb.rows = mlb.rows.with_columns(game_date=pl.when(moved).then(DAYS[5]).otherwise("game_date"))
    fetch()
    assert_frame_equal(stored(), mlb.rows, check_row_order=False)
    assert statuses(raw) == ["verified"] * 4


def test_a_pitch_under_two_dates_is_warned_of(mlb, raw):
    fetch(days=[FIRST])
    assert warnings(raw, "unique_pitches").is_empty()
    raw.put(DAYS[1], stored().head(3).with_columns(game_date=DAYS[1]), raw.coverage(FIRST))
    assert warnings(raw, "unique_pitches").height == 6


def test_only_unknown_players_are_asked_for_and_a_failure_only_warns(mlb, raw, caplog):
    request = Request(raw.store, "mlb", 2024)
    fetch(days=[FIRST])
    mlb.api_status = 406
    assert list(players.fetch(request)) == []
    assert "406" in caplog.text
    mlb.api_status, mlb.people_asked = 200, []
    assert list(players.fetch(request)) == ["2024"]
    fetch()
    list(players.fetch(request))
    everyone = sorted({*mlb.rows["pitcher"], *mlb.rows["fielder_2"], *mlb.rows["batter"]})
    assert sorted(mlb.people_asked) == everyone
    assert raw.store.read("mlb", players, "2024").collect()["player_id"].to_list() == everyone


def test_the_schedules_venues_are_kept_and_a_new_date_rebuilds_no_earlier_one(mlb, monkeypatch):
    london, abroad = 5381, on(mlb.rows, FIRST)["game_pk"][0]
    for game, day in mlb.rows["game_pk", "game_date"].unique().rows():
        mlb.listings.append(listing(game, day))
        mlb.listings[-1]["games"][0]["venue"] = {"id": london if game == abroad else 3}
    clean, cleaned = clean_pitches, []
    monkeypatch.setattr(
        "deception_assets.pitches.clean.clean_pitches",
        lambda raw: cleaned.append(clean(raw)) or cleaned[-1],
    )
    new_plan, node = partial(catalog.plan, Store(), "mlb"), Node(season_pitches, 2024)
    for days in (DAYS[:2], DAYS[:3]):
        fetch(days=days)
        list(ensure(new_plan, node))
    assert set(cleaned[-1]["game_date"]) == {DAYS[2]}
    venues = dict(new_plan().read(node).select("game_pk", "venue_id").collect().rows())
    assert venues.pop(abroad) == london
    assert set(venues.values()) == {3}
