import dagster as dg
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import contents
from assets_tests.sources.helpers import DAYS, FIRST, fetch, on, relabelled, statuses, stored
from deception_assets.catalog.lines import imported_lines
from deception_assets.pitches.clean import clean_pitches
from deception_assets.sources import tables
from deception_assets.store.folder import Store


@pytest.fixture
def load(cli, tmp_path):
    """Import frames, each as a CSV file."""

    def call(*frames, options=()):
        paths = [tmp_path / f"file{n}.csv" for n in range(len(frames))]
        for frame, path in zip(frames, paths, strict=True):
            frame.write_csv(path)
        return cli("import", *paths, *options)

    return call


@pytest.fixture
def day(pitches):
    """Six games on one date."""
    return pitches.filter(pl.col("game_pk").rank("dense") <= 6).with_columns(game_date=FIRST)


@pytest.fixture
def game(day):
    return day.filter(pl.col("game_pk") == pl.col("game_pk").min())


def test_importing_twice_changes_nothing_and_the_ui_shows_the_date(load, day, raw, ui_history):
    assert load(day).status == 0
    assert_frame_equal(stored(), day)
    before = contents(raw.store.root)
    assert "Nothing changed" in load(day).output
    assert contents(raw.store.root) == before
    with ui_history() as instance:
        shown = instance.get_materialized_partitions(dg.AssetKey(["mlb", "raw_pitches"]))
    assert shown == {str(FIRST)}


@pytest.mark.parametrize(
    ("export", "status"),
    [
        (pl.lit(True), "unverified"),
        (pl.col("game_pk") == pl.col("game_pk").min(), "partial"),
        (pl.col("pitcher") == pl.col("pitcher").first(), "partial"),
        (pl.col("inning_topbot") == "Top", "partial"),
        (pl.col("inning") <= 6, "partial"),
        (pl.col("description").is_in(["ball", "called_strike"]), "partial"),
    ],
)
def test_only_a_whole_day_of_whole_games_is_more_than_partial(load, day, raw, export, status):
    load(day.filter(export))
    assert statuses(raw) == [status]


def test_thin_dates_of_a_league_wide_import_are_whole(load, day, game, raw, monkeypatch):
    monkeypatch.setattr("deception_assets.sources.pitch_import.LEAGUE_WIDE_DATES", 3)
    later = [
        rows.with_columns(pl.col("game_pk") + 20_000 * n, game_date=DAYS[n])
        for n, rows in enumerate([day, game], 1)
    ]
    load(day, *later)
    assert statuses(raw) == ["unverified"] * 3


def test_a_small_file_adds_to_a_date_and_never_replaces_it(load, day, game, raw):
    load(day.filter(pl.col("inning") > 1))
    load(game)
    kept = (pl.col("inning") > 1) | (pl.col("game_pk") == game["game_pk"][0])
    assert_frame_equal(stored(), day.filter(kept))
    load(day)
    load(game.head(20), options=["--replace"])
    assert_frame_equal(stored(), day)
    assert statuses(raw) == ["unverified"]


def test_blanks_are_filled_and_conflicts_need_replace(load, game):
    load(game.drop("release_speed"))
    revised = relabelled(game).drop("plate_x")
    assert f"pitch_type {(game['pitch_type'] == 'FF').sum()}" in load(revised).output
    assert_frame_equal(stored(), game)
    load(revised, options=["--replace"])
    assert_frame_equal(stored(), relabelled(game))


def test_overlapping_files_store_each_pitch_once(load, game):
    load(game.head(200).drop("plate_x"), game.tail(200), game.head(200))
    assert_frame_equal(stored(), game)


def test_a_game_under_another_date_moves_only_with_replace(load, game):
    moved = game.with_columns(game_date=DAYS[1])
    load(game)
    assert "game_date" in load(moved).output
    assert_frame_equal(stored(), game)
    load(moved.head(100), options=["--replace"])
    assert_frame_equal(stored(), moved)


def test_a_download_beats_an_import_and_keeps_its_spring_games(load, mlb, raw):
    real = on(mlb.rows, FIRST)
    spring = real.with_columns(pl.col("game_pk") + 500, game_type=pl.lit("S"))
    load(relabelled(real.head(50)), spring)
    fetch(days=[FIRST])
    assert_frame_equal(stored(), pl.concat([real, spring]))
    assert "downloaded games" in load(relabelled(real), options=["--replace"]).output
    assert_frame_equal(stored(), pl.concat([real, spring]))
    assert statuses(raw) == ["verified"]


def test_an_import_that_matches_the_schedule_needs_no_download(load, mlb, day, raw):
    mlb.rows = day
    load(day)
    assert fetch() == [str(FIRST)]
    assert (mlb.days_asked(), statuses(raw)) == ([], ["verified"])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: rows.drop("balls"), "lacks the columns balls"),
        (lambda rows: rows.select("pitcher", "release_speed"), "not pitch-by-pitch"),
        (lambda rows: rows.clear(), "no pitches"),
        (lambda rows: rows.with_columns(balls=None), "line 2: balls is blank"),
        (lambda rows: rows.with_columns(stand=pl.lit("X")), "stand 'X'"),
        (lambda rows: rows.with_columns(strikes=-1), "strikes '-1'"),
        (lambda rows: rows.with_columns(game_date=pl.date(1999, 5, 1)), "in no season"),
        (lambda rows: rows.with_columns(game_date=pl.lit("4/5/2024")), "day or month first"),
        (lambda rows: rows.with_columns(home_team=pl.lit("LHV")), "--level aaa"),
        (lambda rows: rows.with_columns(simulated=True), "simulated"),
        (lambda rows: rows.with_columns(pl.col("game_pk") + 900_000_000), "simulated"),
    ],
)
def test_a_refused_import_names_the_cause_and_changes_nothing(load, game, raw, spoil, cause):
    status, output = load(game, spoil(game))
    assert status == 2
    assert cause in output
    assert not raw.store.root.exists()


def test_simulated_pitches_are_labelled_and_kept_from_real_ones(load, game, raw):
    assert "(simulated)" in load(game.with_columns(simulated=True)).output
    assert raw.store.simulated
    assert load(game).status == 2


def test_a_date_late_in_a_long_file_settles_the_early_ones(load, day, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_BYTES", 1 << 18)
    monkeypatch.setattr(tables, "BATCH_ROWS", 100)
    last = pl.col("game_pk") == pl.col("game_pk").max()
    rows = day.with_columns(game_date=pl.date(2024, 4, pl.when(last).then(13).otherwise(5)))
    load(rows.with_columns(pl.col("game_date").dt.strftime("%d/%m/%Y")))
    assert_frame_equal(stored(), rows)


@pytest.mark.parametrize("late", ["plain", "true minus signs", "header again"])
def test_a_long_file_is_the_same_however_its_last_rows_are_spelled(
    cli, day, tmp_path, monkeypatch, late
):
    monkeypatch.setattr(tables, "BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(tables, "BATCH_ROWS", 300)
    monkeypatch.setattr("deception_assets.sources.pitch_files.ROWS_IN_MEMORY", 700)
    end = day.tail(50).write_csv(separator=";", include_header=late == "header again")
    end = end.replace(";-", ";−") if late == "true minus signs" else end
    (tmp_path / "long.csv").write_text(day.head(-50).write_csv(separator=";") + end, "utf-8")
    assert f"read {day.height:,} pitches" in cli("import", tmp_path / "long.csv").output
    assert_frame_equal(stored(), day)


def test_an_error_late_in_a_long_file_names_its_line(load, day, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(tables, "BATCH_ROWS", 300)
    speeds = day["release_speed"].cast(pl.String).scatter(1500, "fast")
    assert "line 1502: release_speed 'fast'" in load(day.with_columns(speeds)).output


def test_new_dates_are_stored_as_merged_ones_are(load, pitches, raw, tmp_path, monkeypatch):
    rows = pitches.filter(pl.col("game_date") <= DAYS[5]).reverse()
    load(rows)
    at_once = contents(raw.store.root / "mlb")
    monkeypatch.setenv("DECEPTION_DATA", str(tmp_path / "merged"))
    load(rows, rows)
    assert contents(tmp_path / "merged/mlb") == at_once


def test_savants_exit_velocities_are_taken_only_for_known_pitchers(cli, tmp_path):
    contact, lines = tmp_path / "exit_velocity-2023.csv", tmp_path / "lines-2023.csv"
    contact.write_text("player_id,avg_hit_angle,avg_hit_speed\n600001,12.8,90.4\n")
    lines.write_text("MLBAMID,IP\n600001,100.1\n")
    assert "may be batters" in cli("import", contact).output
    assert cli("import", contact, lines).status == 0
    rows = Store().read("mlb", imported_lines, "2023").select("outs", "avg_exit_velocity")
    assert rows.collect().rows() == [(301, 90.4)]


def test_a_folder_may_hold_pitches_and_season_tables(cli, game, tmp_path):
    (folder := tmp_path / "my [files]").mkdir()
    game.write_parquet(folder / "game.parquet")
    (folder / "fangraphs-2023.csv").write_text("Name,MLBAMID,IP,ERA\nA Pitcher,5,100.1,3.5\n")
    (folder / "._game.csv").write_bytes(b"\0")
    assert "2023 season table: 1 pitchers added" in cli("import", folder).output
    assert_frame_equal(stored(), game)


@pytest.mark.parametrize(
    ("name", "rows", "incomplete"),
    [
        ("baseballr_2024_one_day", 577, 0),
        ("pandas_index_2020_one_game", 336, 0),
        ("raw_2020_one_game", 336, 0),
        ("raw_2024_cease_nohitter_bom", 114, 0),
        ("raw_2018_one_game_called_pitches", 148, 148),
    ],
)
def test_real_users_files(cli, shared, name, rows, incomplete):
    assert cli("import", shared / f"data/user-files/{name}.csv").status == 0
    cleaned = clean_pitches(stored().lazy())
    assert (cleaned.height, cleaned["incomplete"].sum()) == (rows, incomplete)
