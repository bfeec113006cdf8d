"""The boards: which rows and columns each has, and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from deception_assets.forecast.columns import BUY_LOW, FRA_BASIS, SELL_HIGH
from deception_assets.grades.terms import BOARD_PITCHES
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.report.fields import FIELDS
from deception_assets.unpredictability.terms import SEASON_PITCHES

# Of the leader's sample: about 50 innings in a full season, and still some in April.
QUALIFYING_SHARE = 0.25
FEWEST_ROWS = 10

FROM_ONE_SEASON = (
    "With no earlier season to learn from, this ERA forecast is only a formula: FRA, or another "
    "estimator where FRA is blank."
)
FROM_PITCHES = "These lines are counted from the stored pitches, which don't give an ERA."
BY_RUNS = "Luck is judged from runs allowed (RA9), of which 92% are taken to be earned."
NO_RUNS = (
    "Nobody's luck can be judged, since neither ERAs nor the games' scores are stored. Download "
    "the season's lines, or import a table that has ERA."
)
NO_LEAGUE = "Nobody is priced, since the stored lines are only part of a league."
LEFT_OUT = {
    "sv_forecast": "Saves are left out of the prices, since the stored lines have none. Download "
    "the season again, or import a table that has SV.",
    "era_forecast": "ERA is left out of the prices, since it can't be forecast from these lines.",
    "whip_forecast": "WHIP is left out of the prices, since the stored lines have no hits.",
    "so_forecast": "Strikeouts are left out of the prices, since the stored lines have none.",
}
NO_SAVES = "Saves are not forecast, since the stored lines have none."
NO_TRADES = "Nobody's ERA differs that way from what his forecast supports."
CHARTED = "from_depth_chart"  # shown only where a depth chart has set something


@dataclass(frozen=True, eq=False)
class Board:
    asset: str
    title: str
    about: str = ""
    # Names and spaces. Those marked * are left to the site, which has the room.
    columns: str = ""
    sort: Sequence[str] = ()  # the later ones settle ties and blanks
    reverse: bool = False  # worst first
    size: str | None = None  # the column that a minimum applies to
    minimum: int | None = 0  # None for a share of the leader's
    where: pl.Expr | None = None
    scored_only: bool = False  # the unscored are named below the board, with the reason
    # For each score, the column that says why it is blank. By default, the first sort's is `note`.
    notes: Mapping[str, str] | None = None
    empty: str = ""  # why its table may have no rows
    span_columns: str = ""  # in place of `columns` for a span of dates
    in_season: "Board | None" = None  # what takes its place while a season is under way

    def names(self, wide: bool) -> list[str]:
        return [n.rstrip("*") for n in self.columns.split() if wide or not n.endswith("*")]

    def now(self, tables: Mapping[str, pl.LazyFrame]) -> "Board":
        """Return its mid-season form if that has rows among `tables`, which are by asset name."""
        rows = tables.get(self.in_season.asset) if self.in_season else None
        if self.in_season is None or rows is None or rows.head(1).collect().is_empty():
            return self
        return self.in_season

    def names_for(self, rows: pl.LazyFrame, wide: bool) -> list[str]:
        """Return `names`, with RA9 only in place of ERA, and the depth chart's marks if any."""
        names, stored = self.names(wide), rows.collect_schema()
        if not names or CHARTED not in stored:
            return names
        charted, era, ra9 = rows.select(pl.count(CHARTED, "era", "ra9")).collect().row(0)
        unused = "era" if "ra9" in names and ra9 and not era else "ra9"
        return [name for name in names if name != unused] + ([CHARTED] if charted else [])

    def default_minimum(self, rows: pl.LazyFrame) -> int:
        """Early in a season few have the usual minimum, so it follows the leader."""
        if self.size is None or self.minimum == 0:
            return 0
        sizes = rows.select(self.size).collect().to_series()
        share = int(QUALIFYING_SHARE * float(sizes.top_k(1).sum()))
        if self.minimum is None:
            return share
        reached = (sizes >= self.minimum).sum() >= FEWEST_ROWS
        return self.minimum if reached else min(share, self.minimum)

    def rows(self, table: pl.LazyFrame) -> pl.LazyFrame:
        return table if self.where is None else table.filter(self.where)

    def ranked(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        if not self.sort:
            return rows
        descending = [falls(name) != self.reverse for name in self.sort]
        return rows.sort(self.sort, descending=descending, nulls_last=True, maintain_order=True)

    def caveats(self, rows: pl.LazyFrame) -> list[str]:
        """Why the board's scores are blank, if they are, and any limit of its forecasts."""

        def distinct(name: str, *tests: pl.Expr) -> list[str]:
            if not self.sort or name not in rows.collect_schema():
                return []
            values = rows.filter(True, *tests).select(pl.col(name).drop_nulls().unique().sort())
            return values.collect().to_series().to_list()

        def commonest(name: str, test: pl.Expr) -> list[str]:
            if name not in rows.collect_schema():
                return []
            modes = rows.filter(test).select(pl.col(name).drop_nulls().mode().sort().head(1))
            return modes.collect().to_series().to_list()

        blanks = [
            f"{FIELDS[score].label} is blank. {sentence(note)}"
            for score, column in (self.notes or dict.fromkeys(self.sort[:1], "note")).items()
            if score in FIELDS
            for note in commonest(column, pl.col(score).is_null().all())
        ]
        formulas = distinct("method", pl.col("training_pairs") == 0)
        counted = "pitches" in distinct("line_source")
        return [
            *([self.empty] if self.empty and rows.head(1).collect().is_empty() else []),
            *([FROM_PITCHES] if counted else []),
            *self.unforecast(rows),
            *blanks,
            *distinct("caveat"),
            *([FROM_ONE_SEASON] if formulas else []),
            *(f"FRA: {b}." for b in distinct("fra_basis") if b != FRA_BASIS["mlb"]),
        ]

    def unforecast(self, rows: pl.LazyFrame) -> list[str]:
        """Say what a board of trades or of totals had to do without."""
        if not {"luck", "sv_forecast"} & set(self.names(wide=True)):
            return []
        known = rows.select(pl.all().count()).collect().row(0, named=True)
        if not known["pitcher_id"]:
            return []
        if "luck" in self.sort:
            return [] if known["era"] else [BY_RUNS if known["ra9"] else NO_RUNS]
        if "draft_value" not in self.sort:
            return [NO_SAVES] if known["ip_forecast"] and not known["sv_forecast"] else []
        if not known["draft_value"]:
            return [NO_LEAGUE]
        return [why for name, why in LEFT_OUT.items() if not known[name]]


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:].rstrip('.')}."


def falls(name: str) -> bool:
    """Whether a number sorts from high to low, which puts the best first."""
    return name not in FIELDS or FIELDS[name].better >= 0


WHO = "pitcher_name team p_throws* role"
DECEPTION = "deception_plus deception_plus_low deception_plus_high deception_plus_reliability"
RUN_GRADES = "run_value_plus stuff_runs_plus command_plus"
IN_COUNT = " ".join(f"{grade}_in_count" for grade in RUN_GRADES.split())
WHIFF_GRADES = "pitching_plus stuff_plus location_plus"
FORECAST = "era_forecast era_forecast_low era_forecast_high"
TOTAL_FORECASTS = "ip_forecast gs_forecast* so_forecast w_forecast sv_forecast"
RATE_FORECASTS = "k_pct_forecast bb_pct_forecast whip_forecast"

_BY_RUNS = pl.col("ranked_by").is_in(RUN_GRADES.split())
_ARSENALS = Board(
    "arsenals",
    "Pitch grades",
    "Each pitcher's pitches, graded on the runs that they should save.",
    f"pitcher_name team p_throws* role* pitch_type n_pitches {RUN_GRADES} run_value_percentile "
    "usage* speed whiff_rate",
    RUN_GRADES.split(),
    size="n_pitches",
    minimum=BOARD_PITCHES,
)
_FORECASTS = Board(
    "forecasts",
    "Forecasts",
    "Next season's ERA, strikeouts, walks and WHIP, with his current club.",
    f"pitcher_name team p_throws* role* ip era ra9* {FORECAST} era_forecast_neutral* "
    f"{RATE_FORECASTS} fra k_bb_pct* fip* xfip* siera*",
    ["era_forecast", "fra"],
    size="ip",
    minimum=None,
    empty="There is nothing to forecast from: no line or pitch of this regular season is stored.",
)
_REST = replace(
    _FORECASTS,
    asset="rest_of_season",
    title="Rest of the season",
    about="His season so far, and the forecasts for the games that are still to come in it.",
    columns="pitcher_name team p_throws* role* ip* era* ra9* k_bb_pct* era_forecast "
    "era_forecast_low* era_forecast_high* k_pct_forecast* bb_pct_forecast* whip_forecast "
    f"{TOTAL_FORECASTS}",
    empty="This regular season is over or has not begun. The forecasts board has the next.",
)


def _trades(title: str, trade: str, about: str) -> Board:
    """Make a board of trades: by the rest of the season while there is any, and else the next."""
    winter = replace(
        _FORECASTS,
        title=title,
        about=f"{about} The forecast is for next season.",
        columns=f"{WHO} ip era ra9 fip* era_implied {FORECAST} luck expected_change* k_bb_pct*",
        sort=["luck"],
        reverse=trade == SELL_HIGH,
        where=pl.col("trade") == trade,
    )
    about = f"{about} The forecast is for the rest of this season."
    return replace(winter, in_season=replace(winter, asset=_REST.asset, about=about))


BOARDS = {
    "leaderboard": Board(
        "leaderboard",
        "Leaderboard",
        "How good his pitches are, how hard he is to guess, and next season's ERA.",
        f"pitcher_name team p_throws* role* total_pitches {RUN_GRADES} n_pitches_test "
        "deception_plus surprise_plus* era fra* era_forecast",
        [*RUN_GRADES.split(), "deception_plus", "unpredictability_ratio"],
        span_columns=f"pitcher_name team total_pitches {RUN_GRADES} deception_plus ip k_pct "
        "bb_pct k_bb_pct",
        notes={"run_value_plus": "grades_note", "deception_plus": "note"},
        size="total_pitches",
        minimum=SEASON_PITCHES,
    ),
    "pitchers": Board(
        "pitcher_seasons",
        "Unpredictability",
        "Whose habits give least away, over the regular season. Small samples are shrunk.",
        f"{WHO} n_pitches_test {DECEPTION} surprise_plus unpredictability_ratio arsenal_size*",
        ["deception_plus", "unpredictability_ratio"],
        size="n_pitches_test",
        minimum=SEASON_PITCHES,
        scored_only=True,
    ),
    "appearances": Board(
        "scored_appearances",
        "Daily board",
        "Who did the unexpected. One outing is a small sample: it describes the day.",
        f"{WHO} n_pitches surprise_plus surprise_plus_reliability* "
        "normed_surprise arsenal_size* n_new_pitches",
        ["surprise_plus", "normed_surprise"],
        notes={"surprise_plus": "note", "run_value_plus": "grades_note"},
        size="n_pitches",
        minimum=15,
        scored_only=True,
    ),
    "arsenals": _ARSENALS,
    "pitch_types": replace(
        _ARSENALS,
        title="Pitch types",
        about="The best four-seamers, sliders, changeups and the rest.",
        where=pl.col("pitch_type") != "ALL",
    ),
    "whiff_grades": replace(
        _ARSENALS,
        title="Whiff grades",
        about="Pitches graded on missed bats alone. The run grades also count calls and contact.",
        columns=f"pitcher_name team p_throws* role* pitch_type n_pitches {WHIFF_GRADES} whiff_rate",
        sort=WHIFF_GRADES.split(),
    ),
    "mlb_scale_arsenals": replace(
        _ARSENALS,
        asset="mlb_scale_arsenals",
        title="Grades on MLB's scale",
        about="Triple-A pitches, graded as if they had been thrown in MLB.",
    ),
    "call_ups": Board(
        "call_ups",
        "Call-ups and debuts",
        "First outings in MLB and first outings back, beside his Triple-A grades on MLB's scale. "
        "A return is by an MLB regular who was briefly in Triple-A, as on a rehab assignment.",
        "game_date pitcher_name team p_throws* role* kind n_pitches run_value_plus "
        "stuff_runs_plus* command_plus* surprise_plus* aaa_pitches aaa_run_value_plus "
        "aaa_stuff_runs_plus* aaa_command_plus*",
        ["game_date", "aaa_run_value_plus"],
        empty="No stored outing is known to be a first, or to follow one in Triple-A. Only last "
        "season's lines and Triple-A's pitches can show that.",
    ),
    "grade_splits": Board(
        "grade_splits",
        "Grade splits",
        "Grades and results by the batter's side and the time through the order.",
        f"pitcher_name team* p_throws* role* pitch_type split n_pitches {RUN_GRADES} "
        "whiff_rate xwoba",
        RUN_GRADES.split(),
        size="n_pitches",
        minimum=BOARD_PITCHES,
    ),
    "outing_grades": Board(
        "outing_grades",
        "Outing grades",
        "Each outing's pitches, graded on the runs that they should save.",
        f"game_date pitcher_name n_pitches {RUN_GRADES} whiff_rate",
        RUN_GRADES.split(),
        size="n_pitches",
        minimum=15,
    ),
    "whiff_forecasts": Board(
        "whiff_forecasts",
        "Whiff forecasts",
        "Next season's whiff rate, from his grades and the whiffs that he got.",
        "pitcher_name team n_pitches whiff_forecast whiff_rate",
        ["whiff_forecast"],
        size="n_pitches",
        minimum=BOARD_PITCHES,
    ),
    "best_pitches": Board(
        "best_pitches",
        "Best pitches",
        "The season's single pitches that should save most runs, each judged within its count.",
        f"pitcher_name team* p_throws* role* pitch_type balls strikes {IN_COUNT} speed whiff* "
        "game_date",
        IN_COUNT.split(),
        # A pitch can lead on several grades, and is listed once.
        where=_BY_RUNS & pl.struct(*PITCH_KEY, _BY_RUNS).is_first_distinct(),
    ),
    "changes": Board(
        "changes",
        "What changed",
        "New and dropped pitches, and shifts against a pitcher's own norm, the clearest first.",
        "pitcher_name team p_throws* role strength last_outing* change",
        ["strength"],
        empty="No change is clear of a pitcher's day-to-day noise. He is compared only once he has "
        "a few earlier outings.",
    ),
    "tells": Board(
        "tells",
        "Tells",
        "Situations that give the next pitch away, the most particular to the pitcher first.",
        "pitcher_name team p_throws* role* tell n* rate* expected_rate* league_rate* q_value*",
        ["q_value"],
    ),
    "splits": Board(
        "splits",
        "Splits",
        "Deception+ by the batter's side, the time through the order, leverage and catcher.",
        f"pitcher_name team p_throws* role* split n_pitches_test {DECEPTION} deception_plus_diff",
        ["deception_plus", "unpredictability_ratio"],
        size="n_pitches_test",
        minimum=SEASON_PITCHES,
    ),
    "catchers": Board(
        "catchers",
        "Catchers",
        "Deception+ with each catcher, against the same pitchers' with others.",
        "catcher_name n_pitches_test n_pitchers effect effect_low effect_high reliability",
        ["effect"],
        size="n_pitches_test",
        minimum=1000,
    ),
    "clubs": Board(
        "clubs",
        "Clubs",
        "Each staff's grades, and each lineup against left-handers (L) and right-handers (R).",
        "club_name run_value_plus stuff_runs_plus* command_plus* rotation_plus bullpen_plus "
        "k_pct_vs_left k_pct_vs_right bb_pct_vs_left bb_pct_vs_right contact_vs_left "
        "contact_vs_right",
        ["run_value_plus"],
    ),
    "start_forecasts": Board(
        "start_forecasts",
        "Starts as they were forecast",
        columns="game_date pitcher_name team opponent strikeouts_forecast strikeouts "
        "runs_forecast runs",
    ),
    "forecasts": _FORECASTS,
    "draft": replace(
        _FORECASTS,
        title="Draft sheet",
        about="Next season's totals, and what they are worth in a five-category auction.",
        columns="pitcher_name team role* age* dollars draft_value* ip_forecast gs_forecast* "
        "w_forecast sv_forecast so_forecast era_forecast whip_forecast",
        sort=["draft_value", "ip_forecast"],
        minimum=0,
        where=pl.col("ip_forecast").is_not_null(),
    ),
    "rest_of_season": _REST,
    "buy_low": _trades(
        "Buy low",
        BUY_LOW,
        "Good pitchers whose ERA hides it: they should beat what that ERA usually leads to.",
    ),
    "sell_high": _trades(
        "Sell high",
        SELL_HIGH,
        "Pitchers whose good ERA flatters them: they should do worse than it usually leads to.",
    ),
    "pitches": Board(
        "raw_pitches",
        "Pitches",
        columns="game_date game_pk pitcher batter pitch_type release_speed description",
    ),
    "pitch_scores": Board(
        "pitch_scores",
        "Pitch scores",
        columns="game_date pitcher_name pitch_class expected_class surp_model surp_base",
    ),
    "pitch_grades": Board(
        "pitch_grades",
        "Graded pitches",
        columns=f"game_date pitcher_name pitch_type {RUN_GRADES}",
    ),
}
DAILY, CHANGES, DRAFT = BOARDS["appearances"], BOARDS["changes"], BOARDS["draft"]
