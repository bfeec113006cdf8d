"""The site's pages, and their places in its menu."""

from typing import NamedTuple


class Page(NamedTuple):
    file: str
    label: str
    board: str | None = None  # its name in `BOARDS`


FRONT = Page("index.html", "Front page")
COMPARE = Page("compare.html", "Compare")
TRUST = Page("validation.html", "Can I trust it?")
GLOSSARY = Page("glossary.html", "Glossary")
MENU = {
    "Latest": (
        FRONT,
        Page("daily.html", "Daily board", "appearances"),
        Page("changes.html", "What changed", "changes"),
        Page("call-ups.html", "Call-ups", "call_ups"),
    ),
    "Leaders": (
        Page("leaderboard.html", "Pitchers", "leaderboard"),
        Page("pitch-types.html", "Pitch types", "pitch_types"),
        Page("best-pitches.html", "Best pitches", "best_pitches"),
        Page("clubs.html", "Clubs", "clubs"),
        Page("whiff-grades.html", "Whiff grades", "whiff_grades"),
        Page("mlb-scale.html", "On MLB's scale", "mlb_scale_arsenals"),
    ),
    "Habits": (
        Page("unpredictability.html", "Unpredictability", "pitchers"),
        Page("tells.html", "Tells", "tells"),
        Page("splits.html", "Splits", "splits"),
        Page("catchers.html", "Catchers", "catchers"),
    ),
    "Forecasts": (
        Page("forecasts.html", "Next season", "forecasts"),
        Page("draft.html", "Draft sheet", "draft"),
        Page("rest-of-season.html", "Rest of season", "rest_of_season"),
        Page("buy-low.html", "Buy low", "buy_low"),
        Page("sell-high.html", "Sell high", "sell_high"),
    ),
    "Compare": (COMPARE,),
    "About": (TRUST, GLOSSARY),
}
BOARD_FILES = {page.board: page.file for pages in MENU.values() for page in pages if page.board}


def menu(boards: list[str]) -> dict[str, dict[str, str]]:
    """Return each section's labels by file, for a site that has only these boards."""
    sections = {
        title: {page.file: page.label for page in pages if page.board in (None, *boards)}
        for title, pages in MENU.items()
    }
    return {title: pages for title, pages in sections.items() if pages}


def card_file(pitcher_id: int) -> str:
    return f"pitchers/{pitcher_id}.html"
