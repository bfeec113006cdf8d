"""A command and its function take the same arguments, and give the same answer or refusal."""

import inspect
import shlex
import shutil
import signal
from datetime import date, datetime

import polars as pl
import pytest
import typer
from polars.testing import assert_frame_equal

from assets_tests.folders import build_all
from assets_tests.test_shipped_models import as_real
from deception_assets import api
from deception_assets.cli.main import app
from deception_assets.errors import DeceptionError
from deception_assets.report.about import SIMULATED
from deception_assets.store.site import site_folder

FUNCTIONS = {"import": "import_files", "study": "study_dates"}
SERVERS = {
    "ui",
    "serve",
    "cluster",
    "demo",
}  # `demo` adds only the options of the UI that it starts
HIM = 9000001
STUDY = {"train_start": "2024-04-01", "train_end": "2024-04-12", "split_method": "random"}
STUDY_FLAGS = "--train_start 2024-04-01 --train_end 2024-04-12 --split_method random"

# The command line, and the same in Python.
ANSWERED = {
    "show leaderboard --role starter --top 5": lambda: api.show(
        "leaderboard", role="starter", top=5
    ),
    "show arsenals --from 2024-05-01 --to 2024-05-09": lambda: api.show(
        "arsenals", first="2024-05-01", last=datetime(2024, 5, 9)
    ),
    "show changes --date 2024-06-30": lambda: api.show("changes", date=date(2024, 6, 30)),
    "show draft --teams 4 --budget 100": lambda: api.show("draft", teams=4, budget=100),
    "show pitchers --name Zzyzx": lambda: api.show("pitchers", name="Zzyzx"),
    f"advance {HIM} --date 2025-04-20": lambda: api.advance(HIM, before="2025-04-20"),
    "today --date 2025-04-20 --days 2": lambda: api.today("2025-04-20", 2),
    f"matchup {HIM} --team SIM02 --batters SIM03": lambda: api.matchup(
        HIM, team="SIM02", batters="SIM03"
    ),
    f"whatif {HIM} --pitch FF --speed 1": lambda: api.whatif(HIM, "FF", speed=1),
    f"whatif {HIM}": lambda: api.whatif(HIM),
    "grade game.csv --season 2025": lambda: api.grade("game.csv", season=2025),
    "validate --season 2025": lambda: api.validate(2025),
    f"study {STUDY_FLAGS}": lambda: api.study_dates(**STUDY),
    "status": api.status,
    "verify": api.verify,
    "refresh": api.refresh,
    "season 2025 --offline": lambda: api.season(2025, offline=True),
    "nightly --as-of 2024-12-20": lambda: api.nightly(as_of="2024-12-20"),
    "report --season 2025 --out site": lambda: api.report(2025, "site"),
}
REFUSED = {
    "show nonsense": lambda: api.load("nonsense"),
    "show pitchers --level a": lambda: api.load("pitchers", level="a"),
    "show pitchers --from June": lambda: api.load("pitchers", first="June"),
    "show pitchers --season 2019": lambda: api.load("pitchers", 2019),
    "show pitchers --top 0": lambda: api.show("pitchers", top=0),
    "show pitchers --role closer": lambda: api.show("pitchers", role="closer"),
    "show changes --date 2026-05-01 --season 2025": lambda: api.changes("2026-05-01", 2025),
    "pitcher '' --season 2025": lambda: api.pitcher("", 2025),
    "today --days 0": lambda: api.today(days=0),
    f"matchup {HIM}": lambda: api.matchup(HIM),
    "advance ''": lambda: api.advance(""),
    f"advance {HIM} --date 2025-02-30": lambda: api.advance(HIM, before="2025-02-30"),
    f"predict {HIM} --count 4-2": lambda: api.predict(HIM, count="4-2"),
    f"whatif {HIM} --pitch FF --speed 95": lambda: api.whatif(HIM, "FF", speed=95),
    "whatif Zzyzx --file game.csv": lambda: api.whatif("Zzyzx", file="game.csv"),
    "grade game.csv --team Zzyzx": lambda: api.grade("game.csv", team="Zzyzx"),
    "grade absent.csv": lambda: api.grade("absent.csv"),
    "grade game.csv --out game.csv": lambda: api.grade("game.csv", out="game.csv"),
    "validate --season 1900": lambda: api.validate(1900),
    "fra-study 2024 2025": lambda: api.fra_study(2024, 2025),
    "tune --trials 0": lambda: api.tune(trials=0),
    "study --train_start May --train_end 2024-05-01": lambda: api.study_dates(
        train_start="May", train_end="2024-05-01"
    ),
    "season 2025 --offline --refetch": lambda: api.season(2025, offline=True, refetch=True),
    "show draft --teams 1": lambda: api.show("draft", teams=1),
    "show pitchers --budget 100": lambda: api.show("pitchers", budget=100),
    "depth-chart game.csv": lambda: api.depth_chart("game.csv"),
    "import absent.csv": lambda: api.import_files("absent.csv"),
    "report --season 2024 --date 2025-04-01": lambda: api.report(2024, date="2025-04-01"),
}


@pytest.fixture
def here(folder, league, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    league[2025].pitches.head(300).write_csv("game.csv")


def test_each_command_has_a_function_with_its_arguments():
    for name, command in typer.main.get_command(app).commands.items():
        if name not in SERVERS:
            function = getattr(api, FUNCTIONS.get(name, name.replace("-", "_")))
            taken = inspect.signature(function).parameters
            takes_any = any(each.kind is each.VAR_KEYWORD for each in taken.values())
            assert takes_any or {option.name for option in command.params} <= set(taken), name


@pytest.mark.parametrize("line", ANSWERED)
def test_an_answer_is_the_same_through_both(here, cli, line):
    ran, answer = cli(*shlex.split(line)), ANSWERED[line]()
    assert ran.status == 0
    assert str(answer) in ran.output
    if hasattr(answer, "about"):
        assert answer.notes[0] == SIMULATED
        for drawn in (ran.output, answer.page(), answer._repr_html_()):
            assert SIMULATED in drawn
            assert " ".join(answer.about.method.split()[:5]) in drawn


def test_each_refusal_is_the_same_through_both(here, cli):
    for line, call in REFUSED.items():
        with pytest.raises(DeceptionError) as refusal:
            call()
        assert cli(*shlex.split(line)) == (refusal.value.exit_code, f"Error: {refusal.value}\n")


def test_a_function_that_returns_a_frame_returns_the_commands_rows(here, cli):
    for table in ("leaderboard", "buy_low", "changes", "pitcher_seasons"):
        assert cli("show", table, "--season", 2024, "--out", "t.parquet").status == 0
        with pytest.warns(UserWarning):  # 2024 calibrates itself, and is not over
            assert_frame_equal(api.load(table, 2024), pl.read_parquet("t.parquet"))
    assert api.load("leaderboard")["run_value_plus"].is_sorted(descending=True, nulls_last=True)
    printed = cli("predict", HIM, "--count", "1-2", "--date", "2025-04-20").output
    for chance in api.predict(HIM, count="1-2", before="2025-04-20")["probability"]:
        assert f"{chance:.1%}" in printed


def test_a_notebook_gets_the_charts(here):
    assert api.grade("game.csv", season=2025)._repr_html_().count("<svg") >= 2
    assert "A map of stuff" in api.whatif(HIM, "FF", speed=1)._repr_html_()
    assert "Where each pitch is centred" in api.advance(HIM)._repr_html_()


@pytest.mark.thorough
def test_a_model_refitted_on_too_little_warns_in_every_answer(league, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fortnight = as_real(league[2025].pitches.filter(pl.col("game_date").rank("dense") <= 14))
    analysis = api.Analysis(fortnight, decay=1e-4)  # which the shipped models were not fitted with
    build_all(analysis.store)
    shutil.copytree(analysis.store.root, tmp_path / "data")
    card = site_folder(analysis.store, "mlb", 2025) / f"pitchers/{HIM}.html"
    with pytest.warns(UserWarning) as raised:
        api.predict(HIM)
    for said in (
        *(cli(*line.split()).output for line in ("show pitchers", f"predict {HIM}")),
        api.advance(HIM).page(),
        card.read_text("utf-8"),
        " ".join(str(warning.message) for warning in raised),
    ):
        assert "fitted on the stored pitches" in said
        assert "guesses worse than its baseline" in said


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.html"])
def test_a_full_disk_is_named_and_leaves_nothing(here, tmp_path, name):
    resource = pytest.importorskip("resource")
    answer, limits = api.grade("game.csv", season=2025), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(DeceptionError, match=r"could not be written .*too large"):
            answer.save(tmp_path / "new" / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert not list((tmp_path / "new").iterdir())
