"""A small Savant and Stats API, with their traps."""

import json
from collections import defaultdict
from datetime import date
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import polars as pl

AAA_SHIFT, SINGLE_A_SHIFT = 100_000, 200_000


def as_csv(rows):
    return rows.reverse().write_csv(include_bom=True, quote_style="non_numeric").encode()


def listing(game, day, state="F", listed=None, game_type="R"):
    status = {"codedGameState": state, "abstractGameState": "Final"}
    entry = {"gamePk": game, "gameType": game_type, "officialDate": str(day), "status": status}
    return {"date": str(listed or day), "games": [entry]}


class Mlb:
    def __init__(self, rows):
        self.rows = rows
        self.listings = []  # on the schedule besides the games in `rows`
        self.lines = []  # the splits of every season's official lines
        self.api_status = 200
        # By date, functions from the true rows to other rows, a body or (status, body, length).
        self.faults = defaultdict(list)
        self.searches, self.people_asked, self.agents = [], [], set()

    def days_asked(self):
        """The dates searched since the last call."""
        searches, self.searches = self.searches, []
        return [date.fromisoformat(query["game_date_gt"]) for query in searches]

    def search(self, query):
        self.searches.append(query)
        day = date.fromisoformat(query["game_date_gt"])
        codes = query["hfGT"].replace("PO", "F|D|L|W").split("|")
        days = pl.col("game_date").is_between(day, date.fromisoformat(query["game_date_lt"]))
        rows = self.rows.filter(days, pl.col("game_type").is_in(codes))
        if "pitchers_lookup[]" in query:
            rows = rows.filter("minors" not in query, pitcher=int(query["pitchers_lookup[]"]))
        if query.get("minors") == "true":
            shifts = [AAA_SHIFT] if query.get("hfLevel") == "AAA|" else [AAA_SHIFT, SINGLE_A_SHIFT]
            rows = pl.concat(rows.with_columns(pl.col("game_pk") + shift) for shift in shifts)
        reply = self.faults[day].pop(0)(rows) if self.faults[day] else rows
        reply = as_csv(reply) if isinstance(reply, pl.DataFrame) else reply
        return reply if isinstance(reply, tuple) else (200, reply)

    def api(self, path, query):
        if path.endswith("people"):
            ids = [int(i) for i in query["personIds"].split(",")]
            self.people_asked += ids
            return {"people": [{"id": i, "fullName": f"Official {i}"} for i in ids]}
        if path.endswith("stats"):
            return {"stats": [{"totalSplits": len(self.lines), "splits": self.lines}]}
        shift = AAA_SHIFT * (query["sportId"] == "11")
        games = self.rows.select("game_pk", "game_date", "game_type").unique().rows()
        dates = [listing(g + shift, day, game_type=t) for g, day, t in games] + self.listings
        return {"dates": [d for d in dates if query["startDate"] <= d["date"] <= query["endDate"]]}

    def handler(self):
        league = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query))
                league.agents.add(self.headers["User-Agent"])
                if url.path.startswith("/api/v1/"):
                    self.reply(league.api_status, json.dumps(league.api(url.path, query)).encode())
                else:
                    self.reply(*league.search(query))

            def reply(self, status, body, length=None):
                self.send_response(status)
                self.send_header("Content-Length", str(length or len(body)))
                if status == 429:
                    self.send_header("Retry-After", "30")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        return Handler
