"""Time each answer of `deception serve`, and watch the server's memory.

python benchmarks/serve_speed.py GAME_FILE

It asks about the busiest pitchers of the latest season that is built in the data folder.
"""

import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import httpx
from measuring import DECEPTION

from deception_assets import api
from deception_assets.cli.services import free_port

PITCHERS, AT_ONCE, REQUESTS = 20, 20, 1000
Ask = Callable[[httpx.Client, int], httpx.Response]


def asking(path: str) -> Ask:
    return lambda client, pitcher: client.get(path.format(pitcher))


def seconds(ask: Ask, client: httpx.Client, pitcher: int) -> float:
    start = time.perf_counter()
    ask(client, pitcher).raise_for_status()
    return time.perf_counter() - start


def megabytes(session: int) -> int:
    listed = subprocess.check_output(["ps", "-o", "rss=", "-g", str(session)])
    return sum(map(int, listed.split())) >> 10


def report(client: httpx.Client, session: int) -> None:
    game = Path(sys.argv[1])
    arsenals = api.load("arsenals").filter(pitch_type="FF").sort("n_pitches", descending=True)
    pitchers = arsenals["pitcher_id"].head(PITCHERS).to_list()
    him, club = pitchers[0], api.load("leaderboard")["team"][0]
    regrade = "/ask/live/moving?pitcher={}&pitch=FF&speed="
    questions: dict[str, Ask] = {
        "grade": lambda client, _: client.post("/ask/grade", files={"files": game.read_bytes()}),
        "whatif": asking("/ask/whatif?pitcher={}&pitch=FF&speed=1"),
        "whatif, no change": asking("/ask/whatif?pitcher={}"),
        "advance": asking(f"/ask/advance?pitcher={{}}&lineup={club}"),
        "matchup": asking(f"/ask/matchup?pitchers={{}}&batters={club}"),
    }
    for name, ask in questions.items():
        first, *rest = (seconds(ask, client, pitcher) for pitcher in pitchers)
        print(f"{name:18} first {first:5.2f} s, then {median(rest):5.3f} (slowest {max(rest):.3f})")
    moves = [seconds(asking(f"{regrade}{mph / 10}"), client, him) for mph in range(40)][1:]
    print(f"a moved pitch {median(moves):.3f} s (slowest {max(moves):.3f})")

    asks = cycle([asking(f"{regrade}1"), *questions.values()])
    work = ((ask, pitcher) for pitcher in cycle(pitchers) for ask in islice(asks, 3))
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for done in range(100, REQUESTS + 1, 100):
            list(pool.map(lambda job: seconds(job[0], client, job[1]), islice(work, 100)))
            print(f"{done:5} requests, {AT_ONCE} at once: {megabytes(session)} MB")


if __name__ == "__main__":
    port = free_port(0, "--port")
    serve = [DECEPTION, "serve", "--port", str(port)]
    with (
        subprocess.Popen(serve, start_new_session=True) as server,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            timeout=120,
            trust_env=False,
            transport=httpx.HTTPTransport(retries=8),  # until it listens
        ) as client,
    ):
        try:
            report(client, server.pid)
        finally:
            server.send_signal(signal.SIGINT)
