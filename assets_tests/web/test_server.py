"""Each answer equals the command's, and each guard holds."""

import base64
import html
import http.client
import re
import shlex
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from assets_tests.folders import build_all
from assets_tests.report.conftest import SCRIPT, read
from deception_assets import api
from deception_assets.store.folder import Store
from deception_assets.web.guards import MOST_UPLOAD_MB

HIM = 9000001
# An address, and the same on the command line.
ANSWERED = {
    f"whatif?pitcher={HIM}&pitch=FF&add=&speed=%2B1.5": f"whatif {HIM} --pitch FF --speed 1.5",
    f"whatif?pitcher={HIM}&season=2024": f"whatif {HIM} --season 2024",
    f"advance?pitcher={HIM}&before=2025-04-20": f"advance {HIM} --date 2025-04-20",
    f"matchup?pitchers={HIM}%2C+{HIM + 1}&team=SIM02&batters=SIM03&faced=9": (
        f"matchup {HIM} {HIM + 1} --team SIM02 --batters SIM03 --faced 9"
    ),
    "today?date=2025-04-20&days=2": "today --date 2025-04-20 --days 2",
}
REFUSED = {
    "whatif?pitcher=Nobody&pitch=FF": "whatif Nobody --pitch FF",
    f"whatif?pitcher={HIM}&pitch=FF&speed=95": f"whatif {HIM} --pitch FF --speed 95",
    "advance?pitcher=": "advance ''",
    f"advance?pitcher={HIM}&before=May": f"advance {HIM} --date May",
    f"advance?pitcher={HIM}&season=2019": f"advance {HIM} --season 2019",
    f"matchup?pitchers={HIM}&batters=": f"matchup {HIM}",
    "today?days=0": "today --days 0",
    "pitcher?name=Cole&season=1900": "pitcher Cole --season 1900",
}


def problem(reply):
    return html.unescape(re.search(r'id="problem"[^>]*>([^<]*)<', reply.text)[1])


def saved(reply):
    return base64.b64decode(re.search(r"base64,([^\"]+)", reply.text)[1]).decode()


@pytest.mark.parametrize("asked", ANSWERED)
def test_an_answer_is_the_commands_page(named, client, cli, tmp_path, asked):
    assert cli(*shlex.split(ANSWERED[asked]), "--out", tmp_path / "page.html").status == 0
    page, file = (tmp_path / "page.html").read_text("utf-8"), client.get(f"/ask/{asked}&view=save")
    assert file.text == page and "attachment" in file.headers["content-disposition"]
    assert (
        page.partition("<body>")[2].partition("</body>")[0].strip()
        in client.get(f"/ask/{asked}").text
    )


def test_bad_input_gets_the_commands_message(named, client, cli):
    for asked, line in REFUSED.items():
        reply, ran = client.get(f"/ask/{asked}"), cli(*shlex.split(line))
        assert reply.is_client_error and f"Error: {problem(reply)}\n" == ran.output
    assert "must be a number" in problem(client.get(f"/ask/whatif?pitcher={HIM}&speed=fast"))


def test_an_empty_folder_grades_a_file_and_keeps_nothing(client, game, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    assert client.get("/").headers["location"] == "/ask/grade"
    reply = client.post("/ask/grade", files={"files": ("game.csv", game.read_bytes())})
    assert saved(reply) == api.grade("game.csv").page()
    assert not list(scratch.iterdir()) and not Store().root.exists()
    assert "needs a built season" in client.get("/ask/advance").text


def test_an_empty_folder_fetches_one_pitcher_once(client, mlb):
    him = mlb.rows["pitcher"][0]
    assert "His pitches" in client.get(f"/ask/pitcher?name={him}&season=2024").text
    asked = len(mlb.searches)
    assert 'id="headline"' in client.get(f"/ask/pitcher?name={him}&season=2024&view=open").text
    assert len(mlb.searches) == asked


@pytest.mark.parametrize("name", ["../../up.csv", "C:\\games\\up.csv", "<img src=x>up.csv", ".."])
def test_a_files_name_is_only_a_name(client, game, name, tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    good, bad = (
        client.post("/ask/grade", files={"files": (name, content)})
        for content in (game.read_bytes(), b"a,b\n1,2\n")
    )
    assert (good.status_code, bad.status_code) == (200, 400)
    for text in (good.text, saved(good), bad.text):
        assert "<img" not in text and str(tmp_path) not in text
    assert [path.name for path in (tmp_path / "a").rglob("*")] == ["b"]


def test_names_that_hold_html_stay_text(named, client):
    him = read(named, "roster").filter(pitcher_name=SCRIPT)["pitcher_id"].item()
    for path, values in (
        ("/ask/advance", {"pitcher": him, "lineup": "<img src=x> (L)"}),
        ("/ask/advance", {"pitcher": '"><img src=x>', "lineup": "</textarea><img src=x>"}),
        ("/ask/matchup", {"pitchers": him, "batters": "<img src=x> (L)"}),
        ("/ask/whatif", {"pitcher": him, "pitch": "FF"}),
        ("/ask/live/moving", {"pitcher": him, "pitch": "FF"}),
        ("/ask/live/additions", {"pitcher": him}),
    ):
        reply = client.get(path, params=values)
        assert "text/html" in reply.headers["content-type"], reply.text
        assert "<img" not in reply.text and "<script>alert" not in reply.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_another_site_is_refused(client, headers):
    assert client.get("/ask/grade").status_code == 200
    assert client.get("/ask/grade", headers=headers).status_code == 403
    assert client.post("/ask/grade", headers=headers, files={"files": b"a"}).status_code == 403


def sent_as_is(address, method, path, **headers):
    """Unlike httpx, this neither tidies the path nor sends a body."""
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=30)
    connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    return connection.getresponse().status


def test_a_large_upload_is_refused_before_it_is_sent(address):
    assert (
        sent_as_is(address, "POST", "/ask/grade", Content_Length=(MOST_UPLOAD_MB << 20) + 1) == 413
    )
    assert sent_as_is(address, "POST", "/ask/grade", Transfer_Encoding="chunked") == 411


def test_no_path_that_the_browser_names_is_read_or_written(named, address, client, game, tmp_path):
    assert sent_as_is(address, "GET", "/mlb/site/2025/static/site.css") == 200
    for path in (
        "/mlb/site/2025/../../../store.json",
        "/mlb/site/2025/%2e%2e/%2e%2e/%2e%2e/store.json",
        f"/mlb/site/2025/{named}/store.json",
        "/mlb/site/2025/.deception-site.json",
        "/../site/2025/index.html",
        "/ask/files/..%2fforms.py",
    ):
        assert sent_as_is(address, "GET", path) == 404, path
    assert "Sim" not in client.get("/ask/grade", params={"files": str(game)}).text
    assert "Choose one or more" in problem(client.post("/ask/grade", data={"files": str(game)}))
    client.get("/ask/advance", params={"pitcher": HIM, "out": str(tmp_path / "page.html")})
    assert not (tmp_path / "page.html").exists()


@pytest.mark.thorough
def test_it_says_what_is_stale_and_follows_a_rebuild(folder, client):
    page, moved = "/mlb/site/2025/leaderboard.html", f"/ask/live/arsenal?pitcher={HIM}&pitch=FF"
    before = [client.get(path).text for path in (page, moved)]
    assert client.get("/").headers["location"] == "/mlb/site/2025/index.html"
    assert client.get("/ask/stale/mlb/2025").json() == ""
    for day in sorted((folder / "mlb/raw_pitches").iterdir())[-6:]:
        shutil.rmtree(day)
    assert "out of date" in client.get("/ask/stale/mlb/2025").json()
    assert "deception refresh" in problem(client.get(f"/ask/advance?pitcher={HIM}"))
    build_all(Store())
    assert client.get("/ask/stale/mlb/2025").json() == ""
    for path, old in zip((page, moved), before, strict=True):
        assert client.get(path).raise_for_status().text != old


@pytest.mark.thorough
def test_twenty_requests_at_once_all_get_their_own_answers(named, client):
    paths = [f"/ask/{asked}" for asked in ANSWERED]
    paths += [f"/ask/live/arsenal?pitcher={HIM}&pitch=FF&speed={n}" for n in (1, 2)]
    alone = {path: client.get(path).raise_for_status().text for path in paths}
    asked = (paths * 20)[:20]
    with ThreadPoolExecutor(20) as pool:
        assert [reply.text for reply in pool.map(client.get, asked)] == [alone[p] for p in asked]
