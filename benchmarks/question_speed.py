"""Time each question from the command line, as a multiple of a bare import of polars.

python benchmarks/question_speed.py DATA_FOLDER GAME_FILE [WORD ...]

It asks about the latest season that is built in the folder, and its busiest four-seamer. `today`
asks for its last date, so point DECEPTION_STATSAPI_URL at a stand-in.
`pitcher` downloads too, unless that season is whole and has its official or imported lines.
Given words, it times only the questions that start with one of them.
"""

import os
import sys
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import DECEPTION, Cost, measure

from deception_assets import api, catalog
from deception_assets.report.boards import BOARDS

RUNS = 3  # of which the best counts, since the first also fills the caches


def questions(game: str, out: Path) -> dict[str, list[object]]:
    """Return each question's arguments, by its label."""
    him = api.load("arsenals").filter(pitch_type="FF").sort("n_pitches")["pitcher_id"][-1]
    last = api.load("outing_grades")["game_date"].sort()[-1]
    month = ["--from", last - timedelta(60), "--to", last - timedelta(30)]
    boards = (name for name, board in BOARDS.items() if "mlb" in catalog.find(board.asset).levels)
    page = ["--out", out / "page.html"]
    return {
        **{f"show {name}": ["show", name] for name in boards},
        **{
            f"show {name}, a month": ["show", name, *month]
            for name in ("leaderboard", "pitchers", "arsenals", "appearances")
        },
        "predict": ["predict", him, "--count", "1-2"],
        "predict, every count": ["predict", him, "--count", "all"],
        "whatif, a change": ["whatif", him, "--pitch", "FF", "--speed", 1],
        "whatif, a change and its page": ["whatif", him, "--pitch", "FF", "--speed", 1, *page],
        "whatif, no change": ["whatif", him],
        "grade": ["grade", game],
        "grade, with its page": ["grade", game, *page],
        "advance, nine batters": ["advance", him, "--lineup", "NYY", *page],
        "matchup, a bullpen": ["matchup", "--team", "SEA", "--batters", "NYY"],
        "today": ["today", "--date", last],
        "pitcher": ["pitcher", him, "--season", last.year, "--out", out],
        "status": ["status"],
        "models": ["models"],
    }


def best(*command: object) -> Cost:
    return min(measure(*command) for _ in range(RUNS))


def main(data: str, game: str, *words: str) -> None:
    os.environ["DECEPTION_DATA"] = data
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled only once
    with TemporaryDirectory() as folder:
        asked = questions(game, Path(folder))
        bare = best(sys.executable, "-c", "import polars")
        print(f"{'import polars':32}{bare.wall:5.2f} s wall {bare.cpu:5.2f} s CPU")
        for label in (label for label in asked if label.startswith(words or "")):
            cost = best(DECEPTION, *asked[label])
            print(
                f"{label:32}{cost.wall:5.2f} s wall {cost.cpu:5.2f} s CPU: "
                f"{cost.wall / bare.wall:4.1f} and {cost.cpu / bare.cpu:4.1f} times",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
